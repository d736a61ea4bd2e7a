// Recognises a file that was added before: by its name, which may have come with or without folders, and its content.

/** @import { Upload } from "tutti/files/dropped.js" */

/** Past this, a file is known by its start and by when it was changed. */
const MOST_BYTES_READ = 16 << 20;

/** Returns a file's FNV-1a hash, or nothing if it cannot be read. @param {File | undefined} file */
export async function fingerprintOf(file) {
  const start = await file
    ?.slice(0, MOST_BYTES_READ)
    .arrayBuffer()
    .catch(() => undefined);
  if (!file || !start) return undefined;
  const bytes = new Uint8Array(start);
  let hash = 0x811c9dc5;
  for (let i = 0; i < bytes.length; i++) hash = Math.imul(hash ^ bytes[i], 0x01000193);
  return `${hash} ${file.size > bytes.length ? file.lastModified : ""}`;
}

/** @param {string} name @param {number} size */
const keyOf = (name, size) => `${size} ${name.split("/").pop()}`;

/** Returns a function that finds the entry for an upload, if it has one. @param {Entry[]} entries */
export function twinsAmong(entries) {
  const alike = Map.groupBy(entries, ({ name, size }) => keyOf(name, size));
  return async (/** @type {Upload} */ { name, file }) => {
    for (const entry of alike.get(keyOf(name, file.size)) ?? []) {
      if (!`/${name}`.endsWith(`/${entry.name}`) && !entry.name.endsWith(`/${name}`)) continue;
      // An entry that was never read, and cannot be, has nothing to lose.
      const known = entry.fingerprint ?? (await fingerprintOf(entry.file));
      if (!known || known === (await fingerprintOf(file))) return entry;
    }
  };
}
