// The keyboard, and the piano roll that rises from it.
import { fill, html, onNextFrame, printable } from "tutti/draw/dom.js";
import { hinted, keyOf } from "tutti/draw/outputs.js";
import { barLines } from "tutti/draw/pulse.js";
import { Surface } from "tutti/draw/surface.js";
import { changesOf, timeOf } from "tutti/draw/timeline.js";
import { answerOf, ranked, titleOf } from "tutti/draw/words.js";
import { Keyboard } from "tutti/live/keyboard.js";
import { Playing } from "tutti/live/playing.js";

/** @import { Instrument } from "tutti/sound/sequencer.js" */

const PIXELS_PER_SECOND = 56;
const LABEL_GAP = 18;
/** A step of more semitones than this breaks the trace of the sung pitch. */
const LONGEST_SLIDE = 5;

export class Stage {
  playing = new Playing();
  /** Asks for a frame; the roll then keeps moving while there is anything on it. */
  refresh = onNextFrame(() => this.#draw());
  #roll = new Surface("Piano roll", (surface) => this.#paint(surface));
  /** @type {Map<number, number>} */
  #forecast = new Map();
  #welcome;
  #legend = html("p", "key-to-colours");
  /** The outputs that are drawn on the keys and the roll. @type {Record<string, Source | undefined>} */
  #sources = {};

  /**
   * @param {Instrument} instrument
   * @param {HTMLElement} welcome what to show until the first note
   * @param {HTMLElement} tools
   */
  constructor(instrument, welcome, tools) {
    this.#welcome = welcome;
    this.keyboard = new Keyboard(instrument, this.refresh);
    this.element = html(
      "section",
      { class: "card stage", "aria-label": "Piano" },
      html("header", {}, tools, this.#legend),
      html("div", "roll", this.#roll.element, welcome),
      this.keyboard.element,
    );
  }

  /** Chooses the outputs to draw. @param {PluginInfo[]} plugins */
  follow(plugins) {
    const shows = ["pitches", "headline", "pulse", "note"];
    const { note, pitches } = (this.#sources = Object.fromEntries(shows.map((show) => [show, hinted(plugins, show)])));
    fill(
      this.#legend,
      note && html("span", "heat", titleOf(note)),
      pitches && html("span", "forecast", titleOf(pitches)),
    );
  }

  /** Takes a plugin's new answers. @param {Prediction[]} predictions */
  add(predictions) {
    const [{ timeline }, { note }] = [this.playing, this.#sources];
    for (const prediction of predictions) timeline.add(prediction);
    const marks = predictions.filter(({ plugin, output }) => keyOf(plugin, output) === note?.key);
    if (note && marks.length > 0) timeline.markNotes(note, marks);
    this.refresh();
  }

  /** Starts afresh. */
  clear() {
    this.playing = new Playing();
    this.keyboard.fit();
  }

  #draw() {
    const { playing } = this;
    const guesses = this.#sources.pitches && playing.moment().now(this.#sources.pitches);
    this.#forecast = new Map(ranked(guesses).map(([label, probability]) => [Number(label), probability]));
    const held = new Set(playing.held.map(({ pitch }) => pitch));
    const sung = playing.sung.at(-1)?.key;
    if (sung) held.add(sung);
    this.keyboard.draw(held, this.#forecast);
    this.#welcome.hidden = playing.began < Infinity;
    this.#roll.draw();
    const moving =
      playing.held.length > 0 ||
      (playing.now - playing.latest) * PIXELS_PER_SECOND < this.#roll.height + PIXELS_PER_SECOND;
    if (moving && this.#roll.width > 0) this.refresh();
  }

  /** @param {Surface} surface */
  #paint(surface) {
    const { width, height, pen } = surface;
    const { now, timeline, levels } = this.playing;
    const y = (/** @type {number} */ time) => height - Math.max(0, now - time) * PIXELS_PER_SECOND;
    for (const [pitch, key] of this.keyboard.keys) {
      if (pitch % 12 === 0 && key.left > 0) surface.box(surface.colour("line"), key.left * width, 0, 1, height);
    }
    for (const time of barLines(timeline, this.#sources.pulse, now - height / PIXELS_PER_SECOND, now))
      surface.box(surface.colour("line"), 0, y(time), width, 1);
    this.#paintForecast(surface);
    for (const { start, end, pitch, velocity, heat } of timeline.notes) {
      const key = this.keyboard.keys.get(pitch);
      if (!key || y(end) < 0) continue;
      const [top, inset] = [Math.max(-8, y(start)), key.width * width * (key.black ? 0.04 : 0.2)];
      pen.globalAlpha = heat === undefined ? 0.45 + velocity / 230 : 1;
      surface.box(
        surface.heat(heat),
        key.left * width + inset,
        top - 3,
        key.width * width - 2 * inset,
        Math.max(5, y(end) - top - 1),
        4,
      );
    }
    pen.globalAlpha = 0.4;
    for (const { time, level } of levels) {
      if (y(time) > 0)
        surface.box(
          surface.colour("cool"),
          (width * (1 - level * level)) / 2,
          y(time) - 2,
          Math.max(2, width * level * level),
          2,
        );
    }
    this.#paintPitch(surface, y);
    pen.globalAlpha = 1;
    this.#paintHeadlines(surface, y);
  }

  /**
   * Traces the sung pitch above the keys.
   * @param {Surface} surface
   * @param {(time: number) => number} y
   */
  #paintPitch(surface, y) {
    const { pen, width } = surface;
    const middle = (/** @type {number} */ pitch) => {
      const key = this.keyboard.keys.get(pitch);
      return key ? (key.left + key.width / 2) * width : NaN;
    };
    pen.save();
    pen.beginPath();
    let before = 0;
    for (const { time, pitch = 0 } of this.playing.sung) {
      const below = Math.floor(pitch);
      const x = middle(below) + (pitch - below) * (middle(below + 1) - middle(below));
      if (Math.abs(pitch - before) < LONGEST_SLIDE) pen.lineTo(x, y(time));
      else pen.moveTo(x, y(time));
      before = pitch;
    }
    Object.assign(pen, { strokeStyle: surface.colour("soft"), globalAlpha: 1, lineWidth: 3, lineJoin: "round" });
    pen.stroke();
    pen.restore();
  }

  /** Lights the way above each likely key. @param {Surface} surface */
  #paintForecast({ width, height, pen }) {
    for (const [pitch, probability] of this.#forecast) {
      const key = this.keyboard.keys.get(pitch);
      if (!key || probability < 0.02) continue;
      const top = height * (1 - 0.9 * Math.sqrt(probability));
      const glow = pen.createLinearGradient(0, top, 0, height);
      glow.addColorStop(0, this.#roll.resolve("rgb(from var(--forecast) r g b / 0)"));
      glow.addColorStop(1, this.#roll.colour("forecast"));
      Object.assign(pen, { fillStyle: glow, globalAlpha: 0.45 }).fillRect(
        key.left * width,
        top,
        key.width * width,
        height - top,
      );
    }
    pen.globalAlpha = 1;
  }

  /**
   * Writes each new headline beside the notes that led to it.
   * @param {Surface} surface
   * @param {(time: number) => number} y
   */
  #paintHeadlines(surface, y) {
    const source = this.#sources.headline;
    if (!source) return;
    const recent = this.playing.timeline.between(
      source,
      this.playing.now - surface.height / PIXELS_PER_SECOND,
      Infinity,
    );
    for (const answer of changesOf(source, recent, LABEL_GAP / PIXELS_PER_SECOND)) {
      // The roll stops soon after the last key, so what silence brings is not written.
      if (answer.abstain || timeOf(answer) > this.playing.latest + 0.5) continue;
      const top = y(timeOf(answer));
      surface.box(surface.colour("line"), 0, top - 3, surface.width, 1);
      if (top < 0 || top + LABEL_GAP > surface.height + 3) continue; // it would be cut off
      const name = printable(answerOf(source, answer));
      surface.box(surface.colour("card"), 8, top, surface.pen.measureText(name).width + 8, 15, 4);
      surface.pen.fillStyle = surface.colour("soft");
      surface.pen.fillText(name, 12, top + 8);
    }
  }
}
