// A piece from left to right: its notes, and a lane for each output.
import { accented } from "tutti/draw/card.js";
import { html, styled } from "tutti/draw/dom.js";
import { isBlack } from "tutti/draw/keys.js";
import { clamp, hinted, inOrder, showOf, sourcesOf } from "tutti/draw/outputs.js";
import { across, plotLine, plotStack } from "tutti/draw/plots.js";
import { barLines } from "tutti/draw/pulse.js";
import { Surface } from "tutti/draw/surface.js";
import { clock, pitchName, titleOf } from "tutti/draw/words.js";
import { legibleSeconds, plotBlocks } from "tutti/files/blocks.js";

/** @import { Timeline } from "tutti/draw/timeline.js" */

const TICK_SECONDS = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 1800, 3600, 14400];
const TICK_GAP = 70;
const BAR_NUMBER_GAP = 34;
const BAR_LINE_GAP = 8;
const LABEL_HEIGHT = 13;
const OPENING_SECONDS = 45;
const LEAST_OPENING_SECONDS = 6;
const LEAST_SECONDS = 4;

export class Lanes {
  /** The seconds in view. @type {[number, number]} */
  #span;
  #duration;
  /** @type {Surface[]} */
  #surfaces = [];
  #playhead = html("div", "playhead");

  /**
   * @param {PluginInfo[]} plugins
   * @param {Timeline} timeline
   * @param {number} duration
   * @param {(time: number) => void} seek
   */
  constructor(plugins, timeline, duration, seek) {
    this.#duration = duration;
    this.#span = [0, Math.min(duration, OPENING_SECONDS)];
    const lane = (
      /** @type {string} */ title,
      /** @type {string} */ kind,
      /** @type {(surface: Surface) => void} */ paint,
    ) => {
      const surface = new Surface(`${title || "Time"} along the piece`, paint);
      this.#surfaces.push(surface);
      return html("div", `lane ${kind}`, html("h3", {}, title), surface.element);
    };
    const sources = inOrder(plugins)
      .flatMap(sourcesOf)
      .filter((source) => hasLane(source) && timeline.track(source).some(({ abstain }) => !abstain));
    const leader = sources.find((source) => showOf(source) === "headline" && source.kind !== "number");
    const lanes = sources.map((source) => {
      const plot = source.kind === "number" ? plotLine : showOf(source) === "history" ? plotStack : plotBlocks;
      const kind = plot !== plotBlocks ? "curve" : source === leader ? "blocks leading" : "blocks";
      const element = lane(titleOf(source), kind, (on) =>
        plot(on, source, timeline.between(source, ...this.#span), this.#span),
      );
      return accented(element, plugins, source.plugin);
    });
    const pulse = hinted(plugins, "pulse");
    const bars = barLines(timeline, pulse, 0, duration);
    if (timeline.notes.length)
      lanes.splice(
        sources[0] && showOf(sources[0]) === "headline" ? 1 : 0,
        0,
        lane("Notes", "notes", (on) => paintNotes(on, timeline.notes, bars, this.#span)),
      );
    /** @type {HTMLElement} */
    const field = html(
      "div",
      {
        class: "field",
        click: (/** @type {MouseEvent} */ event) =>
          seek(this.#span[0] + (event.offsetX / field.clientWidth) * (this.#span[1] - this.#span[0])),
      },
      this.#playhead,
    );
    this.element = html(
      "div",
      "lanes",
      lane("", "ruler", (on) => paintRuler(on, this.#span)),
      bars.length > 0 && lane("Bars", "ruler bar-numbers", (on) => paintBars(on, bars, this.#span)),
      ...lanes,
      field,
    );
    // How much of the piece opens depends on the width, which is known only once the lanes are laid out.
    const opening = new ResizeObserver(([{ contentRect }]) => {
      if (!leader || contentRect.width === 0) return;
      opening.disconnect();
      const legible = legibleSeconds(contentRect.width, leader, timeline.track(leader), duration);
      this.#look(0, Math.min(duration, clamp(legible, LEAST_OPENING_SECONDS, OPENING_SECONDS)));
    });
    opening.observe(field);
  }

  /** Moves the playhead, and turns the page when it leaves the view. @param {number} time */
  point(time) {
    const [from, to] = this.#span;
    if (time < from || time > to) this.#look(time - (to - from) / 20, to - from);
    styled(this.#playhead, { at: (time - this.#span[0]) / (to - from || 1) });
  }

  /** @param {number} factor @param {number} time to keep in view */
  zoom(factor, time) {
    const length = Math.min(this.#duration, Math.max(LEAST_SECONDS, (this.#span[1] - this.#span[0]) / factor));
    this.#look(time - length / 2, length);
    this.point(time);
  }

  /** @param {number} from @param {number} length */
  #look(from, length) {
    const start = clamp(from, 0, this.#duration - length);
    this.#span = [start, start + length];
    for (const surface of this.#surfaces) surface.draw();
  }
}

/** @param {Source} source */
const hasLane = (source) =>
  !["point", "vector"].includes(source.kind) && !["detail", "pitches", "fretboard", "pulse"].includes(showOf(source));

/** @param {Surface} surface @param {[number, number]} span */
function paintRuler(surface, span) {
  const x = across(surface, span);
  const step = TICK_SECONDS.find((seconds) => x(seconds) - x(0) >= TICK_GAP) ?? span[1] - span[0];
  for (let time = Math.ceil(span[0] / step) * step; time < span[1]; time += step) {
    paintTick(surface, x(time), clock(time));
  }
}

/** Leaves out a label that the edge would cut. @param {Surface} surface @param {number} left @param {string} label */
function paintTick(surface, left, label) {
  const { pen, width, height } = surface;
  surface.box(surface.colour("soft"), left, 3, 1, height - 6);
  if (left + 5 + pen.measureText(label).width <= width) pen.fillText(label, left + 5, height / 2);
}

/**
 * Returns the bars in view, with their numbers: all of them, or every second, fourth and so on if they are too close.
 * @param {Surface} surface @param {number[]} bars @param {[number, number]} span @param {number} leastGap in pixels
 */
function barsInView(surface, bars, span, leastGap) {
  const x = across(surface, span);
  const all = bars.map((time, i) => ({ left: x(time), i })).filter(({ left }) => left >= 0 && left < surface.width);
  const gap = all.length > 1 ? (all[all.length - 1].left - all[0].left) / (all.length - 1) : leastGap;
  const stride = 2 ** Math.max(0, Math.ceil(Math.log2(leastGap / gap)));
  return all.filter(({ i }) => i % stride === 0).map(({ left, i }) => ({ left, number: i + 1 }));
}

/** @param {Surface} surface @param {number[]} bars @param {[number, number]} span */
function paintBars(surface, bars, span) {
  for (const { left, number } of barsInView(surface, bars, span, BAR_NUMBER_GAP))
    paintTick(surface, left, String(number));
}

/** @param {Surface} surface @param {Note[]} notes @param {number[]} bars @param {[number, number]} span */
function paintNotes(surface, notes, bars, span) {
  const { pen, width, height } = surface;
  const x = across(surface, span);
  const lowest = notes.reduce((low, { pitch }) => Math.min(low, pitch), 60) - 2;
  const highest = notes.reduce((high, { pitch }) => Math.max(high, pitch), 72) + 2;
  const row = height / (highest - lowest + 1);
  for (let pitch = lowest; pitch <= highest; pitch++) {
    if (isBlack(pitch)) surface.box(surface.colour("well"), 0, (highest - pitch) * row, width, row);
  }
  for (const { left } of barsInView(surface, bars, span, BAR_LINE_GAP))
    surface.box(surface.colour("line"), left, 0, 1, height);
  for (const { start, end, pitch, heat } of notes) {
    if (end >= span[0] && start <= span[1])
      surface.box(
        surface.heat(heat),
        x(start),
        (highest - pitch) * row,
        Math.max(1.5, x(end) - x(start) - 1),
        Math.max(2, row),
        2,
      );
  }
  pen.textAlign = "right";
  const stride = 12 * Math.ceil(LABEL_HEIGHT / (12 * row));
  for (let pitch = 12 * Math.ceil((lowest + 1) / 12); pitch < highest; pitch += stride) {
    const [name, middle] = [pitchName(pitch), (highest - pitch + 0.5) * row];
    if (middle < LABEL_HEIGHT / 2 || middle > height - LABEL_HEIGHT / 2) continue;
    const room = pen.measureText(name).width + 4;
    surface.box(surface.colour("card"), width - room, middle - LABEL_HEIGHT / 2, room, LABEL_HEIGHT, 3);
    pen.fillStyle = surface.colour("soft");
    pen.fillText(name, width - 2, middle + 1);
  }
}
