// The pulse: a light for each beat of the bar, and bar lines for a timeline.
import { fill, html, set } from "tutti/draw/dom.js";
import { timeOf } from "tutti/draw/timeline.js";
import { answerOf } from "tutti/draw/words.js";

/** @import { Timeline } from "tutti/draw/timeline.js" */

const MOST_BEATS = 16;

/**
 * Returns the beats in a prediction's bar: the last number of its display, or else its own place.
 * @param {Prediction} beat
 */
const beatsIn = ({ display = "", value = 0 }) =>
  Math.min(MOST_BEATS, Math.max(value, Number(/\d+$/.exec(display)?.[0] ?? 0)));

/** @param {Source} source @returns {Widget} */
export function pulse(source) {
  const element = html("div", { class: "pulse", role: "img" });
  return {
    element,
    draw(beat) {
      const light = (/** @type {number} */ place) => html("i", place === beat?.value ? "lit" : "");
      fill(element, ...Array.from({ length: beat ? beatsIn(beat) : 4 }, (_, i) => light(i + 1)));
      set(element, { "aria-label": answerOf(source, beat) });
    },
  };
}

/**
 * Returns the times of the downbeats in a span.
 * @param {Timeline} timeline @param {Source | undefined} source @param {number} from @param {number} to
 */
export const barLines = (timeline, source, from, to) =>
  (source ? timeline.between(source, from, to) : []).filter(({ value }) => value === 1).map(timeOf);
