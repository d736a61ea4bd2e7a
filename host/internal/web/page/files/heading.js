// A column's heading: its title, which sorts by it, over the choice of its values.
import { helpFor } from "tutti/draw/controls.js";
import { fill, html, set } from "tutti/draw/dom.js";
import { summaryOf } from "tutti/draw/timeline.js";
import { titleOf } from "tutti/draw/words.js";
import { choicesOf, nameOfChoice } from "tutti/files/columns.js";

/** @import { Changes } from "tutti/files/address.js" */

/** What the address calls the first column. */
const NAME = "name";

export class Heading {
  owner = html("small");
  #select;
  /** @type {string[]} */
  #choices = [];
  #listed = "";

  /** @param {Source | undefined} column @param {(changes: Changes) => void} change */
  constructor(column, change) {
    this.column = column;
    const key = (this.key = column?.key ?? NAME);
    const title = column ? titleOf(column) : "Name";
    const sort = () => change({ sort: this.element.ariaSort === "ascending" ? `-${key}` : key, page: "" });
    const sorter = html("button", { type: "button", class: "sort", title: column?.key, click: sort }, title);
    /** @type {HTMLSelectElement} */
    const select = html("select", {
      "aria-label": `Filter by ${title}`,
      name: key,
      change: () => change({ [key]: this.#choices[select.selectedIndex], page: "" }),
    });
    this.#select = select;
    /** @type {HTMLTableCellElement} */
    this.element = html(
      "th",
      { scope: "col" },
      this.owner,
      html("div", "title", sorter, ...(column ? helpFor(column) : [])),
      select,
    );
  }

  /** @param {Row[]} rows before filtering, so that a choice can always be changed @param {URLSearchParams} query */
  draw(rows, query) {
    const { column, key } = this;
    const [sort, chosen] = [query.get("sort"), query.get(key) ?? ""];
    set(this.element, { "aria-sort": sort === key ? "ascending" : sort === `-${key}` && "descending" });
    this.element.hidden = column !== undefined && !rows.some(({ result }) => summaryOf(result, column));
    this.#choices = [...new Set(["", ...(column ? choicesOf(rows, column) : []), chosen])];
    set(this.#select, { disabled: this.#choices.length < 2, class: chosen && "chosen" });
    if (!column || this.#listed === `${this.#choices}\n${chosen}`) return; // redrawing would close an open list
    this.#listed = `${this.#choices}\n${chosen}`;
    const option = (/** @type {string} */ choice) =>
      html("option", { selected: choice === chosen }, choice ? nameOfChoice(column, choice) : "All");
    fill(this.#select, ...this.#choices.map(option));
  }
}
