// Keeps results, and copies of their files, in the browser's IndexedDB. What is past a limit lasts until a reload.

export const DAYS_KEPT = 7;
const MOST_RESULT_BYTES = 64 << 20;
const MOST_FILE_BYTES = 256 << 20;
const IDS_A_MILLISECOND = 1000;

let lastId = 0;

/** Ids grow with time, so they give the entries' order and their age. */
export const newId = () => (lastId = Math.max(lastId + 1, Date.now() * IDS_A_MILLISECOND));

/** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
const resultOf = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

async function openDatabase() {
  const request = indexedDB.open("tutti", 1);
  request.onupgradeneeded = () => {
    for (const table of ["entries", "files"]) request.result.createObjectStore(table, { keyPath: "id" });
  };
  return resultOf(request);
}

/** Counts the bytes that are kept for each entry, up to a limit. */
class Budget {
  /** @type {Map<number, number>} */
  #sizes = new Map();
  #left;

  /** @param {number} bytes */
  constructor(bytes) {
    this.#left = bytes;
  }

  /** Reports whether there was room. @param {number} id @param {number} bytes */
  claim(id, bytes) {
    this.release(id);
    if (bytes > this.#left) return false;
    this.#sizes.set(id, bytes);
    this.#left -= bytes;
    return true;
  }

  /** @param {number} id */
  release(id) {
    this.#left += this.#sizes.get(id) ?? 0;
    this.#sizes.delete(id);
  }
}

export class Store {
  #database = openDatabase();
  #results = new Budget(MOST_RESULT_BYTES);
  #files = new Budget(MOST_FILE_BYTES);
  #warn;

  /** @param {(warning: string) => void} warn is told when results will not outlast a reload */
  constructor(warn) {
    this.#warn = warn;
  }

  /** Returns the entries in their order, once the old ones are deleted. @returns {Promise<Entry[]>} */
  async load() {
    const old = IDBKeyRange.upperBound((Date.now() - DAYS_KEPT * 86_400_000) * IDS_A_MILLISECOND);
    const read = async (/** @type {string} */ name) => {
      const table = (await this.#database).transaction(name, "readwrite").objectStore(name);
      table.delete(old);
      return resultOf(table.getAll());
    };
    const [records, copies] = await Promise.all(["entries", "files"].map(read)).catch(() => [[], []]); // saving warns
    const files = new Map(copies.map(({ id, file }) => [id, file]));
    for (const { id, file } of copies) this.#files.claim(id, file.size);
    for (const { id, answer } of records) this.#results.claim(id, answer?.length ?? 0);
    return records.map((record) => ({
      ...record,
      answer: record.answer && JSON.parse(record.answer),
      file: files.get(record.id),
    }));
  }

  /** Keeps entries, but for their files. @param {Entry[]} entries */
  save(entries) {
    const records = entries.map((entry) => {
      const answer = entry.answer && JSON.stringify(entry.answer);
      const fits = this.#results.claim(entry.id, answer?.length ?? 0);
      if (!fits) this.#warn("There are too many results to keep them all over a reload: download them.");
      return { ...entry, file: undefined, answer: fits ? answer : undefined };
    });
    this.#write("entries", (table) => records.forEach((record) => table.put(record))).catch(() =>
      this.#warn("This browser does not let the results be kept, so a reload will lose them."),
    );
  }

  /** @param {Entry[]} entries */
  saveFiles(entries) {
    for (const { id, file } of entries) {
      const fits = file && this.#files.claim(id, file.size);
      // Each has its own transaction, which fails if the file is gone. The page asks for it when it is needed.
      if (fits) this.#write("files", (table) => table.put({ id, file })).catch(() => {});
    }
  }

  /** @param {Entry[]} entries */
  delete(entries) {
    for (const budget of [this.#results, this.#files]) entries.forEach(({ id }) => budget.release(id));
    this.#erase((table) => entries.forEach(({ id }) => table.delete(id)));
  }

  /** Deletes what other tabs have kept, too. */
  clear() {
    [this.#results, this.#files] = [new Budget(MOST_RESULT_BYTES), new Budget(MOST_FILE_BYTES)];
    this.#erase((table) => table.clear());
  }

  /** @param {(table: IDBObjectStore) => void} change */
  #erase(change) {
    // It fails only where nothing could be kept.
    for (const name of ["entries", "files"]) this.#write(name, change).catch(() => {});
  }

  /** Changes keep their order. @param {string} name @param {(table: IDBObjectStore) => void} change */
  async #write(name, change) {
    const transaction = (await this.#database).transaction(name, "readwrite", { durability: "relaxed" });
    change(transaction.objectStore(name));
    transaction.commit();
    await new Promise((resolve, reject) => Object.assign(transaction, { oncomplete: resolve, onabort: reject }));
  }
}
