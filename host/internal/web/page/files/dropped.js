// Finds the files in what was dropped.

/** @typedef {{ name: string, file: File }} Upload */

/** What is looked for in folders. Tables count only when dropped themselves, since folders of music hold manifests. */
const MUSIC = /\.(midi?|kar|rmi|smf|wave?|flac|mp[23]|og[ga]|opus|m4a|aac|aif[fc]?|au|caf|wma|wv|ape|mka|w64|rf64)$/i;

/** @param {DataTransfer} transfer @returns {Promise<Upload[]>} */
export async function droppedFiles(transfer) {
  // The transfer can be read only during the drop.
  const items = [...transfer.items].map((item) => ({ entry: item.webkitGetAsEntry(), file: item.getAsFile() }));
  const found = items.map(({ entry, file }) => (entry?.isDirectory ? search(entry) : file ? [{ name: file.name, file }] : []));
  return (await Promise.all(found)).flat();
}

/** @param {FileSystemEntry} entry @returns {Promise<Upload[]>} */
async function search(entry) {
  if (entry.name.startsWith(".") || (entry.isFile && !MUSIC.test(entry.name))) return [];
  if (entry.isFile) {
    const file = await new Promise((resolve, reject) => /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject));
    return [{ name: entry.fullPath.slice(1), file }];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  /** @type {FileSystemEntry[]} */
  const entries = [];
  for (let before = -1; entries.length > before;) {
    before = entries.length;
    entries.push(...(await new Promise((resolve, reject) => reader.readEntries(resolve, reject))));
  }
  return (await Promise.all(entries.sort((a, b) => a.name.localeCompare(b.name)).map(search))).flat();
}
