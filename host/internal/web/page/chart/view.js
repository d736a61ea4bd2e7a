// A piece's chart, as some plugin wrote it: to follow, change, print and download.
import { getChart } from "tutti/api.js";
import { Bars } from "tutti/chart/bars.js";
import { button, relabel } from "tutti/draw/controls.js";
import { fill, html, set, svg, write } from "tutti/draw/dom.js";
import { download } from "tutti/draw/download.js";
import { drawDiagram } from "tutti/draw/fretboard.js";
import { reasonOf } from "tutti/draw/words.js";

/** @import { Sequencer } from "tutti/sound/sequencer.js" */

export class ChartView {
  #downloads = html("div", "tools");
  #sheet = html("div", "chart-sheet");
  #notice = html("p", { class: "notice", role: "alert" });
  /** @type {Bars | undefined} */
  #bars;
  /** @type {number | undefined} */
  #time;
  /** The options that the chart on show was written with. @type {Record<string, string>} */
  #shown = {};
  /** Counts the requests, so that only the last is answered. */
  #requests = 0;
  #seek;

  /**
   * @param {Chart} chart
   * @param {File | undefined} file of the piece; without it the chart cannot be changed
   * @param {HTMLAudioElement | Sequencer} player
   * @param {(time: number) => void} seek
   */
  constructor(chart, file, player, seek) {
    this.#seek = seek;
    if (chart.abstain) {
      this.element = html("p", "caption", `There is no chart: ${chart.abstain}.`);
      return;
    }
    const play = button("Play along", "play", () => (player.paused ? this.#play(player) : player.pause()), "primary");
    player.addEventListener("play", () => relabel(play, "Pause", "pause"));
    player.addEventListener("pause", () => relabel(play, "Play along", "play"));
    const print = button("Print", undefined, () => this.#print());
    this.element = html(
      "section",
      { class: "card chart", "aria-label": "Chart" },
      html("div", "tools", html("h2", {}, "Chart"), play, file && this.#form(chart, file), print, this.#downloads),
      this.#notice,
      this.#sheet,
    );
    this.#draw(chart);
  }

  /** @param {Chart} chart @param {File} file */
  #form({ options = [] }, file) {
    /** @type {HTMLSelectElement[]} */
    const selects = options.flatMap(({ name, help, choices, default: usual }) => {
      const items = choices?.map((choice) => html("option", { selected: choice === usual }, choice));
      return items ? html("select", { name, title: help, change: () => this.#change(file, selects) }, ...items) : [];
    });
    this.#shown = valuesOf(selects);
    return html("div", "tools", ...selects.map((select) => html("label", {}, select.name, select)));
  }

  /** @param {File} file @param {HTMLSelectElement[]} selects */
  async #change(file, selects) {
    const [request, options] = [++this.#requests, valuesOf(selects)];
    set(this.#sheet, { "aria-busy": "true" });
    const chart = await getChart(file, options).catch((error) => ({ title: "", abstain: reasonOf(error) }));
    if (request !== this.#requests) return;
    set(this.#sheet, { "aria-busy": false });
    write(this.#notice, chart.abstain ? `The chart is unchanged: ${chart.abstain}` : "");
    if (chart.abstain) {
      for (const select of selects) select.value = this.#shown[select.name];
    } else {
      this.#shown = options;
      this.#draw(chart);
    }
  }

  /** @param {Chart} chart */
  #draw({ title, facts = [], remarks = [], tuning = [], diagrams = [], sections = [], files = [] }) {
    const scrolled = this.#bars?.element.scrollTop ?? 0;
    this.#bars = new Bars(sections, this.#seek);
    const figures = diagrams.map(({ chord, frets }) => {
      const diagram = svg("svg", { class: "fretboard", role: "img" });
      drawDiagram(diagram, tuning, frets, `${chord}: ${frets.join(" ")}`);
      return html("figure", {}, html("figcaption", {}, chord), diagram);
    });
    fill(
      this.#sheet,
      html(
        "header",
        {},
        html("h3", "chart-title", title),
        html("p", "chart-facts", facts.join(" · ")),
        html("p", "caption", remarks.join(" ")),
        html("div", "chart-diagrams", ...figures),
      ),
      this.#bars.element,
    );
    const save = (/** @type {ChartFile} */ { extension, data }) =>
      download(title + extension, "application/octet-stream", [Uint8Array.from(atob(data), (c) => c.charCodeAt(0))]);
    fill(this.#downloads, ...files.map((file) => button(file.form, "download", () => save(file))));
    this.#bars.element.scrollTop = scrolled;
    this.point(this.#time);
  }

  /** On a phone, the bars start below the screen. @param {HTMLAudioElement | Sequencer} player */
  #play(player) {
    this.#bars?.element.scrollIntoView({ block: "nearest" });
    return player.play();
  }

  #print() {
    this.element.classList.add("printing");
    addEventListener("afterprint", () => this.element.classList.remove("printing"), { once: true });
    print();
  }

  /** Marks the playhead's place, or none. @param {number | undefined} time */
  point(time) {
    this.#time = time;
    this.#bars?.point(time);
  }
}

/** @param {HTMLSelectElement[]} selects */
const valuesOf = (selects) => Object.fromEntries(selects.map(({ name, value }) => [name, value]));
