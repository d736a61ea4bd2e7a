// Starts the report, whose data is in the page itself.
import { masthead } from "tutti/draw/controls.js";
import { html } from "tutti/draw/dom.js";
import { counted } from "tutti/draw/words.js";
import { addressOf } from "tutti/files/address.js";
import { Results } from "tutti/files/results.js";

/** Returns the text that an element holds as gzip in base64. @param {string} id */
function unpack(id) {
  const packed = atob(document.getElementById(id)?.textContent ?? "");
  const bytes = new Uint8Array(packed.length).map((_, i) => packed.charCodeAt(i));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).text();
}

/** @type {Info & { left_out: number, full: boolean }} */
const about = JSON.parse(await unpack("about"));
/** @type {Row[]} */
const rows = (await unpack("results"))
  .split("\n")
  .filter(Boolean)
  .map((line, i) => ({
    id: String(i + 1),
    result: JSON.parse(line),
    open: document.getElementById(`piece-${i}`) ? async () => JSON.parse(await unpack(`piece-${i}`)) : undefined,
  }));

const drawn = counted(rows.filter((row) => row.open).length, "piece");
const limits = [
  about.full && `To stay small, this report has timelines for only the first ${drawn}.`,
  about.left_out > 0 && `It had no room for ${counted(about.left_out, "more result")}.`,
].filter(Boolean);
const versions = [`tutti ${about.tutti}`, ...about.plugins.map(({ name, version }) => `${name} ${version}`)];
const results = new Results(about.plugins);
document.body.append(
  masthead(html("p", "subtitle", "Report")),
  html(
    "main",
    "files",
    limits.length > 0 && html("p", "notice", limits.join(" ")),
    results.element,
    html("footer", {}, versions.join(" · ")),
  ),
);
if (rows.length === 1) history.replaceState(null, "", addressOf(new URLSearchParams({ piece: rows[0].id })));
addEventListener("hashchange", () => results.follow());
results.follow();
results.show(rows);
