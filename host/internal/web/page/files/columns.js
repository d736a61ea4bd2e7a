// The table's columns: what a cell says, how rows sort by it, and the values that can be chosen in it.
import { inOrder, showOf, sourcesOf } from "tutti/draw/outputs.js";
import { summaryOf } from "tutti/draw/timeline.js";
import { NOTHING, answerOf, brief } from "tutti/draw/words.js";

/** A column of numbers is cut into about this many ranges. */
const RANGES = 8;
const collator = new Intl.Collator("en-GB", { numeric: true });

/** @typedef {[rank: number, text: string, doubt: number]} SortKey */

/** @param {PluginInfo[]} plugins */
export const columnsOf = (plugins) =>
  inOrder(plugins)
    .flatMap(sourcesOf)
    .filter((source) => source.scope !== "timeline" && showOf(source) !== "detail");

/** @param {Result} result */
export const nameOfResult = ({ file, id }) => (id ? `${file}: ${id}` : file);

/** @param {Result} result */
export const problemsOf = ({ error, warnings }) => [...(error ? [error] : []), ...warnings];

/** @param {Row} row @param {Source} column */
export const textOf = ({ result }, column) => answerOf(column, summaryOf(result, column));

/**
 * Labels sort in the order in which their output lists them, and the surest answer first. Empty cells have no key.
 * @param {Row} row @param {Source} column @returns {SortKey | undefined}
 */
function sortKey({ result }, column) {
  const answer = summaryOf(result, column);
  if (!answer || answer.abstain) return undefined;
  if (answer.label === undefined) return [answer.value ?? answer.x ?? 0, "", 0];
  const rank = column.labels?.indexOf(answer.label) ?? 0;
  return [rank, answerOf(column, answer), -(answer.probabilities?.[answer.label] ?? 0)];
}

/**
 * Sorts by a column, or by name without one. Empty cells come last in both directions.
 * @param {Row[]} rows @param {Source | undefined} column @param {number} sign
 */
export function sorted(rows, column, sign) {
  /** @type {{ row: Row, key: SortKey | undefined }[]} */
  const keyed = rows.map((row) => ({ row, key: column ? sortKey(row, column) : [0, nameOfResult(row.result), 0] }));
  keyed.sort(({ key: a }, { key: b }) =>
    a && b ? sign * (a[0] - b[0] || collator.compare(a[1], b[1]) || a[2] - b[2]) : Number(!a) - Number(!b),
  );
  return keyed.map(({ row }) => row);
}

/** @param {Row} row @param {Source} column */
function numberOf({ result }, column) {
  const answer = summaryOf(result, column);
  return answer && !answer.abstain ? (answer.value ?? 0) : NaN;
}

/**
 * Returns what can be chosen in a column, in its order: its answers, or for numbers the ranges LOW..HIGH that hold any.
 * @param {Row[]} rows @param {Source} column
 */
export function choicesOf(rows, column) {
  if (column.kind === "point" || column.kind === "vector") return [];
  if (column.kind !== "number") {
    const examples = new Map(rows.map((row) => [textOf(row, column), row]));
    return sorted([...examples.values()], column, 1).map((row) => textOf(row, column));
  }
  const values = Float64Array.from(rows, (row) => numberOf(row, column)).sort(); // NaN comes last
  const known = values.filter(Number.isFinite);
  const least = (known[known.length - 1] - known[0] || 1) / RANGES;
  const power = 10 ** Math.floor(Math.log10(least));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
  const rounded = (/** @type {number} */ value) => Number(value.toPrecision(12));
  const starts = new Set(known.map((value) => Math.floor(rounded(value / step))));
  const ranges = [...starts].map((start) => `${rounded(start * step)}..${rounded((start + 1) * step)}`);
  return known.length < rows.length ? [...ranges, NOTHING] : ranges;
}

/** @param {string} choice */
const rangeOf = (choice) => choice.split("..").map(Number);

/** Returns a choice as people read it. @param {Source} column @param {string} choice */
export function nameOfChoice(column, choice) {
  if (choice === NOTHING) return "No answer";
  return column.kind === "number" ? rangeOf(choice).map(brief).join(" to ") : choice;
}

/** Returns a test for the rows that have what was chosen in a column. @param {Source} column @param {string} choice */
export function having(column, choice) {
  const [low, high] = rangeOf(choice);
  return column.kind !== "number" || choice === NOTHING
    ? (/** @type {Row} */ row) => textOf(row, column) === choice
    : (/** @type {Row} */ row) => numberOf(row, column) >= low && numberOf(row, column) < high;
}
