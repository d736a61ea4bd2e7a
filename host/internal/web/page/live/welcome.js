// The prompt that stands on the piano roll until the first note.
import { button } from "tutti/draw/controls.js";
import { html } from "tutti/draw/dom.js";

/** @param {string} key */
const kbd = (key) => html("kbd", {}, key);

/** @param {string} name of a file */
const titled = (name) => name[0].toUpperCase() + name.slice(1, -".mid".length).replaceAll("-", " ");

/** @param {string[]} tunes @param {(name: string) => void} play */
export function welcome(tunes, play) {
  const typing = [kbd("A"), " to ", kbd("L"), " play, ", kbd("Z"), " ", kbd("X"), " change octave, ", kbd("Space")];
  return html(
    "div",
    "welcome",
    html("h2", {}, "Play something"),
    html(
      "p",
      {},
      "Use the keys below or a MIDI keyboard",
      html("span", {}, ", or type: ", ...typing, " is the pedal"),
      ".",
    ),
    html("div", "tools", ...tunes.map((name) => button(titled(name), "play", () => play(name)))),
  );
}
