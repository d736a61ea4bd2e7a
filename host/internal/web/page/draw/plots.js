// Paints an output over time.
import { scaleOf, valuesOf } from "tutti/draw/outputs.js";
import { swatchOf } from "tutti/draw/surface.js";
import { timeOf } from "tutti/draw/timeline.js";
import { probabilityOf } from "tutti/draw/words.js";

/** @import { Surface } from "tutti/draw/surface.js" */
/** @typedef {(surface: Surface, source: Source, predictions: Prediction[], span: [number, number]) => void} Plot */

/**
 * Returns a function from time to x.
 * @param {Surface} surface
 * @param {[number, number]} span
 */
export const across =
  (surface, [from, to]) =>
  (/** @type {number} */ time) =>
    ((time - from) / (to - from || 1)) * surface.width;

/**
 * Splits predictions where there was no answer.
 * @param {Prediction[]} predictions
 * @param {number} end
 */
export function runsOf(predictions, end) {
  /** @type {{ answers: Prediction[], end: number }[]} */
  const runs = [];
  predictions.forEach((prediction, i) => {
    if (prediction.abstain) return;
    if (i === 0 || predictions[i - 1].abstain) runs.push({ answers: [], end });
    const run = runs[runs.length - 1];
    run.answers.push(prediction);
    run.end = prediction.end ?? predictions[i + 1]?.time ?? end;
  });
  return runs;
}

/**
 * Returns the labels that get a colour each.
 * @param {Source} source
 * @param {Prediction[]} predictions
 */
export const labelsOf = (source, predictions) =>
  source.labels ?? [...new Set(predictions.flatMap(({ probabilities = {} }) => Object.keys(probabilities)))].sort();

/** Stacks a class's probabilities. @type {Plot} */
export function plotStack(surface, source, predictions, span) {
  const { pen, height } = surface;
  const x = across(surface, span);
  const labels = labelsOf(source, predictions);
  for (const { answers, end } of runsOf(predictions, span[1])) {
    const tops = answers.map(() => 0);
    labels.forEach((label, index) => {
      pen.beginPath();
      answers.forEach((answer, i) => pen.lineTo(x(timeOf(answer)), height * tops[i]));
      pen.lineTo(x(end), height * tops[tops.length - 1]);
      pen.lineTo(x(end), height);
      pen.lineTo(x(timeOf(answers[0])), height);
      pen.fillStyle = surface.resolve(swatchOf(index));
      pen.fill();
      answers.forEach((answer, i) => (tops[i] += probabilityOf(answer, label)));
    });
  }
}

/** Draws a number as a line over a faint area. @type {Plot} */
export function plotLine(surface, source, predictions, span) {
  const { pen, width, height } = surface;
  const x = across(surface, span);
  const scale = scaleOf(source, valuesOf(predictions));
  const y = (/** @type {number} */ value) => 2 + (height - 4) * (1 - scale(value));
  surface.box(surface.colour("line"), 0, y(0), width, 1);
  pen.strokeStyle = pen.fillStyle = surface.colour("accent");
  pen.lineWidth = 1.75;
  pen.lineJoin = "round";
  for (const { answers, end } of runsOf(predictions, span[1])) {
    pen.beginPath();
    for (const answer of answers) pen.lineTo(x(timeOf(answer)), y(answer.value ?? 0));
    pen.lineTo(x(end), y(answers[answers.length - 1].value ?? 0));
    pen.globalAlpha = 1;
    pen.stroke();
    pen.lineTo(x(end), y(0));
    pen.lineTo(x(timeOf(answers[0])), y(0));
    pen.globalAlpha = 0.16;
    pen.fill();
  }
}
