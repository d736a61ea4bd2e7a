// Results for many inputs: an overview, the table, and one piece at a time. The address says which is shown.
import { cardsFor } from "tutti/draw/card.js";
import { button } from "tutti/draw/controls.js";
import { fill, html, write } from "tutti/draw/dom.js";
import { collection } from "tutti/draw/timeline.js";
import { counted, reasonOf, titleOf } from "tutti/draw/words.js";
import { addressOf, changed, currentQuery } from "tutti/files/address.js";
import { nameOfChoice, nameOfResult, problemsOf } from "tutti/files/columns.js";
import { PieceView } from "tutti/files/piece.js";
import { Table } from "tutti/files/table.js";

/** @import { Changes } from "tutti/files/address.js" */

/** The filter waits this long for the next key, in milliseconds. */
const TYPING_PAUSE = 200;
/** Below this width, the overview's cards would push the table several screens down. */
const ROOMY = "(width >= 46rem)";

export class Results {
  /** Where the page adds its own buttons. */
  tools = html("div", "tools");
  /** Whether the next piece was asked for as a chart, and so opens at it. */
  wantsChart = false;
  /** @type {Row[]} */
  #rows = [];
  #query = new URLSearchParams();
  #plugins;
  #perform;
  #table;
  #cards;
  #overview;
  #list;
  #title = html("h2");
  #choices = html("div", "tools");
  #missing = html("p", "notice");
  #typing = 0;
  /** @type {HTMLInputElement} */
  #filter = html("input", {
    type: "search",
    placeholder: "Filter by name or answer",
    "aria-label": "Filter by name or answer",
    input: () => {
      clearTimeout(this.#typing);
      this.#typing = setTimeout(() => this.#change({ q: this.#filter.value, page: "" }), TYPING_PAUSE);
    },
  });
  #detail = html("section", {
    class: "piece",
    hidden: true,
    keydown: (/** @type {KeyboardEvent} */ event) => event.key === "Escape" && this.close(),
  });
  #previous = button("Previous", "left", () => this.#step(-1), "bare");
  #next = button("Next", "right", () => this.#step(1), "bare");
  /** @type {{ row: Row, view?: PieceView } | undefined} */
  #opened;

  /**
   * @param {PluginInfo[]} plugins
   * @param {(drawing: Drawing) => void} [perform] plays a piece into the live view
   * @param {(row: Row) => void} [remove]
   */
  constructor(plugins, perform, remove) {
    this.#plugins = plugins;
    this.#perform = perform;
    this.#table = new Table(plugins, {
      change: (changes) => this.#change(changes),
      open: (row) => this.open(row),
      remove,
    });
    this.#cards = cardsFor(plugins);
    this.#overview = html(
      "details",
      { class: "overview", open: matchMedia(ROOMY).matches },
      html("summary", "caption", "Overview: how often each answer was given, and the mean and spread of each number"),
      html("div", "cards", ...this.#cards.map((card) => card.element)),
    );
    this.#list = html(
      "section",
      "stack",
      this.#missing,
      html("div", "heading", this.#title, this.#filter, this.tools),
      this.#choices,
      this.#overview,
      this.#table.element,
    );
    this.element = html("div", {}, this.#list, this.#detail);
  }

  /** The rows that pass the filters, in the table's order. */
  get shown() {
    return this.#table.rows;
  }

  /** @param {Row[]} rows */
  show(rows) {
    this.#rows = rows;
    this.#draw();
  }

  /** Shows what the browser's address asks for. */
  follow() {
    clearTimeout(this.#typing);
    this.#query = currentQuery();
    this.#filter.value = this.#query.get("q") ?? "";
    this.#draw();
  }

  /** @param {Row} row */
  open(row) {
    this.#change({ piece: row.id, page: this.#table.pageOf(row) }, "pushState");
  }

  /** Goes from a piece to the table. */
  close() {
    if (this.#query.has("piece")) this.#change({ piece: "" }, "pushState");
  }

  /** Goes to the first page of the whole table. */
  reset() {
    history.replaceState(null, "", addressOf(new URLSearchParams()));
    this.follow();
  }

  /** Call it when another view takes the address over. */
  leave() {
    clearTimeout(this.#typing);
    this.#opened?.view?.pause();
  }

  /** @param {Changes} changes @param {"pushState" | "replaceState"} way to enter the browser's history */
  #change(changes, way = "replaceState") {
    this.#query = changed(this.#query, changes);
    history[way](null, "", addressOf(this.#query));
    this.#draw();
  }

  #draw() {
    this.#table.draw(this.#rows, this.#query);
    const id = this.#query.get("piece");
    const row = this.#rows.find((each) => each.id === id);
    const before = this.#opened;
    write(this.#missing, id && !row ? "The piece at this address is not among these results." : "");
    [this.#list.hidden, this.#detail.hidden] = [Boolean(row), !row];
    if (!row) this.#drawOverview();
    [this.#previous.disabled, this.#next.disabled] = [-1, 1].map((by) => !row || !this.#beside(row, by));
    if (row === before?.row) return;
    before?.view?.close();
    fill(this.#detail);
    this.#opened = row && { row };
    if (this.#opened) void this.#drawPiece(this.#opened);
    else if (before) this.#table.focus(before.row.id);
  }

  #drawOverview() {
    const { rows, columns } = this.#table;
    const chosen = columns.filter(({ key }) => this.#query.has(key));
    const failed = rows.filter(({ result }) => result.error).length;
    const part = chosen.length > 0 || this.#query.has("q") ? `${rows.length.toLocaleString("en-GB")} of ` : "";
    const count = part + counted(this.#rows.length, "result");
    write(this.#title, failed ? `${count}, ${failed} with errors` : count);
    fill(this.#choices, ...chosen.map((column) => this.#choiceButton(column)));
    const answered = rows.map(({ result }) => result).filter(({ summary }) => summary.length > 0);
    this.#overview.hidden = answered.length < 2;
    const moment = collection(answered);
    for (const card of this.#cards) card.draw(moment);
  }

  /** Shows what was chosen in a column, which may be out of view, and undoes it. @param {Source} column */
  #choiceButton(column) {
    const label = `${titleOf(column)}: ${nameOfChoice(column, this.#query.get(column.key) ?? "")}`;
    return button(label, undefined, () => this.#change({ [column.key]: "", page: "" }), "choice");
  }

  /** @param {{ row: Row, view?: PieceView }} opened */
  async #drawPiece(opened) {
    const { row } = opened;
    const heading = this.#headingFor(row);
    const notices = problemsOf(row.result).map((text) => html("p", "notice", text));
    fill(this.#detail, heading, ...notices, html("p", "caption", "Listening…"));
    scrollTo(0, 0);
    heading.querySelector("h2")?.focus();
    const drawing = await row.open?.().catch((error) => void notices.push(html("p", "notice", reasonOf(error))));
    if (this.#opened !== opened) return;
    opened.view = new PieceView(this.#plugins, row, drawing, this.#perform);
    this.#detail.lastChild?.replaceWith(opened.view.element);
    heading.after(...notices);
    if (this.wantsChart) this.#detail.querySelector(".chart")?.scrollIntoView({ block: "nearest" });
    this.wantsChart = false;
  }

  /** @param {Row} row */
  #headingFor(row) {
    const title = html("h2", { tabindex: -1 }, nameOfResult(row.result));
    if (this.#rows.length === 1 && !this.#perform) return html("div", "heading", title);
    const back = button("All results", "left", () => this.close());
    return html("div", "heading", back, title, html("div", "tools", this.#previous, this.#next));
  }

  /** @param {Row} row @param {number} by @returns {Row | undefined} */
  #beside(row, by) {
    return this.shown[this.shown.indexOf(row) + by];
  }

  /** @param {number} by */
  #step(by) {
    const other = this.#opened && this.#beside(this.#opened.row, by);
    if (other) this.open(other);
  }
}
