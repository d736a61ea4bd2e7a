// A plugin's card, drawn from nothing but its outputs' descriptions.
import { button, relabel } from "tutti/draw/controls.js";
import { fill, html, set, styled, write } from "tutti/draw/dom.js";
import { inOrder, isCrowded, showOf, sourcesOf } from "tutti/draw/outputs.js";
import { panelsFor, pauseIn } from "tutti/draw/panel.js";
import { seriesOf } from "tutti/draw/surface.js";
import { brief, titleOf } from "tutti/draw/words.js";

/** @import { Panel } from "tutti/draw/panel.js" */

const REASONS_IN_VIEW = 3;
/** With more panels than this on its front, a live card gives each class one line there. */
const PANELS_IN_FULL = 3;

/** A card has the main answers in front, and the details and all the evidence behind "More". A headline is on both. */
export class Card {
  status = html("p", "status");
  #group = html("div", "panels");
  #remarks = html("p", "remarks");
  #reasons = html("ul", { class: "reasons", "aria-label": "Evidence" });
  #more = button("More", undefined, () => this.#turn());
  #turned = false;
  #sources;
  #setOption;
  /** @type {Panel[]} */
  #panels = [];
  /** @type {Moment | undefined} */
  #moment;

  /** @param {PluginInfo} plugin @param {SetOption} [setOption] in live play */
  constructor(plugin, setOption) {
    this.plugin = plugin;
    this.#sources = sourcesOf(plugin);
    this.#setOption = setOption;
    this.element = html(
      "article",
      { class: isCrowded(plugin) ? "card wide" : "card", "data-plugin": plugin.name },
      html(
        "header",
        {},
        html("h2", { title: `${plugin.title} (${plugin.version})` }, plugin.name),
        this.#more,
        this.status,
      ),
      html("div", "body", this.#group, this.#remarks, this.#reasons),
    );
    this.#build();
  }

  get #face() {
    return this.#panels.filter((panel) => (this.#turned ? panel.isOnBack : panel.isOnFront));
  }

  get #isFull() {
    return !isCrowded(this.plugin) && this.#panels.filter(({ isOnFront }) => isOnFront).length > PANELS_IN_FULL;
  }

  /**
   * Lays the card out again if the hints differ. Otherwise it stays, so that no button vanishes as it is pressed.
   * @param {Record<string, Hint | null>} hints by output
   */
  rehint(hints) {
    const differs = (/** @type {Source} */ { id, hint }) =>
      id in hints && JSON.stringify(hints[id]) !== JSON.stringify(hint ?? null);
    if (!this.#sources.some(differs)) return;
    this.#sources = this.#sources.map((source) =>
      differs(source) ? { ...source, hint: hints[source.id] ?? undefined } : source,
    );
    this.#build();
  }

  #build() {
    const focused = this.#panels.find(({ element }) => element.contains(document.activeElement))?.source.key;
    this.#panels = panelsFor(this.#sources, this.#setOption);
    this.#layOut();
    this.#panels
      .find(({ source }) => source.key === focused)
      ?.element.querySelector("svg")
      ?.focus();
  }

  #turn() {
    this.#turned = !this.#turned;
    this.#layOut();
  }

  #layOut() {
    relabel(this.#more, this.#turned ? "Back" : "More");
    set(this.element, { "data-face": this.#turned ? "back" : this.#isFull ? "brief" : "front" });
    fill(this.#group, ...this.#face.map(({ element }) => element));
    if (this.#moment) this.draw(this.#moment);
  }

  /** @param {Moment} moment */
  draw(moment) {
    this.#moment = moment;
    const isInstant = moment.kind === "instant";
    const answers = this.#sources.map(moment.now);
    const reasons = reasonsOf(this.#sources, answers);
    const hasDetails = this.#panels.some(({ source, isOnFront }) => !isOnFront && (isInstant || moment.now(source)));
    // A live card has a fixed height, and shows only as much evidence as fits.
    const hasMore = moment.isLive ? this.#isFull || reasons.length > 0 : reasons.length > REASONS_IN_VIEW;
    this.element.hidden = !isInstant && !answers.some(Boolean);
    this.#more.hidden = !this.#turned && !hasDetails && !hasMore;

    const headline = this.#sources.find((source) => showOf(source) === "headline");
    const pause = headline && pauseIn(headline, moment);
    for (const panel of this.#face) panel.draw(moment, pause);
    fill(this.#reasons, ...reasons.slice(0, this.#turned ? Infinity : REASONS_IN_VIEW).map(reasonItem));
    // Until a plugin has something to say, its card says what it is for.
    const isSilent = isInstant && !this.#isFull && answers.every((answer) => !answer);
    const remarks = [...new Set(answers.flatMap((answer) => answer?.remark ?? []))];
    write(this.#remarks, isSilent ? this.plugin.title : remarks.join(" · "));
  }
}

/**
 * Lists every output's first reason, then every second one, and so on.
 * @param {Source[]} sources
 * @param {(Prediction | undefined)[]} answers
 */
function reasonsOf(sources, answers) {
  const several = answers.filter((answer) => answer?.evidence).length > 1;
  return answers
    .flatMap((answer, i) =>
      (answer?.evidence ?? []).map((reason, place) => ({
        ...reason,
        place,
        about: several ? titleOf(sources[i]) : "",
      })),
    )
    .sort((a, b) => a.place - b.place);
}

/** @param {{ text: string, weight: number, about: string }} reason */
function reasonItem({ text, weight, about }) {
  const sign = html(
    "b",
    { class: weight < 0 ? "against" : "for", title: `weight ${brief(weight)}` },
    weight < 0 ? "−" : "+",
  );
  return html("li", {}, sign, html("span", { title: text }, text), about && html("small", {}, about));
}

/**
 * Gives an element a plugin's own colour.
 * @template {HTMLElement} E
 * @param {E} element
 * @param {PluginInfo[]} plugins
 * @param {PluginInfo} plugin
 */
export const accented = (element, plugins, plugin) =>
  styled(element, { accent: seriesOf(inOrder(plugins).indexOf(plugin)) });

/** @param {PluginInfo[]} plugins @param {(plugin: string, option: string, value: string) => void} [setOption] */
export function cardsFor(plugins, setOption) {
  const cards = inOrder(plugins).map((plugin) => new Card(plugin, setOption?.bind(undefined, plugin.name)));
  for (const card of cards) accented(card.element, plugins, card.plugin);
  return cards;
}
