// A class's probabilities, or a number, over time.
import { bars, gauge, statement } from "tutti/draw/basics.js";
import { fill, html, styled } from "tutti/draw/dom.js";
import { labelsOf, plotLine, plotStack } from "tutti/draw/plots.js";
import { Surface, swatchOf } from "tutti/draw/surface.js";
import { nameOf, percent, probabilityOf, titleOf } from "tutti/draw/words.js";

const MOST_IN_LEGEND = 8;

/** @param {Source} source @returns {Widget} */
export function overTime(source) {
  const isClass = source.kind === "class";
  /** @type {[Prediction[], [number, number]]} */
  let shown = [[], [0, 0]];
  const surface = new Surface(`${titleOf(source)} over time`, (on) =>
    (isClass ? plotStack : plotLine)(on, source, ...shown),
  );
  const [answer, legend] = [statement(source), html("ul", "legend")];
  const timed = html("div", "together", answer.element, html("div", "plot", surface.element), isClass && legend);
  const plain = isClass ? bars(source, 5) : gauge(source);
  const timeless = html("div", {}, plain.element);
  return {
    element: html("div", "together", timed, timeless),
    draw(prediction, moment) {
      shown = [moment.past(source), moment.span];
      timed.hidden = moment.kind === "collection" || (moment.kind === "summary" && shown[0].length === 0);
      timeless.hidden = !timed.hidden;
      if (timed.hidden) return plain.draw(prediction, moment);
      answer.draw(prediction, moment);
      surface.draw();
      if (isClass) fill(legend, ...legendOf(source, labelsOf(source, shown[0]), prediction));
    },
  };
}

/**
 * Lists the most probable labels, in their own order.
 * @param {Source} source
 * @param {string[]} labels
 * @param {Prediction | undefined} prediction
 */
function legendOf(source, labels, prediction) {
  const all = labels.map((label, index) => ({ label, index, probability: probabilityOf(prediction, label) }));
  const most = all
    .sort((a, b) => b.probability - a.probability)
    .slice(0, MOST_IN_LEGEND)
    .sort((a, b) => a.index - b.index);
  return most.map(({ label, index, probability }) => {
    const item = html(
      "li",
      {},
      html("span", "name", nameOf(source, label)),
      html("span", "percent", prediction ? percent(probability) : ""),
    );
    return styled(item, { swatch: swatchOf(index) });
  });
}
