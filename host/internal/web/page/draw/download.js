// Hands the user a file.
import { html } from "tutti/draw/dom.js";

/** @param {string} name @param {string} type @param {BlobPart[]} parts */
export function download(name, type, parts) {
  const href = URL.createObjectURL(new Blob(parts, { type }));
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
