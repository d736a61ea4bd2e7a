// A plugin's card, drawn from nothing but its outputs' descriptions.
import { bars, gauge, together, verdict } from "./basics.js";
import { fill, html, styled, write } from "./dom.js";
import { fretboard } from "./fretboard.js";
import { headline } from "./headline.js";
import { overTime } from "./history.js";
import { worldMap } from "./map.js";
import { inOrder, rankOf, showOf, sourcesOf } from "./outputs.js";
import { axesOf, plane } from "./plane.js";
import { seriesOf } from "./surface.js";
import { brief, titleOf } from "./words.js";

const REASONS_IN_VIEW = 3;
/** A card with more widgets than this takes a whole row. */
const CROWDED = 8;

/** @param {Source} source @param {string} show @returns {Widget} */
function widgetFor(source, show) {
  if (show === "headline") return headline(source);
  if (show === "fretboard") return fretboard(source);
  if (show === "history") return overTime(source);
  if (show === "map") return together(verdict(source), worldMap(source), bars(source, 2, 1));
  if (show === "pitches") return bars(source, 4);
  if (show === "plane" && source.kind !== "point" && source.kind !== "number") return together(verdict(source), plane(source));
  if (show === "plane" || source.kind === "point") return plane(source);
  if (source.kind === "class") return bars(source);
  return source.kind === "number" ? gauge(source) : verdict(source);
}

/** A widget under its title, which is drawn again only when its answers change. */
class Panel {
  /** @type {unknown[]} */
  #drawn = [];
  #excuse = html("p", "excuse");

  /** @param {Source} source @param {string} show */
  constructor(source, show) {
    this.source = source;
    this.show = show;
    this.widget = widgetFor(source, show);
    const title = show === "plane" && source.kind === "number" ? axesOf(source).map(titleOf).join(" and ") : titleOf(source);
    this.element = html("section", { class: "panel", "data-output": source.key, "data-show": show || source.kind }, html("h3", {}, title), this.widget.element, this.#excuse);
  }

  /** @param {Moment} moment */
  draw(moment) {
    const answer = moment.now(this.source);
    const state = [moment.kind, answer, ...(this.widget.shows ?? []).map(moment.now)];
    if (state.every((part, i) => part === this.#drawn[i])) return;
    this.#drawn = state;
    this.element.hidden = moment.kind === "instant" ? this.source.scope === "summary" : !state.slice(1).some(Boolean);
    this.element.classList.toggle("idle", !answer || Boolean(answer.abstain));
    write(this.#excuse, answer?.abstain ?? "");
    this.widget.draw(answer?.abstain ? undefined : answer, moment);
  }
}

/** Gives each output a panel, except those that a plane draws as its axes. @param {Source[]} sources */
function panelsFor(sources) {
  /** @type {Panel[]} */
  const panels = [];
  const isNumber = (/** @type {Source} */ source) => Number(source.kind === "number");
  for (const source of sources.toSorted((a, b) => rankOf(a) - rankOf(b) || (showOf(a) === "plane" ? isNumber(a) - isNumber(b) : 0))) {
    const isDrawn = (/** @type {Source} */ axis) => panels.some(({ widget }) => widget.shows?.some(({ key }) => key === axis.key));
    const show = showOf(source) === "plane" && axesOf(source).every(isDrawn) ? "" : showOf(source);
    if (show || !isDrawn(source)) panels.push(new Panel(source, show));
  }
  return panels;
}

export class Card {
  status = html("p", "status");
  #remarks = html("p", "remarks");
  #reasons = html("ul", { class: "reasons", "aria-label": "Evidence" });
  #otherReasons = html("ul", { class: "reasons", "aria-label": "More evidence" });
  #sources;
  #panels;
  #more;
  /** @type {Moment | undefined} */
  #moment;

  /** @param {PluginInfo} plugin */
  constructor(plugin) {
    this.plugin = plugin;
    this.#sources = sourcesOf(plugin);
    const panels = panelsFor(this.#sources);
    this.#panels = { main: panels.filter(({ show }) => show !== "detail"), details: panels.filter(({ show }) => show === "detail") };
    const group = (/** @type {Panel[]} */ some) => html("div", "panels", ...some.map(({ element }) => element));
    this.#more = html("details", { toggle: () => this.#moment && this.draw(this.#moment) }, html("summary", {}, "More"), this.#otherReasons, group(this.#panels.details));
    this.element = html(
      "article",
      { class: this.#panels.main.length > CROWDED ? "card wide" : "card", "data-plugin": plugin.name },
      html("header", {}, html("h2", { title: `${plugin.title} (${plugin.version})` }, plugin.name), this.status),
      html("div", "body", group(this.#panels.main), this.#remarks, this.#reasons, this.#more),
    );
  }

  /** @param {Moment} moment */
  draw(moment) {
    this.#moment = moment;
    for (const panel of [...this.#panels.main, ...(this.#more.open ? this.#panels.details : [])]) panel.draw(moment);
    const answers = this.#sources.map(moment.now);
    this.element.hidden = moment.kind !== "instant" && !answers.some(Boolean);
    write(this.#remarks, [...new Set(answers.flatMap((answer) => answer?.remark ?? []))].join(" · "));
    const reasons = reasonsOf(this.#sources, answers);
    fill(this.#reasons, ...reasons.slice(0, REASONS_IN_VIEW).map(reasonItem));
    fill(this.#otherReasons, ...(this.#more.open ? reasons.slice(REASONS_IN_VIEW).map(reasonItem) : []));
    const hasDetails = this.#panels.details.some(({ source }) => moment.kind === "instant" || moment.now(source));
    this.#more.hidden = !hasDetails && reasons.length <= REASONS_IN_VIEW;
  }
}

/** Lists every output's first reason, then every second one, and so on. @param {Source[]} sources @param {(Prediction | undefined)[]} answers */
function reasonsOf(sources, answers) {
  const several = answers.filter((answer) => answer?.evidence).length > 1;
  return answers
    .flatMap((answer, i) => (answer?.evidence ?? []).map((reason, place) => ({ ...reason, place, about: several ? titleOf(sources[i]) : "" })))
    .sort((a, b) => a.place - b.place);
}

/** @param {{ text: string, weight: number, about: string }} reason */
function reasonItem({ text, weight, about }) {
  const sign = html("b", { class: weight < 0 ? "against" : "for", title: `weight ${brief(weight)}` }, weight < 0 ? "−" : "+");
  return html("li", {}, sign, html("span", { title: text }, text), about && html("small", {}, about));
}

/** Gives an element a plugin's own colour. @template {HTMLElement} E @param {E} element @param {PluginInfo[]} plugins @param {PluginInfo} plugin */
export const accented = (element, plugins, plugin) => styled(element, { accent: `var(--${seriesOf(inOrder(plugins).indexOf(plugin))})` });

/** @param {PluginInfo[]} plugins */
export function cardsFor(plugins) {
  const cards = inOrder(plugins).map((plugin) => new Card(plugin));
  for (const card of cards) accented(card.element, plugins, card.plugin);
  return cards;
}
