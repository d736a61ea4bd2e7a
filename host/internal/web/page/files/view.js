// The view for files: takes them in, says how far it is with them, and offers the results for download.
import { getTune } from "tutti/api.js";
import { drawingWith } from "tutti/chart/choices.js";
import { button, icon } from "tutti/draw/controls.js";
import { html, write } from "tutti/draw/dom.js";
import { download } from "tutti/draw/download.js";
import { counted } from "tutti/draw/words.js";
import { Batch, sentenceFor } from "tutti/files/batch.js";
import { nameOfResult } from "tutti/files/columns.js";
import { droppedFiles } from "tutti/files/dropped.js";
import { Library } from "tutti/files/library.js";
import { Progress, UndoBar } from "tutti/files/notices.js";
import { Results } from "tutti/files/results.js";
import { DAYS_KEPT } from "tutti/files/store.js";

/** @import { Upload } from "tutti/files/dropped.js" */

/** Results that stream in are drawn this often, in milliseconds, and for at most this share of the time. */
const [REFRESH, DRAWING_SHARE] = [250, 0.1];
const BYTE_ORDER_MARK = "\ufeff"; // without it, Excel does not read CSV as UTF-8

/** @param {File} file @returns {Upload} */
const uploadOf = (file) => ({ name: file.name, file });

export class FilesView {
  #extensions;
  #perform;
  #library;
  #batch;
  #results;
  #progress;
  #welcome;
  #notice = html("p", { class: "notice", role: "alert" });
  #undo = new UndoBar(() => this.#draw());
  /** Additions take turns, after what the browser has kept is loaded. */
  #turn;
  /** The entry whose piece opens as soon as it is classified. @type {Entry | undefined} */
  #awaited;
  #timer = 0;
  #pause = REFRESH;

