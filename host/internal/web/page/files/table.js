// A table of results, a page at a time. Its filters, its order and its page are those of the address.
import { accented } from "tutti/draw/card.js";
import { button } from "tutti/draw/controls.js";
import { fill, html, write } from "tutti/draw/dom.js";
import { summaryOf } from "tutti/draw/timeline.js";
import { answerOf, percentOf } from "tutti/draw/words.js";
import { columnsOf, having, nameOfResult, problemsOf, sorted } from "tutti/files/columns.js";
import { Heading } from "tutti/files/heading.js";
import { testsFor } from "tutti/files/search.js";

/** @import { Changes } from "tutti/files/address.js" */
/** @typedef {{ change(changes: Changes): void, open(row: Row): void, remove?: (row: Row) => void }} Actions */

const PAGE_ROWS = 50;

export class Table {
  /** The rows that pass the filters, in the order shown. @type {Row[]} */
  rows = [];
  #page = 0;
  /** This page's lines outlast a redraw, so that a click under way and the focus do. @type {Map<Row, Element>} */
  #lines = new Map();
  /** @type {Source[]} */
  #drawnColumns = [];
  #body = html("tbody");
  #position = html("span");
  #back = button("Previous page", "left", () => this.#turn(-1), "bare");
  #on = button("Next page", "right", () => this.#turn(1), "bare");
  #pager = html("div", "pager", this.#position, this.#back, this.#on);
  #scroller;
  #headings;
  #actions;

  /** @param {PluginInfo[]} plugins @param {Actions} actions */
  constructor(plugins, actions) {
    this.#actions = actions;
    this.columns = columnsOf(plugins);
    this.#headings = [undefined, ...this.columns].map((column) => new Heading(column, actions.change));
    for (const { column, element } of this.#headings) if (column) accented(element, plugins, column.plugin);
    const head = html("thead", {}, html("tr", {}, ...this.#headings.map(({ element }) => element)));
    this.#scroller = html("div", "scroller", html("table", {}, head, this.#body));
    this.element = html("div", "card listing", this.#scroller, this.#pager);
  }

  /** @param {Row[]} all @param {URLSearchParams} query */
  draw(all, query) {
    const tests = [
      ...this.columns.flatMap((column) => (query.get(column.key) ? having(column, query.get(column.key) ?? "") : [])),
      ...testsFor(query.get("q") ?? "", all, this.columns),
    ];
    const rows = all.filter((row) => tests.every((passes) => passes(row)));
    const sort = query.get("sort") ?? "";
    const leader = this.#headings.find(({ key }) => key === sort.replace(/^-/, ""));
    this.rows = leader ? sorted(rows, leader.column, sort.startsWith("-") ? -1 : 1) : rows;

    for (const heading of this.#headings) heading.draw(all, query);
    const shown = this.#headings.filter(({ element }) => !element.hidden);
    shown.forEach(({ column, owner }, i) =>
      write(owner, column && column.plugin !== shown[i - 1].column?.plugin ? column.plugin.name : ""),
    );
    const columns = shown.flatMap(({ column }) => column ?? []);
    this.#drawPage(parseInt(query.get("page") ?? "") || 1, columns);
  }

  /** Returns the page that a row is on, as the address has it. @param {Row} row */
  pageOf(row) {
    const place = this.rows.indexOf(row);
    return place < PAGE_ROWS ? "" : String(Math.floor(place / PAGE_ROWS) + 1);
  }

  /** @param {string} id of a row */
  focus(id) {
    const [, line] = [...this.#lines].find(([row]) => row.id === id) ?? [];
    line?.querySelector("button")?.focus();
  }

  /** @param {number} pages */
  #turn(pages) {
    this.#actions.change({ page: this.#page + pages > 1 ? String(this.#page + pages) : "" });
    this.#scroller.scrollTop = 0;
  }

  /** @param {number} page from 1 @param {Source[]} columns */
  #drawPage(page, columns) {
    const last = Math.ceil(this.rows.length / PAGE_ROWS);
    this.#page = Math.max(1, Math.min(last, page));
    const first = (this.#page - 1) * PAGE_ROWS;
    const visible = this.rows.slice(first, first + PAGE_ROWS);
    const kept = isSame(columns, this.#drawnColumns) ? this.#lines : new Map();
    this.#lines = new Map(visible.map((row) => [row, kept.get(row) ?? this.#line(row, columns)]));
    this.#drawnColumns = columns;
    const lines = [...this.#lines.values()];
    if (!isSame(lines, [...this.#body.rows])) fill(this.#body, ...lines);
    const [from, to, count] = [first + 1, first + visible.length, this.rows.length].map((n) =>
      n.toLocaleString("en-GB"),
    );
    write(this.#position, last > 0 ? `${from}–${to} of ${count}` : "No result passes the filters.");
    [this.#back.disabled, this.#on.disabled, this.#pager.hidden] = [this.#page === 1, this.#page >= last, last === 1];
  }

  /** @param {Row} row @param {Source[]} columns */
  #line(row, columns) {
    const { result } = row;
    const [, folder, name] = /^(.*[/\\])?(.*)$/s.exec(result.file) ?? [];
    const problems = problemsOf(result).join("; ");
    const place = result.id ? result.file : folder;
    const heading = html(
      "th",
      { scope: "row" },
      html("button", { type: "button", class: "open" }, result.id ?? name),
      this.#actions.remove && this.#removeButton(row),
      place && html("small", {}, place),
      problems && html("small", result.error ? "error" : "warning", problems),
    );
    const cells = columns.map((column) => {
      const answer = summaryOf(result, column);
      const figure = html("span", "percent", percentOf(answer));
      return html("td", { title: answer?.abstain }, html("span", {}, answerOf(column, answer), " ", figure));
    });
    return html("tr", { click: () => this.#actions.open(row) }, heading, ...cells);
  }

  /** The button hands the focus on to a neighbour. @param {Row} row */
  #removeButton(row) {
    const click = (/** @type {Event} */ event) => {
      event.stopPropagation();
      const place = this.rows.indexOf(row);
      const neighbour = this.rows[place + 1] ?? this.rows[place - 1];
      this.#actions.remove?.(row);
      this.focus(neighbour?.id);
    };
    const label = `Remove ${nameOfResult(row.result)}`;
    return html("button", { type: "button", class: "remove", title: "Remove", "aria-label": label, click }, "×");
  }
}

/** @param {unknown[]} a @param {unknown[]} b */
const isSame = (a, b) => a.length === b.length && a.every((item, i) => item === b[i]);
