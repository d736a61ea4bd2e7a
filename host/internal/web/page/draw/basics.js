// The widgets for outputs with no hint: bars, a gauge and plain text.
import { fill, html, styled, write } from "tutti/draw/dom.js";
import { scaleOf, valuesOf } from "tutti/draw/outputs.js";
import { answerOf, brief, nameOf, percentOf, percent, ranked } from "tutti/draw/words.js";

const HISTOGRAM_BINS = 24;
/** An answer, or a text, of more letters than this is set smaller. */
const [SHORT_ANSWER, SHORT_TEXT] = [12, 8];

/**
 * Draws the most probable labels, leaving out the first few.
 * @param {Source} source
 * @returns {Widget}
 */
export function bars(source, count = 3, skip = 0) {
  const rows = Array.from({ length: Math.min(count, (source.labels?.length ?? Infinity) - skip) }, () => {
    const [name, figure] = [html("span", "name"), html("span", "percent")];
    return { name, figure, element: html("li", {}, name, figure) };
  });
  return {
    element: html("ol", skip ? "bars" : "bars led", ...rows.map((row) => row.element)),
    draw(prediction, moment) {
      const choices = prediction?.probabilities || !prediction ? ranked(prediction) : [[prediction.label ?? "", 1]];
      // Labels that an output does not list are named by the predictions that chose them.
      const named = source.labels || !prediction ? [] : [...moment.past(source), prediction];
      rows.forEach((row, i) => {
        const [label, probability] = /** @type {[string, number]} */ (choices[i + skip] ?? ["", 0]);
        write(row.name, named.findLast((each) => each.label === label)?.display ?? nameOf(source, label));
        write(row.figure, label && prediction?.probabilities ? percent(probability) : "");
        styled(row.element, { share: probability }).hidden = !label && moment.kind !== "instant";
      });
    },
  };
}

/**
 * Draws a number in its range or, for many pieces, how it is spread.
 * @param {Source} source
 * @returns {Widget}
 */
export function gauge(source) {
  const [value, track, low, high] = [html("p", "value"), html("div", "track"), html("span"), html("span")];
  const spread = html("div", "spread");
  return {
    element: html("div", "gauge", value, spread, track, html("p", "ends", low, high)),
    draw(prediction, moment) {
      const values = valuesOf([...moment.past(source), ...(prediction ? [prediction] : [])]);
      const scale = scaleOf(source, values);
      const [zero, here] = [scale(0), scale(prediction?.value ?? 0)];
      write(value, answerOf(source, prediction));
      write(low, brief(scale.min));
      write(high, brief(scale.max));
      styled(track, { from: Math.min(zero, here), to: Math.max(zero, here) });
      fill(spread, ...(moment.kind === "collection" ? histogram(values.slice(0, -1).map(scale)) : []));
    },
  };
}

/** @param {number[]} places from 0 to 1 */
function histogram(places) {
  const counts = Array(HISTOGRAM_BINS).fill(0);
  for (const place of places) counts[Math.min(HISTOGRAM_BINS - 1, Math.floor(place * HISTOGRAM_BINS))]++;
  return counts.map((count) => styled(html("i"), { share: count / Math.max(1, ...counts) }));
}

/**
 * Gives the answer in words, with its probability.
 * @param {Source} source
 * @returns {Widget}
 */
export function statement(source) {
  const [answer, figure] = [html("span", "answer"), html("span", "percent")];
  return {
    element: html("p", `statement ${source.kind}`, answer, figure),
    draw(prediction) {
      write(answer, answerOf(source, prediction));
      answer.classList.toggle(
        "long",
        answerOf(source, prediction).length > (source.kind === "text" ? SHORT_TEXT : SHORT_ANSWER),
      );
      write(figure, percentOf(prediction));
    },
  };
}

/**
 * Makes one widget of several.
 * @param {Widget[]} parts
 * @returns {Widget}
 */
export function together(...parts) {
  return {
    element: html("div", "together", ...parts.map((part) => part.element)),
    shows: parts.flatMap((part) => part.shows ?? []),
    draw: (prediction, moment) => parts.forEach((part) => part.draw(prediction, moment)),
  };
}
