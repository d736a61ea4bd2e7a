// The answer to read from across the room, with its notes and what came before.
import { bars } from "./basics.js";
import { fill, html, styled, write } from "./dom.js";
import { pianoKeys } from "./keys.js";
import { answerOf } from "./words.js";

const EARLIER = 5;
/** An answer that held for less than this was only a step towards the next. */
const SETTLED_SECONDS = 0.15;

/** @param {Source} source @returns {Widget} */
export function headline(source) {
  const [name, earlier] = [html("p", "giant"), html("ol", { class: "earlier", "aria-label": "Before this" })];
  const octave = pianoKeys(0, 11);
  const notes = html("div", { class: "keys octave", "aria-hidden": "true" }, ...[...octave.values()].map((key) => key.element));
  const shares = bars(source, 5);
  const rest = html("div", {}, shares.element);
  return {
    element: html("div", "headline", name, notes, earlier, rest),
    draw(prediction, moment) {
      const answer = answerOf(source, prediction);
      write(name, answer);
      styled(name, { letters: answer.length });
      const instant = moment.kind === "instant";
      const past = instant ? moment.past(source) : [];
      // An answer may outlast its notes.
      const last = past.findLast((each) => each.pitches || each.label !== prediction?.label);
      const lit = last?.label === prediction?.label ? last?.pitches : undefined;
      for (const [note, key] of octave) key.element.classList.toggle("held", lit?.some((pitch) => pitch % 12 === note) ?? false);
      name.hidden = moment.kind === "collection";
      notes.hidden = earlier.hidden = !instant;
      rest.hidden = instant || !prediction?.probabilities;
      if (instant) fill(earlier, ...before(source, past).map((text) => html("li", {}, text)));
      else shares.draw(prediction, moment);
    },
  };
}

/** Returns the last few answers that settled before the present one, latest first. @param {Source} source @param {Prediction[]} past */
function before(source, past) {
  const names = past.map((prediction) => (prediction.abstain ? "" : answerOf(source, prediction)));
  const changes = past.flatMap(({ time = 0 }, i) => (names[i] === names[i - 1] ? [] : { time, name: names[i] }));
  const settled = changes.filter(({ time, name }, i) => i === changes.length - 1 || (name && changes[i + 1].time - time >= SETTLED_SECONDS));
  return settled.map(({ name }) => name).filter((name, i, all) => name !== all[i - 1]).slice(-1 - EARLIER, -1).reverse();
}
