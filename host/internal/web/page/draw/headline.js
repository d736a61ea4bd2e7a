// The answer to read from across the room, with its other names, its notes and what came before.
import { bars } from "tutti/draw/basics.js";
import { fill, html, printable, styled, write } from "tutti/draw/dom.js";
import { pianoKeys } from "tutti/draw/keys.js";
import { grandStaff } from "tutti/draw/staff.js";
import { changesOf, timeOf } from "tutti/draw/timeline.js";
import { answerOf } from "tutti/draw/words.js";

const HISTORY = 12;
/** An answer was a passing one if it was revised, or had notes added to make the next, within these seconds. */
const [REVISED, BUILT_ON] = [0.25, 1];

const ruler = /** @type {CanvasRenderingContext2D} */ (html("canvas").getContext("2d"));

/** @param {Source} source @returns {Widget} */
export function headline(source) {
  ruler.font = `700 100px ${getComputedStyle(document.documentElement).fontFamily}`;
  const [name, others] = [html("p", "giant"), html("ul", { class: "others", "aria-label": "Other names" })];
  const history = html("ol", { class: "earlier", "aria-label": "So far, from the latest" });
  const octave = pianoKeys(0, 11);
  const keys = html(
    "div",
    { class: "keys octave", "aria-hidden": "true" },
    ...[...octave.values()].map((key) => key.element),
  );
  const staff = grandStaff();
  const shares = bars(source, 5);
  const rest = html("div", {}, shares.element);
  const names = html("div", "names", name, others);
  const element = html("div", "headline", names, keys, history, rest);
  return {
    element,
    draw(prediction, moment) {
      const answer = answerOf(source, prediction);
      write(styled(name, { ems: emsOf(answer) }), answer);
      fill(others, ...(prediction?.others ?? []).map((other) => html("li", {}, other)));
      const instant = moment.kind === "instant";
      names.hidden = moment.kind === "collection";
      keys.hidden = history.hidden = !instant;
      rest.hidden = instant || !prediction?.probabilities;
      if (!instant) return shares.draw(prediction, moment);

      const past = moment.past(source);
      const answers = progressionOf(source, past).slice(-HISTORY);
      fill(history, ...answers.reverse().map((each) => html("li", {}, each)));
      const { pitches = [], spelling } = voicingOf(prediction, past) ?? {};
      if (!moment.isLive || !source.hint?.key) {
        for (const [note, key] of octave)
          key.element.classList.toggle(
            "held",
            pitches.some((pitch) => pitch % 12 === note),
          );
        return;
      }
      if (keys.parentNode) keys.replaceWith(staff.element);
      const [now, held] = [moment.now(source), moment.keys?.held ?? []];
      const isNameless = now !== prediction || !prediction; // so the keys are no part of the answer that is shown
      staff.element.classList.toggle("played", held.length > 0);
      if (isNameless && held.length > 0) staff.draw(held, [], now?.spelling);
      else staff.draw(pitches, held, spelling ?? now?.spelling);
    },
  };
}

/**
 * Returns the last prediction that gave an answer's notes, since the answer may outlast them.
 * @param {Prediction | undefined} prediction
 * @param {Prediction[]} past
 */
function voicingOf(prediction, past) {
  const last = past.findLast((each) => !each.abstain && (each.pitches || each.label !== prediction?.label));
  return last?.label === prediction?.label ? last : undefined;
}

/**
 * Returns the answers so far, without pauses and passing names.
 * @param {Source} source
 * @param {Prediction[]} past
 */
function progressionOf(source, past) {
  return changesOf(source, past)
    .filter((each, i, all) => !each.abstain && !(all[i + 1] && isPassing(each, all[i + 1])))
    .map((each) => answerOf(source, each))
    .filter((answer, i, all) => answer !== all[i - 1]);
}

/** @param {Prediction} prediction @param {Prediction} next */
function isPassing(prediction, next) {
  const [some, all] = [prediction.pitches ?? [], next.pitches ?? []];
  const isPart = some.length > 0 && some.length < all.length && some.every((pitch) => all.includes(pitch));
  return timeOf(next) - timeOf(prediction) < (isPart ? BUILT_ON : REVISED);
}

/** Returns how many times its own height a headline is wide. @param {string} text */
function emsOf(text) {
  return ruler.measureText(printable(text)).width / 100;
}
