// The files that were added, in their order, with their results.
import { sentenceFor } from "tutti/files/batch.js";
import { Store, newId } from "tutti/files/store.js";
import { fingerprintOf, twinsAmong } from "tutti/files/twins.js";

/** @import { Upload } from "tutti/files/dropped.js" */
/** @typedef {() => void} Undo */
/** @typedef {(file: File) => Promise<Drawing>} Draw */

/** A line of CSV, whose quoted cells may hold line breaks. */
const CSV_LINE = /[^"\n]*(?:"[^"]*"[^"\n]*)*\n/g;

export class Library {
  /** @type {Entry[]} */
  entries = [];
  /** Each answer's rows, removed ones too. @type {WeakMap<Answer, Row[]>} */
  #rows = new WeakMap();
  #store;
  #draw;

  /** @param {string | undefined} setup of the server @param {Draw} draw @param {(warning: string) => void} warn */
  constructor(setup, draw, warn) {
    this.setup = setup;
    this.#draw = draw;
    this.#store = new Store(warn);
  }

  async load() {
    this.entries = await this.#store.load();
  }

  /** Answers from other plugins or options do not count. @param {Entry} entry */
  answerOf({ answer }) {
    return answer?.setup === this.setup ? answer : undefined;
  }

  /** The entries that are still to be classified. */
  get remaining() {
    return this.entries.filter((entry) => !this.answerOf(entry));
  }

  get rows() {
    return this.entries.flatMap((entry) => this.rowsOf(entry));
  }

  /** @param {Entry} entry */
  rowsOf(entry) {
    const answer = this.answerOf(entry);
    if (!answer) return [];
    const rows = this.#rows.get(answer) ?? rowsFor(entry, answer, this.#draw);
    this.#rows.set(answer, rows);
    return rows.filter((_, i) => !entry.removed.includes(i));
  }

  /** Returns rows as `tutti classify` writes them. @param {Row[]} rows */
  csvOf(rows) {
    const header = this.entries.map((entry) => this.answerOf(entry)?.csv_header).find(Boolean);
    return [header ?? "", ...rows.map(({ csv = "" }) => csv)];
  }

  /**
   * Returns an entry for each upload. One that was there before gets its file and its removed rows back, and another
   * try if it failed.
   * @param {Upload[]} uploads
   */
  async add(uploads) {
    const twinOf = twinsAmong(this.entries);
    /** @type {Entry[]} */
    const entries = [];
    for (const upload of uploads) {
      const { name, file } = upload;
      entries.push((await twinOf(upload)) ?? { id: newId(), name, size: file.size, removed: [] });
    }
    const missing = entries.filter(({ file }) => !file);
    entries.forEach((entry, i) => {
      const failed = entry.answer?.results.some(({ error }) => error);
      if (entry.answer && !entry.file) this.#rows.delete(entry.answer);
      Object.assign(entry, { file: uploads[i].file, removed: [], answer: failed ? undefined : entry.answer });
    });
    this.#insert(entries, missing);
    return entries;
  }

  /** @param {Entry[]} entries @param {Entry[]} uncopied those whose files the store lacks */
  #insert(entries, uncopied) {
    this.entries = [...new Set([...this.entries, ...entries])].sort((a, b) => a.id - b.id);
    this.#store.save(entries);
    this.#store.saveFiles(uncopied);
  }

  /** @param {Entry} entry @param {Partial<Entry>} changes */
  update(entry, changes) {
    this.#store.save([Object.assign(entry, changes)]);
  }

  /** @param {Entry[]} entries @returns {Undo} */
  forget(entries) {
    const gone = new Set(entries);
    this.entries = this.entries.filter((entry) => !gone.has(entry));
    if (this.entries.length === 0) this.#store.clear();
    else this.#store.delete(entries);
    return () => this.#insert(entries, entries);
  }

  /** @param {Row} row @returns {Undo} */
  remove(row) {
    const [entry] = this.entries.filter((each) => this.rowsOf(each).includes(row));
    if (this.rowsOf(entry).length === 1) return this.forget([entry]);
    const { removed, answer } = entry;
    this.update(entry, { removed: [...removed, answer?.results.indexOf(row.result) ?? -1] });
    return () => this.update(entry, { removed });
  }
}

/** @param {Entry} entry @param {Answer} answer @param {Draw} draw @returns {Row[]} */
function rowsFor(entry, { results, csv_rows }, draw) {
  const lines = csv_rows.match(CSV_LINE) ?? [];
  return results.map((result, i) => {
    const row = { id: entry.id.toString(36) + (i > 0 ? `-${i}` : ""), result, csv: lines[i] };
    const isPiece = !result.id && !(result.error && result.summary.length === 0);
    return !isPiece
      ? row
      : {
          ...row,
          open: () => drawingOf(entry, draw),
          get recording() {
            return entry.file;
          },
        };
  });
}

/** @param {Entry} entry @param {Draw} draw */
async function drawingOf({ file, fingerprint }, draw) {
  if (!file) throw new Error("The browser has kept no copy of this file. Add it again to see and play it.");
  if (fingerprint !== (await fingerprintOf(file)))
    throw new Error("The file has been moved or changed. Add it again to see and play it.");
  return draw(file).catch((error) => {
    throw new Error(`The piece cannot be drawn. ${sentenceFor(error)}`);
  });
}
