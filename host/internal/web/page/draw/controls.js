// Buttons, and the frame that the page and the report share.
import { fill, html, set, styled, svg } from "tutti/draw/dom.js";
import { titleOf } from "tutti/draw/words.js";

const ICONS = {
  play: "M8 5.5v13l10.5-6.5z",
  pause: "M8.5 5.5v13M15.5 5.5v13",
  stop: "M7 7h10v10H7z",
  sound: "M4 9.5v5h3.5l4.5 4v-13l-4.5 4zM15.5 9a4.2 4.2 0 0 1 0 6M18 6.5a7.8 7.8 0 0 1 0 11",
  silent: "M4 9.5v5h3.5l4.5 4v-13l-4.5 4zM16 9.5l5 5m0-5l-5 5",
  reset: "M5 12a7 7 0 1 0 2.3-5.2L4.5 9.5M4.5 5v4.5H9",
  theme: "M12 4a8 8 0 1 0 8 8.6A6 6 0 0 1 12 4z",
  download: "M12 4v11m-4.5-4.5L12 15l4.5-4.5M5 19.5h14",
  upload: "M12 15V4M7.5 8.5L12 4l4.5 4.5M5 19.5h14",
  left: "M14.5 6l-6 6 6 6",
  right: "M9.5 6l6 6-6 6",
  plus: "M12 6v12M6 12h12",
  minus: "M6 12h12",
  chart: "M6 3.5h12v17H6zM9 8h6M9 12h6M9 16h3.5",
  keys: "M4 5h16v14H4zM9.3 5v14M14.7 5v14",
};

/** @typedef {keyof typeof ICONS} IconName */

/** @param {IconName} name */
export const icon = (name) =>
  svg("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: ICONS[name] }));

/** @param {HTMLButtonElement} element @param {string} label @param {IconName} [name] */
export function relabel(element, label, name) {
  fill(element, name && icon(name), html("span", {}, label));
  set(element, { title: label });
}

/**
 * The style "bare" shows only the icon, and "primary" stands out.
 * @param {string} label
 * @param {IconName | undefined} name
 * @param {() => unknown} click
 */
export function button(label, name, click, style = "") {
  const element = html("button", { type: "button", class: style, click });
  relabel(element, label, name);
  return element;
}

/** Returns an output's title, followed by a button that shows its help if it has any. @param {Output} output */
export const explained = (output) => [titleOf(output), ...helpFor(output)];

/** Returns a button and the help that it shows, or nothing. @param {Output} output */
export function helpFor(output) {
  if (!output.help) return [];
  const help = html("p", { class: "help", popover: "auto" }, html("b", {}, titleOf(output)), output.help);
  const place = () => {
    const { left, bottom } = ask.getBoundingClientRect();
    styled(help, { left: `${left}px`, top: `${bottom}px` });
  };
  const ask = html("button", {
    class: "ask",
    "aria-label": `Explain ${titleOf(output)}`,
    title: output.help,
    click: place,
  });
  ask.popoverTargetElement = help;
  return [ask, help];
}

/** Returns the bar at the top of the page. @param {Element[]} content */
export function masthead(...content) {
  const mark = svg(
    "svg",
    { viewBox: "0 0 24 24", "aria-hidden": "true" },
    ...["M3 10v8", "M9 4v14", "M15 8v10", "M21 13v5"].map((d) => svg("path", { d })),
  );
  return html("header", "masthead", html("h1", {}, mark, "tutti"), ...content, themeButton());
}

/** The theme follows the system until it is switched, and again once it is switched back. */
function themeButton() {
  const root = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)");
  set(root, { "data-theme": storage()?.getItem("tutti-theme") || undefined });
  return button(
    "Switch theme",
    "theme",
    () => {
      const other = system.matches ? "light" : "dark";
      const theme = root.dataset.theme === other ? undefined : other;
      set(root, { "data-theme": theme });
      storage()?.setItem("tutti-theme", theme ?? "");
    },
    "bare",
  );
}

/** A report may be shown where storage is forbidden, such as a sandboxed frame. */
function storage() {
  try {
    return localStorage;
  } catch {
    return undefined;
  }
}
