// A chart's sections and bars, with the cell that is playing.
import { html, set, styled } from "tutti/draw/dom.js";
import { clock } from "tutti/draw/words.js";

/** A bar whose chords have more letters than this gets smaller ones. */
const ROOMY_LETTERS = 14;

export class Bars {
  /** @type {{ cell: ChartCell, element: HTMLElement }[]} */
  #cells = [];
  /** @type {HTMLElement | undefined} */
  #playing;
  #seek;

  /** @param {ChartSection[]} sections @param {(time: number) => void} seek */
  constructor(sections, seek) {
    this.#seek = seek;
    this.element = html(
      "div",
      { class: "chart-sections", tabindex: 0, role: "group", "aria-label": "Bars" },
      ...sections.map(({ name, bars }) =>
        html(
          "section",
          {},
          name && html("h3", {}, name),
          html("div", "chart-bars", ...bars.map((bar) => this.#bar(bar))),
        ),
      ),
    );
  }

  /** @param {ChartBar} bar */
  #bar({ number, metre, cells }) {
    const crowded = cells.map(({ chord }) => chord).join(" ").length > ROOMY_LETTERS;
    return html(
      "div",
      { class: "chart-bar", "data-number": number, "data-crowded": crowded },
      metre && html("b", "chart-metre", metre),
      ...cells.map((cell) => this.#cell(cell)),
    );
  }

  /** @param {ChartCell} cell */
  #cell(cell) {
    const { time, beats = 0, chord, words } = cell;
    const strokes = beats > 0 ? Array.from({ length: beats }, () => html("i", {}, "/")) : [clock(time)];
    const element = html(
      "div",
      { class: "chart-cell", click: () => this.#seek(time) },
      html("b", "chart-chord", chord),
      html("span", { class: "chart-strokes", "aria-hidden": beats > 0 && "true" }, ...strokes),
      words && html("span", "chart-words", words),
    );
    this.#cells.push({ cell, element });
    return styled(element, { beats: beats || 1 });
  }

  /** Marks the cell at a time, or none, and keeps it in view. @param {number | undefined} time */
  point(time) {
    // A player may round the time that it was sent to.
    const at = time === undefined ? undefined : this.#cells.findLast(({ cell }) => cell.time <= time + 0.002);
    const playing = at && Number(time) < at.cell.end ? at.element : undefined;
    if (playing === this.#playing) return;
    if (this.#playing) set(this.#playing, { "aria-current": false });
    this.#playing = playing;
    if (!playing) return;
    set(playing, { "aria-current": "true" });
    const [box, { top, bottom, height }] = [this.element.getBoundingClientRect(), playing.getBoundingClientRect()];
    // The next line stays in view too.
    if (top < box.top || bottom + height > box.bottom) this.element.scrollBy(0, top - box.top - box.height / 5);
  }
}
