// Finds the rows that a text asks for. Words that spell a value, such as "A minor", match that value and no other.
import { titleOf } from "tutti/draw/words.js";
import { nameOfResult, problemsOf, textOf } from "tutti/files/columns.js";

/** @typedef {(row: Row) => boolean} Test */
/** @typedef {{ column: Source, values: Map<string, string> }} Field A column, with each of its texts folded. */

/** Leaves out case and accents, and spells sharps and flats as they are typed. @param {string} text */
const fold = (text) =>
  text.normalize("NFD").replace(/\p{M}/gu, "").replaceAll("♯", "#").replaceAll("♭", "b").toLowerCase();

/**
 * Returns the tests that a row must all pass. Commas part clauses, and one that starts with "COLUMN:" looks only there.
 * @param {string} text @param {Row[]} rows @param {Source[]} columns
 * @returns {Test[]}
 */
export function testsFor(text, rows, columns) {
  const clauses = fold(text).split(",");
  return clauses.flatMap((clause) => {
    const [, title = "", rest] = /^([^:]*):(.*)$/.exec(clause) ?? [];
    const named = columns.filter((column) => [titleOf(column), column.id, column.key].map(fold).includes(title.trim()));
    const words = (named.length > 0 ? rest : clause).split(/\s+/).filter(Boolean);
    if (words.length === 0) return [];
    const searched = named.length > 0 ? named : columns.filter(({ kind }) => kind === "class" || kind === "text");
    const fields = searched.map((column) => fieldOf(rows, column));
    const values = fields.flatMap((field) => [...field.values.values()]);
    return phrasesOf(words, values).map((phrase) => {
      const whole = values.includes(phrase);
      const answers = inAnswers(fields, phrase, whole);
      return named.length > 0 ? answers : (row) => answers(row) || inName(row, phrase, whole);
    });
  });
}

/** Labels that no row has count as values too. @param {Row[]} rows @param {Source} column */
function fieldOf(rows, column) {
  const texts = new Set([...(column.names ?? column.labels ?? []), ...rows.map((row) => textOf(row, column))]);
  return { column, values: new Map([...texts].map((each) => [each, fold(each)])) };
}

/** Joins words for as long as they go on spelling a value. @param {string[]} words @param {string[]} values */
function phrasesOf([first, ...rest], values) {
  const phrases = [first];
  for (const word of rest) {
    const longer = `${phrases.at(-1)} ${word}`;
    if (values.some((value) => value.startsWith(longer))) phrases[phrases.length - 1] = longer;
    else phrases.push(word);
  }
  return phrases;
}

/**
 * A phrase that is not a whole value matches from the start of any word of an answer.
 * @param {Field[]} fields @param {string} phrase @param {boolean} whole @returns {Test}
 */
function inAnswers(fields, phrase, whole) {
  const matches = (value = "") => (whole ? value === phrase : ` ${value}`.includes(` ${phrase}`));
  return (row) => fields.some(({ column, values }) => matches(values.get(textOf(row, column))));
}

/**
 * A value must be whole words of the name. Another phrase may be any part of it, or of an error or a warning.
 * @param {Row} row @param {string} phrase @param {boolean} whole
 */
function inName({ result }, phrase, whole) {
  const name = fold(nameOfResult(result));
  if (whole) return ` ${name.replace(/[^\p{L}\p{N}#]+/gu, " ")} `.includes(` ${phrase} `);
  const kinds = [result.error ? "errors" : "", result.warnings.length > 0 ? "warnings" : ""];
  return (
    name.includes(phrase) ||
    kinds.some((kind) => kind.startsWith(phrase)) ||
    fold(problemsOf(result).join(" ")).includes(phrase)
  );
}
