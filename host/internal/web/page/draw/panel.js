// One output in a card: its title, and the widget that its hint asks for.
import { bars, gauge, together, statement } from "tutti/draw/basics.js";
import { explained } from "tutti/draw/controls.js";
import { html, write } from "tutti/draw/dom.js";
import { fretboard } from "tutti/draw/fretboard.js";
import { headline } from "tutti/draw/headline.js";
import { overTime } from "tutti/draw/history.js";
import { worldMap } from "tutti/draw/map.js";
import { rankOf, showOf } from "tutti/draw/outputs.js";
import { axesOf, plane } from "tutti/draw/plane.js";
import { pulse } from "tutti/draw/pulse.js";
import { timeOf } from "tutti/draw/timeline.js";
import { titleOf } from "tutti/draw/words.js";

/** @param {Source} source @param {string} show @param {SetOption} [setOption] @returns {Widget} */
function widgetFor(source, show, setOption) {
  if (show === "headline") return headline(source);
  if (show === "fretboard") return fretboard(source);
  if (show === "pulse") return pulse(source);
  if (show === "history") return overTime(source);
  if (show === "map") return together(statement(source), worldMap(source), bars(source, 4, 1));
  if (show === "plane" && source.kind !== "point" && source.kind !== "number")
    return together(statement(source), plane(source, setOption));
  if (show === "plane" || source.kind === "point") return plane(source, setOption);
  if (source.kind === "class") return bars(source);
  return source.kind === "number" ? gauge(source) : statement(source);
}

/** A widget under its title, which is drawn again only when its answers change. */
export class Panel {
  /** @type {unknown[]} */
  #drawn = [];
  #abstention = html("p", "abstention");
  /** Whether it goes with the card's headline, and so stays in view, dimmed, through a pause. */
  #lingers;

  /** @param {Source} source @param {string} show @param {SetOption} [setOption] */
  constructor(source, show, setOption) {
    this.source = source;
    this.show = show;
    this.widget = widgetFor(source, show, setOption);
    const isMain = show === "headline" || show === "fretboard";
    this.#lingers = isMain || source.kind === "text";
    this.isOnFront = show !== "detail";
    this.isOnBack = show === "detail" || isMain || (show === "" && source.kind === "class");
    const isAxis = show === "plane" && source.kind === "number";
    this.element = html(
      "section",
      { class: "panel", "data-output": source.key, "data-show": show || source.kind },
      html("h3", {}, ...(isAxis ? [axesOf(source).map(titleOf).join(" and ")] : explained(source))),
      this.#abstention,
      this.widget.element,
    );
  }

  /** @param {Moment} moment @param {Pause} [pause] in the card's headline */
  draw(moment, pause) {
    const now = moment.now(this.source);
    const earlier =
      this.#lingers && pause && now?.abstain
        ? moment.past(this.source).findLast((each) => timeOf(each) < pause.since)
        : undefined;
    const answer = earlier && !earlier.abstain ? earlier : now;
    this.element.classList.toggle("faded", this.#lingers && Boolean(pause));
    const answers = [answer, ...(this.widget.shows ?? []).map(moment.now)];
    const state = [moment.kind, now, this.show === "headline" && moment.keys, ...answers];
    if (state.every((part, i) => part === this.#drawn[i])) return;
    this.#drawn = state;
    this.element.hidden = moment.kind === "instant" ? this.source.scope === "summary" : !answers.some(Boolean);
    this.element.classList.toggle("idle", !answer || Boolean(answer.abstain));
    write(this.#abstention, answer?.abstain ?? "");
    this.widget.draw(answer?.abstain ? undefined : answer, moment);
  }
}

/**
 * Gives each output a panel, except those that a plane draws as its axes.
 * @param {Source[]} sources
 * @param {SetOption} [setOption]
 */
export function panelsFor(sources, setOption) {
  /** @type {Panel[]} */
  const panels = [];
  const isNumber = (/** @type {Source} */ source) => Number(source.kind === "number");
  for (const source of sources.toSorted(
    (a, b) => rankOf(a) - rankOf(b) || (showOf(a) === "plane" ? isNumber(a) - isNumber(b) : 0),
  )) {
    const isDrawn = (/** @type {Source} */ axis) =>
      panels.some(({ widget }) => widget.shows?.some(({ key }) => key === axis.key));
    const show = showOf(source) === "plane" && axesOf(source).every(isDrawn) ? "" : showOf(source);
    if (show || !isDrawn(source)) panels.push(new Panel(source, show, setOption));
  }
  return panels;
}

/** @typedef {{ since: number }} Pause when the headline began to abstain, or Infinity if it has yet to */

/**
 * Returns the pause that a headline is in, if it abstains or the keys have fallen silent.
 * @param {Source} source
 * @param {Moment} moment
 * @returns {Pause | undefined}
 */
export function pauseIn(source, moment) {
  if (moment.kind !== "instant") return undefined;
  if (!moment.now(source)?.abstain) return moment.keys?.sounding === false ? { since: Infinity } : undefined;
  const past = moment.past(source);
  return { since: timeOf(past[past.findLastIndex(({ abstain }) => !abstain) + 1]) };
}
