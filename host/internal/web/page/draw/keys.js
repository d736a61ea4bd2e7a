// Lays out piano keys.
import { html, styled } from "tutti/draw/dom.js";

/** Where each note's key starts within its octave, in white keys. */
const STARTS = [0, 0.62, 1, 1.78, 2, 3, 3.58, 4, 4.7, 5, 5.82, 6];
const BLACK_WIDTH = 0.6;

/**
 * A key, whose left and width are shares of the whole.
 * @typedef {{ element: HTMLElement, left: number, width: number, black: boolean }} PianoKey
 */

/** @param {number} pitch */
const startOf = (pitch) => 7 * Math.floor(pitch / 12) + STARTS[pitch % 12];

/** @param {number} pitch */
export const isBlack = (pitch) => !Number.isInteger(STARTS[pitch % 12]);

/**
 * Returns the keys from one white key to another, by pitch.
 * @param {number} lowest
 * @param {number} highest
 */
export function pianoKeys(lowest, highest) {
  const whites = startOf(highest) - startOf(lowest) + 1;
  /** @type {Map<number, PianoKey>} */
  const keys = new Map();
  for (let pitch = lowest; pitch <= highest; pitch++) {
    const black = isBlack(pitch);
    const [left, width] = [(startOf(pitch) - startOf(lowest)) / whites, (black ? BLACK_WIDTH : 1) / whites];
    const element = styled(html("div", { class: black ? "key black" : "key", "data-pitch": pitch }), { left, width });
    keys.set(pitch, { element, left, width, black });
  }
  return keys;
}
