// The view for files: uploads them, shows the results, and offers them for download.
import { classify, getDrawing, getTune } from "tutti/api.js";
import { button, icon } from "tutti/draw/controls.js";
import { html, write } from "tutti/draw/dom.js";
import { reasonOf } from "tutti/draw/words.js";
import { droppedFiles } from "tutti/files/dropped.js";
import { Results } from "tutti/files/results.js";

/** @import { Upload } from "tutti/files/dropped.js" */

const UPLOADS_AT_ONCE = 4;
const BYTE_ORDER_MARK = "\ufeff"; // without it, Excel does not read CSV as UTF-8

/** @param {string} name @param {string} type @param {string[]} parts */
function download(name, type, parts) {
  const href = URL.createObjectURL(new Blob(parts, { type }));
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export class FilesView {
  #results;
  #welcome;
  #extensions;
  #notice = html("p", { class: "notice", role: "alert" });
  #progress = html("progress", { "aria-label": "Files classified" });
  #working = html(
    "div",
    { class: "working", hidden: true },
    this.#progress,
    button("Stop", "stop", () => this.#waiting.splice(0)),
  );
  /** @type {Upload[]} */
  #waiting = [];
  /** Counts the uses of Clear, so that uploads still under way at one are dropped. */
  #clearings = 0;
  #csv = { header: "", rows: /** @type {string[]} */ ([]) };

  /** @param {Info} info @param {(drawing: Drawing) => void} perform */
  constructor({ plugins, tunes = [], extensions = [] }, perform) {
    this.#extensions = extensions;
    const results = (this.#results = new Results(plugins, perform));
    const picker = html("input", {
      type: "file",
      multiple: true,
      hidden: true,
      change: () => {
        void this.#add([...(picker.files ?? [])].map((file) => ({ name: file.name, file })));
        picker.value = "";
      },
    });
    const examples = async () =>
      this.#add((await Promise.all(tunes.map(getTune))).map((file) => ({ name: file.name, file })));
    results.tools.append(
      button("Add files", "plus", () => picker.click()),
      button("CSV", "download", () =>
        download("tutti.csv", "text/csv", [BYTE_ORDER_MARK, this.#csv.header, ...this.#csv.rows]),
      ),
      button("JSON", "download", () =>
        download("tutti.json", "application/json", [JSON.stringify(results.rows.map(({ result }) => result))]),
      ),
      button("Clear", "reset", () => this.#clear()),
    );
    this.#welcome = html(
      "section",
      "dropzone",
      icon("upload"),
      html("h2", {}, "Drop music here"),
      html(
        "p",
        {},
        "MIDI files, recordings, coded tables, or whole folders. They go only to the computer that runs tutti, and are not kept.",
      ),
      html(
        "div",
        "tools",
        button("Choose files", undefined, () => picker.click(), "primary"),
        tunes.length > 0 && button("Try the examples", undefined, examples),
      ),
    );
    this.element = html("main", "files", picker, this.#notice, this.#working, this.#welcome, results.element);
    this.#clear();
  }

  /** @param {boolean} shown */
  setShown(shown) {
    this.element.hidden = !shown;
    if (!shown) this.#results.pause();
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
    await this.#add([{ name: file.name, file }]);
    const row = this.#results.rows.findLast(({ result }) => result.file === file.name);
    if (row) await this.#results.open(row);
  }

  #clear() {
    this.#clearings++;
    [this.#waiting, this.#csv.rows] = [[], []];
    this.#results.clear();
    [this.#welcome.hidden, this.#results.element.hidden] = [false, true];
  }

  /** Classifies a few files at a time, and lists them in their own order. @param {Upload[]} uploads */
  async #add(uploads, notice = "") {
    write(this.#notice, notice);
    this.#results.close();
    this.#waiting = this.#waiting.concat(uploads);
    if (!this.#working.hidden) return;
    [this.#working.hidden, this.#progress.value] = [false, 0];
    const running = [];
    for (let done = 1; this.#waiting.length + running.length > 0; done++) {
      for (const upload of this.#waiting.splice(0, UPLOADS_AT_ONCE - running.length)) {
        const clearings = this.#clearings;
        running.push(this.#classify(upload).then((answer) => ({ ...answer, clearings })));
      }
      const { rows, csv, clearings } = await running.splice(0, 1)[0];
      if (this.#clearings !== clearings) continue;
      this.#csv.rows.push(csv);
      this.#results.add(rows);
      [this.#welcome.hidden, this.#results.element.hidden] = [true, false];
      Object.assign(this.#progress, { max: done + this.#waiting.length + running.length, value: done });
    }
    this.#working.hidden = true;
    this.#results.refresh();
    if (this.#results.rows.length === 1) await this.#results.open(this.#results.rows[0]);
  }

  /** @param {Upload} upload @returns {Promise<{ rows: Row[], csv: string }>} */
  async #classify({ name, file }) {
    try {
      const answer = await classify(file, name);
      this.#csv.header = answer.csv_header;
      const isPiece = (/** @type {Result} */ result) => !result.id && !(result.error && result.summary.length === 0);
      return {
        rows: answer.results.map((result) =>
          isPiece(result) ? { result, open: () => getDrawing(file), recording: file } : { result },
        ),
        csv: answer.csv_rows,
      };
    } catch (error) {
      return { rows: [{ result: { file: name, warnings: [], summary: [], error: reasonOf(error) } }], csv: "" };
    }
  }
}
