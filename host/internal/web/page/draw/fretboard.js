// A chord diagram.
import { fill, set, svg } from "tutti/draw/dom.js";
import { answerOf, noteName, titleOf } from "tutti/draw/words.js";

const [LEFT, TOP, STRING, FRET] = [20, 18, 22, 24];
const LEAST_FRETS = 4;

/** @param {Source} source @returns {Widget} */
export function fretboard(source) {
  const tuning = source.hint?.tuning ?? [];
  const element = svg("svg", { class: "fretboard", role: "img" });
  return {
    element,
    draw(prediction) {
      const frets = prediction?.frets?.slice(0, tuning.length) ?? [];
      drawDiagram(element, tuning, frets, `${titleOf(source)}: ${answerOf(source, prediction)}`);
    },
  };
}

/** @param {SVGSVGElement} element @param {number[]} tuning @param {number[]} frets @param {string} label */
export function drawDiagram(element, tuning, frets, label) {
  const x = (/** @type {number} */ string) => LEFT + string * STRING;
  const right = x(tuning.length - 1);
  const stopped = frets.filter((fret) => fret > 0);
  const first = Math.max(...stopped) > LEAST_FRETS ? Math.min(...stopped) : 1;
  const count = Math.max(LEAST_FRETS, Math.max(...stopped) - first + 1);
  const bottom = TOP + count * FRET;
  const wires = Array.from({ length: count + 1 }, (_, i) => `M${LEFT} ${TOP + i * FRET}H${right}`);
  set(element, {
    viewBox: `0 0 ${right + 12} ${bottom + 18}`,
    "aria-label": label,
  });
  fill(
    element,
    svg("path", {
      class: "wire",
      d: wires.join("") + tuning.map((_, string) => `M${x(string)} ${TOP}V${bottom}`).join(""),
    }),
    first === 1
      ? svg("path", { class: "nut", d: wires[0] })
      : svg("text", { x: 5, y: TOP + FRET / 2 + 4 }, String(first)),
    ...tuning.map((pitch, string) => svg("text", { x: x(string), y: bottom + 15 }, noteName(pitch))),
    ...frets.map((fret, string) => finger(x(string), fret > 0 ? fret - first + 1 : fret)),
  );
}

/** @param {number} cx @param {number} fret counted from the diagram's top; 0 is open and -1 muted */
function finger(cx, fret) {
  if (fret < 0) return svg("path", { class: "muted", d: `M${cx - 4} 3l8 8m0 -8l-8 8` });
  if (fret === 0) return svg("circle", { class: "open", cx, cy: 7, r: 4.5 });
  return svg("circle", { class: "finger", cx, cy: TOP + (fret - 0.5) * FRET, r: 8 });
}
