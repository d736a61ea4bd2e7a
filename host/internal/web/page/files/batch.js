// Classifies files a few at a time. When it stops, the files that it had not finished remain in the library.
import { classify } from "tutti/api.js";
import { reasonOf } from "tutti/draw/words.js";
import { fingerprintOf } from "tutti/files/twins.js";

/** @import { Library } from "tutti/files/library.js" */

const UPLOADS_AT_ONCE = 4;

export class Batch {
  /** Why it last stopped short, as a sentence. */
  reason = "";
  /** @type {Set<Entry>} */
  #waiting = new Set();
  /** @type {Map<Entry, AbortController>} */
  #running = new Map();
  #library;
  #changed;

  /** @param {Library} library @param {() => void} changed */
  constructor(library, changed) {
    this.#library = library;
    this.#changed = changed;
  }

  /** How many files it has yet to finish. */
  get size() {
    return this.#waiting.size + this.#running.size;
  }

  /** Takes the entries that lack an answer, ahead of those that wait. @param {Entry[]} entries */
  run(entries) {
    const due = entries.filter((entry) => !this.#library.answerOf(entry) && !this.#running.has(entry));
    this.#waiting = new Set([...due.filter(({ file }) => file), ...this.#waiting]);
    this.reason = "";
    this.#advance();
  }

  /** @param {string} reason */
  stop(reason) {
    this.reason = reason;
    for (const upload of this.#running.values()) upload.abort();
    this.#running.clear();
    this.#waiting.clear();
    this.#changed();
  }

  #advance() {
    for (const entry of this.#waiting) {
      if (this.#running.size === UPLOADS_AT_ONCE) break;
      this.#waiting.delete(entry);
      void this.#classify(entry);
    }
    this.#changed();
  }

  /** @param {Entry} entry */
  async #classify(entry) {
    const upload = new AbortController();
    this.#running.set(entry, upload);
    const changes = await changesFor(entry, upload.signal).catch(sentenceFor);
    if (upload.signal.aborted) return;
    if (typeof changes === "string") return this.stop(changes);
    if (changes.answer && changes.answer.setup !== this.#library.setup)
      return this.stop("tutti now runs with other plugins or options: reload the page.");
    this.#library.update(entry, changes);
    this.#running.delete(entry);
    this.#advance();
  }
}

/**
 * Uploads an entry's file, or drops one that can no longer be read.
 * @param {Entry} entry @param {AbortSignal} signal @returns {Promise<Partial<Entry>>}
 */
async function changesFor({ name, file }, signal) {
  const fingerprint = await fingerprintOf(file);
  return file && fingerprint ? { fingerprint, answer: await classify(file, name, signal) } : { file: undefined };
}

/** Says why a call of the server failed. @param {unknown} error */
export const sentenceFor = (error) =>
  error instanceof TypeError ? "tutti does not answer." : `tutti says: ${reasonOf(error)}.`;
