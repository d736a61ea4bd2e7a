// The controls for the options that a plugin lets a player change, drawn from their declarations.
import { fill, html } from "tutti/draw/dom.js";

export class OptionControls {
  /** The values that differ from the server's. @type {Record<string, string>} */
  changed = {};
  #controls;

  /** @param {PluginInfo} plugin @param {SetOption} setOption */
  constructor({ options = [] }, setOption) {
    this.#controls = options.map((option) => control(option, setOption));
    const labels = this.#controls.map(({ element }) => element);
    this.element = html("div", { class: "options", hidden: labels.length === 0 }, ...labels);
  }

  /** Takes the values that the plugin has accepted. @param {Record<string, string>} accepted */
  show(accepted) {
    Object.assign(this.changed, accepted);
    for (const { name, show } of this.#controls) if (Object.hasOwn(accepted, name)) show(accepted[name]);
  }
}

/**
 * Makes a menu of an option's values. Unless those are its only choices, the last item opens a field for any other.
 * @param {PluginOption} option
 * @param {SetOption} setOption
 */
function control(option, setOption) {
  const { name, choices, suggestions = [] } = option;
  let accepted = option.value;
  /** @type {string[]} */
  let values = [];
  const show = (value = accepted) => {
    accepted = value;
    values = choices ?? [...new Set([option.default ?? "", ...suggestions, value])];
    const items = values.map((each) => html("option", { selected: each === value }, each || "not set"));
    fill(menu, ...items, !choices && html("option", {}, "other…"));
    [menu.hidden, field.hidden] = [false, true];
  };
  const request = (/** @type {string} */ value) => {
    setOption(name, value);
    show();
  };
  const type = () => {
    [menu.hidden, field.hidden, field.value] = [true, false, accepted];
    field.focus();
    field.select();
  };
  /** @type {HTMLSelectElement} */
  const menu = html("select", {
    change: () => (menu.selectedIndex < values.length ? request(values[menu.selectedIndex]) : type()),
  });
  /** @type {HTMLInputElement} */
  const field = html("input", {
    "aria-label": name,
    spellcheck: "false",
    change: () => request(field.value.trim()),
    blur: () => show(),
  });
  show();
  return { name, show, element: html("label", { title: option.help }, html("span", {}, name), menu, field) };
}