  /** @param {Info} info @param {{ perform: (drawing: Drawing) => void, choices: () => Map<string, string> }} live */
  constructor({ plugins, setup, tunes = [], extensions = [] }, { perform, choices }) {
    this.#extensions = extensions;
    this.#perform = perform;
    const draw = (/** @type {File} */ file) => drawingWith(file, choices());
    const library = (this.#library = new Library(setup, draw, (warning) => write(this.#notice, warning)));
    const batch = (this.#batch = new Batch(library, () => this.#drawSoon()));
    const results = (this.#results = this.#resultsFor(plugins));
    this.#progress = new Progress(library, batch, (entries) =>
      this.#undo.offer(`Left out ${counted(entries.length, "file")}.`, library.forget(entries)),
    );
    const picker = html("input", {
      type: "file",
      multiple: true,
      hidden: true,
      change: () => {
        void this.#add([...(picker.files ?? [])].map(uploadOf));
        picker.value = "";
      },
    });
    const examples = () =>
      Promise.all(tunes.map(getTune)).then(
        (files) => this.#add(files.map(uploadOf)),
        (error) => write(this.#notice, sentenceFor(error)),
      );
    results.tools.append(
      button("Add files", "plus", () => picker.click()),
      button("CSV", "download", () =>
        download("tutti.csv", "text/csv", [BYTE_ORDER_MARK, ...library.csvOf(this.#results.shown)]),
      ),
      button("JSON", "download", () =>
        download("tutti.json", "application/json", [JSON.stringify(this.#results.shown.map(({ result }) => result))]),
      ),
      button("Clear", "reset", () => this.#clear()),
    );
    this.#welcome = welcome(
      button("Choose files", undefined, () => picker.click(), "primary"),
      tunes.length > 0 && button("Try the examples", undefined, examples),
    );
    this.#welcome.hidden = results.element.hidden = true;
    const parts = [this.#notice, this.#progress.element, this.#welcome, results.element, this.#undo.element];
    this.element = html("main", "files", picker, ...parts);
    this.#turn = library.load().then(() => this.#draw());
  }

  /** @param {PluginInfo[]} plugins @returns {Results} */
  #resultsFor(plugins) {
    return new Results(plugins, this.#perform, (row) =>
      this.#undo.offer(`Removed ${nameOfResult(row.result)}.`, this.#library.remove(row)),
    );
  }

  /** Follows a server with other plugins or options. The files then wait to be classified. @param {Info} info */
  adopt({ plugins, setup }) {
    const old = this.#results;
    old.show([]); // closes its piece
    this.#results = this.#resultsFor(plugins);
    this.#results.tools.append(...old.tools.children);
    old.element.replaceWith(this.#results.element);
    this.#library.setup = setup;
    this.#batch.stop("");
    this.setShown(!this.element.hidden);
  }

  /** Call it whenever the address changes. @param {boolean} shown */
  setShown(shown) {
    this.element.hidden = !shown;
    if (shown) this.#results.follow();
    else this.#results.leave();
  }

  /** @param {DataTransfer} transfer */
  async drop(transfer) {
    const { uploads, passedOver } = await droppedFiles(transfer, this.#extensions);
    if (uploads.length > 0) await this.#add(uploads, passedOver);
    else write(this.#notice, `There are no MIDI or audio files in that folder. ${passedOver}`);
  }

  /** Adds a file, such as a take that was just played, and shows its piece. @param {File} file */
  async open(file) {
    location.hash = "files";
    this.setShown(true);
    this.#results.wantsChart = true;
    await this.#add([uploadOf(file)], "", true);
  }

  /** @param {Upload[]} uploads @param {boolean} wanted whether to open the piece even if there are others */
  #add(uploads, notice = "", wanted = false) {
    return (this.#turn = this.#turn.then(async () => {
      const before = new Set(this.#library.entries);
      const entries = await this.#library.add(uploads);
      const repeats = entries.filter((entry) => before.has(entry)).length;
      const repeated = `${counted(repeats, "file")} had been added before.`;
      write(this.#notice, repeats > 0 && !wanted ? `${repeated} ${notice}` : notice);
      this.#undo.withdraw();
      if (!this.element.hidden) this.#results.close();
      this.#awaited = wanted || this.#library.entries.length === 1 ? entries[0] : undefined;
      this.#batch.run(entries);
      this.#draw();
    }));
  }

  #clear() {
    const { entries } = this.#library;
    this.#batch.stop("");
    write(this.#notice, "");
    this.#undo.offer(`Cleared ${counted(entries.length, "file")}.`, this.#library.forget(entries));
    this.#results.reset();
    this.#undo.focus();
  }

  #drawSoon() {
    if (this.#batch.size === 0) this.#draw();
    else this.#timer ||= setTimeout(() => this.#draw(), this.#pause);
  }

  #draw() {
    const start = performance.now();
    clearTimeout(this.#timer);
    this.#timer = 0;
    const { rows, entries } = this.#library;
    [this.#welcome.hidden, this.#results.element.hidden] = [rows.length > 0 || this.#batch.size > 0, rows.length === 0];
    this.#progress.draw();
    this.#results.show(rows);
    const awaited = this.#awaited && entries.includes(this.#awaited) ? this.#library.rowsOf(this.#awaited) : [];
    if (awaited.length > 0) this.#awaited = undefined;
    if (awaited.length === 1 && !this.element.hidden) this.#results.open(awaited[0]);
    this.#pause = Math.max(REFRESH, (performance.now() - start) / DRAWING_SHARE);
  }
}

/** @param {(Element | false)[]} buttons */
function welcome(...buttons) {
  return html(
    "section",
    "dropzone",
    icon("upload"),
    html("h2", {}, "Drop music here"),
    html("p", {}, "MIDI files, recordings, coded tables, or whole folders."),
    html("div", "tools", ...buttons),
    html(
      "p",
      "caption",
      "They go only to the computer that runs tutti. ",
      `This browser keeps them and their results for ${DAYS_KEPT} days, or until you clear them.`,
    ),
  );
}
