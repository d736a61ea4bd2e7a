// The bars that say how many files remain, and what can be undone.
import { button } from "tutti/draw/controls.js";
import { html, write } from "tutti/draw/dom.js";
import { counted } from "tutti/draw/words.js";

/** @import { Batch } from "tutti/files/batch.js" */
/** @import { Library, Undo } from "tutti/files/library.js" */

/** @param {Entry[]} entries */
const namesOf = ([{ name }, ...others]) =>
  others.length > 0 ? `${name} and ${counted(others.length, "other")}` : name;

export class Progress {
  #text = html("p");
  #bar = html("progress", { "aria-label": "Files classified" });
  #stop;
  #goOn;
  #leaveOut;
  #library;
  #batch;

  /** @param {Library} library @param {Batch} batch @param {(entries: Entry[]) => void} leaveOut */
  constructor(library, batch, leaveOut) {
    this.#library = library;
    this.#batch = batch;
    this.#stop = button("Stop", "stop", () => batch.stop("Stopped."));
    this.#goOn = button("Go on", "play", () => batch.run(library.remaining), "primary");
    this.#leaveOut = button("Leave out", undefined, () => leaveOut(library.remaining));
    const tools = html("div", "tools", this.#stop, this.#goOn, this.#leaveOut);
    this.element = html("div", { class: "notice bar working", hidden: true }, this.#text, this.#bar, tools);
  }

  draw() {
    const { entries, remaining } = this.#library;
    const running = this.#batch.size > 0;
    const count = running ? this.#batch.size : remaining.length;
    const lost = remaining.filter(({ file }) => !file);
    const outdated = remaining.some(({ answer }) => answer) ? "The plugins or their options have changed." : "";
    const sentences = [
      !running && (this.#batch.reason || outdated),
      `${counted(count, "file")} ${count === 1 ? "remains" : "remain"}.`,
      !running && lost.length > 0 && `The browser no longer has ${namesOf(lost)}, which must be added again.`,
    ];
    write(this.#text, sentences.filter(Boolean).join(" "));
    Object.assign(this.#bar, { max: entries.length || 1, value: entries.length - remaining.length, hidden: !running });
    this.element.hidden = count === 0;
    this.#stop.hidden = !running;
    this.#goOn.hidden = running || lost.length === count;
    this.#leaveOut.hidden = running;
  }
}

/** Offers to undo removals, the latest first. */
export class UndoBar {
  /** @type {{ text: string, undo: Undo }[]} */
  #offers = [];
  #text = html("p", { role: "status" });
  #button = button("Undo", "reset", () => {
    this.#offers.pop()?.undo();
    this.#draw();
  });
  #changed;

  /** @param {() => void} changed */
  constructor(changed) {
    this.#changed = changed;
    const dismiss = button("Dismiss", undefined, () => this.withdraw());
    const tools = html("div", "tools", this.#button, dismiss);
    this.element = html("div", { class: "notice bar undo", hidden: true }, this.#text, tools);
  }

  /** @param {string} text that says what was done @param {Undo} undo */
  offer(text, undo) {
    this.#offers.push({ text, undo });
    this.#draw();
  }

  withdraw() {
    this.#offers = [];
    this.element.hidden = true;
  }

  focus() {
    this.#button.focus();
  }

  #draw() {
    this.element.hidden = this.#offers.length === 0;
    write(this.#text, this.#offers.at(-1)?.text ?? "");
    this.#changed();
  }
}
