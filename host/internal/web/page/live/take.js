// The buttons that save what was played, or open it as a piece.
import { button } from "tutti/draw/controls.js";
import { html } from "tutti/draw/dom.js";
import { download } from "tutti/draw/download.js";
import { reasonOf } from "tutti/draw/words.js";
import { getTake } from "tutti/api.js";

export class TakeControls {
  /** The last session in which a key was struck, so that a take outlasts a reset. */
  #session = "";
  #buttons;

  /** @param {(file: File) => unknown} open @param {(text: string) => void} say */
  constructor(open, say) {
    const withTake = (/** @type {(file: File) => unknown} */ use) => () =>
      getTake(this.#session).then(use, (error) => say(`tutti cannot give the take: ${reasonOf(error)}.`));
    this.#buttons = [
      button("Save as MIDI", "download", withTake(save)),
      button("Open as chart", "chart", withTake(open)),
    ];
    for (const each of this.#buttons) each.disabled = true;
    this.element = html("div", "take", ...this.#buttons);
  }

  /** Takes note that a key was struck in a session. @param {string} session */
  follow(session) {
    this.#session = session;
    for (const each of this.#buttons) each.disabled = false;
  }
}

/** @param {File} file */
const save = (file) => download(file.name, "audio/midi", [file]);
