// Paints a class over time as blocks, with their names.
import { printable } from "tutti/draw/dom.js";
import { across, runsOf } from "tutti/draw/plots.js";
import { changesOf, timeOf } from "tutti/draw/timeline.js";
import { answerOf } from "tutti/draw/words.js";

/** @import { Plot } from "tutti/draw/plots.js" */
/** @import { Surface } from "tutti/draw/surface.js" */

/** In pixels: between blocks, beside a name, and the least width in which a name can stand on end. */
const [GAP, PADDING, LINE] = [1, 2, 10];
/** A name may be condensed to this share of its width. */
const NARROWEST = 0.75;
/** The share of the blocks that the opening view has room to name. */
const NAMED_SHARE = 0.95;

/** @param {Source} source @param {Prediction[]} predictions @param {number} until */
function blocksOf(source, predictions, until) {
  return runsOf(predictions, until).flatMap(({ answers, end }) =>
    changesOf(source, answers).map((answer, i, all) => ({
      name: printable(answerOf(source, answer)),
      start: timeOf(answer),
      end: all[i + 1]?.time ?? end,
    })),
  );
}

/**
 * Returns the most seconds that a lane can show while nearly all its blocks have room for a name.
 * @param {number} width in pixels @param {Source} source @param {Prediction[]} predictions @param {number} duration
 */
export function legibleSeconds(width, source, predictions, duration) {
  const lengths = Float64Array.from(blocksOf(source, predictions, duration), ({ start, end }) => end - start).sort();
  const short = lengths[Math.floor((1 - NAMED_SHARE) * lengths.length)] ?? duration;
  return (width * short) / (LINE + GAP + 2 * PADDING);
}

/** Draws a block for as long as each answer holds. @type {Plot} */
export function plotBlocks(surface, source, predictions, span) {
  const { pen, width, height } = surface;
  const x = across(surface, span);
  for (const { name, start, end } of blocksOf(source, predictions, span[1])) {
    const left = Math.max(0, x(start));
    const room = Math.min(width, x(end)) - left - GAP;
    pen.globalAlpha = 0.22;
    surface.box(surface.colour("accent"), left, 1, Math.max(0.5, room), height - 2, 3);
    pen.globalAlpha = 1;
    pen.fillStyle = surface.colour("ink");
    writeName(surface, name, left, room);
  }
}

/**
 * A name that is too wide for its block stands on end.
 * @param {Surface} surface @param {string} name @param {number} left @param {number} room
 */
function writeName({ pen, height }, name, left, room) {
  const least = NARROWEST * pen.measureText(name).width;
  const [along, upwards] = [room - 2 * PADDING, height - 2 * PADDING];
  if (least <= along) {
    pen.fillText(name, left + PADDING, height / 2 + 1, along);
  } else if (room >= LINE && least <= upwards) {
    pen.save();
    pen.translate(left + room / 2 + 1, height / 2);
    pen.rotate(-Math.PI / 2);
    pen.textAlign = "center";
    pen.fillText(name, 0, 0, upwards);
    pen.restore();
  }
}
