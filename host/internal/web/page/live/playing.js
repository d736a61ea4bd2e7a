// What has been played and answered in one live session.
import { Timeline } from "tutti/draw/timeline.js";

/** How far back the plots go, and so how much is kept. */
const MEMORY_SECONDS = 60;
const MOST_KEPT = 4000;
const LEAST_SPAN_SECONDS = 8;
const SILENCE_SECONDS = 10;

export class Playing {
  timeline = new Timeline();
  /** The microphone's loudness, from 0 to 1. @type {{ time: number, level: number }[]} */
  levels = [];
  /** The microphone's pitch, until the next entry. @type {{ time: number, pitch?: number, key?: number }[]} */
  sung = [];
  /** The notes whose keys are down, oldest first. @type {Note[]} */
  held = [];
  /** It is replaced when it changes, so that a drawing can tell. @type {Keys} */
  #keys = { held: [], sounding: false };
  #pedal = false;
  /** When the first note was struck or sound heard. */
  began = Infinity;
  /** When a key last moved or sound was last heard. */
  latest = -Infinity;
  /** The page's clock at the session's time 0. */
  #origin = performance.now() / 1000;
  #tidied = 0;

  /** The session's time. */
  get now() {
    return performance.now() / 1000 - this.#origin;
  }

  /** The time that the plots have reached. They stop in a long silence, so that the last answers stay in view. */
  get #end() {
    return this.#keys.held.length > 0 || this.began > this.now
      ? this.now
      : Math.min(this.now, this.latest + SILENCE_SECONDS);
  }

  /** Takes note of a time that the server has reached, and forgets the distant past. @param {number} time */
  reach(time) {
    if (time > this.now || (this.levels.length > 0 && time < this.now - 1))
      this.#origin = performance.now() / 1000 - time;
    if (time - this.#tidied < 1) return;
    this.#tidied = time;
    this.timeline.forget(Math.min(time, this.#end) - MEMORY_SECONDS, MOST_KEPT);
    this.levels = this.levels.filter((each) => each.time > time - MEMORY_SECONDS);
    this.sung = this.sung.filter((each) => each.time > time - MEMORY_SECONDS);
  }

  /** @param {number} time @param {number} pitch @param {number} velocity 0 releases the key */
  key(time, pitch, velocity) {
    [this.began, this.latest] = [Math.min(this.began, time), time];
    if (velocity > 0) {
      const note = { start: time, end: Infinity, pitch, velocity };
      this.timeline.notes.push(note);
      this.held.push(note);
    } else {
      const oldest = this.held.findIndex((note) => note.pitch === pitch);
      if (oldest >= 0) this.held.splice(oldest, 1)[0].end = time;
    }
    this.#followKeys();
  }

  /** @param {boolean} down */
  pedal(down) {
    this.#pedal = down;
    this.#followKeys();
  }

  #followKeys() {
    const held = this.held.map(({ pitch }) => pitch);
    this.#keys = { held, sounding: held.length > 0 || (this.#pedal && this.#keys.sounding) };
  }

  /** @param {Float32Array} samples */
  sound(samples) {
    const decibels = 10 * Math.log10(samples.reduce((sum, sample) => sum + sample * sample, 1e-9) / samples.length);
    [this.began, this.latest] = [Math.min(this.began, this.now), this.now];
    this.levels.push({ time: this.now, level: Math.max(0, 1 + decibels / 60) });
  }

  /** Returns the latest answers, with as much of the past as there is. @returns {Moment} */
  moment() {
    const end = this.#end;
    const from = Math.max(Math.min(this.began, end), end - MEMORY_SECONDS);
    const instant = this.timeline.instant(Infinity, [Math.min(from, end - LEAST_SPAN_SECONDS), end]);
    return { ...instant, isLive: true, keys: this.levels.length === 0 ? this.#keys : undefined };
  }
}
