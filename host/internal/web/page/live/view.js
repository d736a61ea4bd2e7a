// The view for playing: wires an input to a session, and the session to the stage and the cards.
import { getDrawing, getTune } from "tutti/api.js";
import { cardsFor } from "tutti/draw/card.js";
import { button, relabel } from "tutti/draw/controls.js";
import { fill, html, onNextFrame, set, write } from "tutti/draw/dom.js";
import { hinted, isCrowded } from "tutti/draw/outputs.js";
import { reasonOf } from "tutti/draw/words.js";
import { Sequencer } from "tutti/sound/sequencer.js";
import { synth } from "tutti/sound/synth.js";
import { Connection, Sender } from "tutti/live/connection.js";
import { SCREEN, listInputs } from "tutti/live/inputs.js";
import { OptionControls } from "tutti/live/options.js";
import { Stage } from "tutti/live/stage.js";

/** @import { Card } from "tutti/draw/card.js" */
/** @import { Input } from "tutti/live/inputs.js" */

/** A card's latency is rewritten this seldom, in milliseconds, so that it can be read. */
const STATUS_INTERVAL = 500;
const PORTS_INTERVAL = 2000;

export class LiveView {
  #connection = new Connection(
    (message) => this.#receive(message),
    () => this.#lose(),
  );
  #sender = new Sender((bytes) => this.#medium === "midi" && this.#connection.send(bytes));
  #audible = true;
  #plugins;
  #cards;
  #stage;
  /** @type {Map<Card, OptionControls>} */
  #options = new Map();
  /** The cards to draw on the next frame. @type {Set<Card>} */
  #stale = new Set();
  /** @type {Map<Card, number>} */
  #statusAt = new Map();
  #notice = html("p", { class: "notice", role: "alert" });
  #lost = false;

  /** @type {Input[]} */
  #inputs = [SCREEN];
  #input = SCREEN;
  #stopInput = new AbortController();
  /** @type {Record<string, string>} */
  #query = {};
  /** @type {Sequencer | undefined} */
  #tune;
  /** @type {HTMLSelectElement} */
  #picker = html("select", {
    "aria-label": "Input",
    change: () => this.#choose(this.#inputs[this.#picker.selectedIndex]),
  });
  #soundButton = button("Sound", "sound", () => this.#setAudible(!this.#audible), "bare");
  #tuneButton;

  /** @param {Info} info */
  constructor({ plugins, tunes = [] }) {
    this.#plugins = plugins;
    this.#cards = cardsFor(plugins);
    for (const card of this.#cards) {
      const controls = new OptionControls(card.plugin, (option, value) => this.#set(card, option, value));
      this.#options.set(card, controls);
      card.element.append(controls.element);
    }
    let turn = 0;
    this.#tuneButton = button("Play a tune", "play", () =>
      this.#tune ? this.#tune.pause() : this.#playTune(tunes[turn++ % tunes.length]),
    );
    this.#tuneButton.hidden = tunes.length === 0;
    const reset = button("Reset", "reset", () => this.#restart(), "bare");
    this.tools = html("div", "tools", this.#picker, this.#tuneButton, this.#soundButton, reset);
    this.#stage = new Stage(
      plugins,
      this.#sender,
      welcome(tunes, (name) => this.#playTune(name)),
    );

    // The cards of the plugins that keep the beat and mark the keys stand on either side of the piano.
    const [left, right] = ["pulse", "pitches"].map((show) =>
      this.#cards.find(({ plugin }) => plugin === hinted(plugins, show)?.plugin && !isCrowded(plugin)),
    );
    const others = this.#cards.filter((card) => card !== left && card !== right).map((card) => card.element);
    this.element = html(
      "main",
      "live",
      this.#notice,
      html("div", "desk", ...others, html("div", "piano", left?.element, this.#stage.element, right?.element)),
    );
    this.#restart();
    void this.#listInputs();
    setInterval(() => document.hidden || this.element.hidden || this.#lost || this.#listInputs(), PORTS_INTERVAL);
  }

  get #medium() {
    return this.#query.medium ?? "midi";
  }

  /** @param {boolean} shown */
  setShown(shown) {
    this.element.hidden = this.tools.hidden = !shown;
    if (shown) this.#stage.refresh();
    else this.#tune?.pause();
  }

  /** Plays a piece into a new session, as if on the keyboard. @param {Drawing} drawing */
  async perform(drawing) {
    if (this.#medium === "midi") this.#restart();
    else await this.#choose(SCREEN);
    this.#setAudible(true);
    this.#tune = new Sequencer(drawing, this.#sender);
    this.#tune.addEventListener("pause", () => {
      this.#tune = undefined;
      relabel(this.#tuneButton, "Play a tune", "play");
    });
    relabel(this.#tuneButton, "Stop", "stop");
    this.#tune.play();
  }

  /** @param {string} name */
  #playTune(name) {
    getTune(name)
      .then(getDrawing)
      .then(
        (drawing) => this.perform(drawing),
        (error) => write(this.#notice, reasonOf(error)),
      );
  }

  /** Refreshes the choice of inputs, and takes up a keyboard that has just been plugged in. */
  async #listInputs() {
    const found = await listInputs(this.#plugins).catch(() => undefined); // the connection tells of a lost server
    const names = (/** @type {Input[]} */ inputs) => inputs.map(({ name }) => name).join("\n");
    if (!found || names(found.inputs) === names(this.#inputs)) return;
    const isNew = !this.#inputs.some(({ name }) => name === found.keyboard?.name);
    this.#inputs = found.inputs;
    fill(
      this.#picker,
      ...found.inputs.map(({ name }) => html("option", { selected: name === this.#input.name }, name)),
    );
    if (found.keyboard && isNew && this.#input === SCREEN) await this.#choose(found.keyboard);
  }

  /** @param {Input} input */
  async #choose(input) {
    this.#stopInput.abort();
    const { signal } = (this.#stopInput = new AbortController());
    this.#input = input;
    this.#picker.selectedIndex = this.#inputs.findIndex(({ name }) => name === input.name);
    try {
      const query = await input.start((data) => this.#hear(data), signal);
      if (signal.aborted) return;
      this.#query = query;
      this.#setAudible(input.audible ?? false);
      this.#restart();
    } catch (error) {
      if (!signal.aborted) await this.#fail(reasonOf(error));
    }
  }

  /** Says why an input cannot be used, and falls back on the screen. @param {string} reason */
  async #fail(reason) {
    const failed = this.#input;
    if (failed !== SCREEN) await this.#choose(SCREEN);
    write(this.#notice, `${failed.name}: ${reason}`);
  }

  /** @param {Uint8Array<ArrayBuffer> | Float32Array<ArrayBuffer>} data */
  #hear(data) {
    const isSound = data instanceof Float32Array;
    if (isSound !== (this.#medium === "audio")) return;
    this.#connection.send(data);
    if (!isSound) return;
    this.#stage.playing.sound(data);
    this.#stage.refresh();
  }

  /** @param {boolean} audible */
  #setAudible(audible) {
    this.#audible = audible;
    if (!audible) synth.silence();
    relabel(this.#soundButton, "Sound", audible ? "sound" : "silent");
    set(this.#soundButton, { "aria-pressed": String(audible) });
  }

  #restart() {
    this.#tune?.pause();
    write(this.#notice, "");
    this.#clear();
    this.#connection.open(this.#query);
  }

  #clear() {
    synth.silence();
    this.#stage.clear();
    for (const card of this.#cards) {
      const deaf = !card.plugin.media.includes(this.#medium);
      card.element.classList.toggle("deaf", deaf);
      setStatus(card, deaf ? "off" : "waiting", deaf ? `does not hear ${this.#medium}` : "connecting");
      this.#stale.add(card);
    }
    this.#drawCards();
  }

  #lose() {
    this.#lost = true;
    this.#clear();
    write(this.#notice, "The connection to tutti is lost. Trying again…");
  }

  /** @param {LiveMessage} message */
  #receive(message) {
    const { type, time = 0 } = message;
    if (type === "keys" || (type === "update" && !message.error)) this.#stage.playing.reach(time);
    if (type === "keys") this.#press(message);
    else if (type === "pitch") this.#sing(message);
    else if (type === "update") this.#update(message);
    else if (type === "port")
      write(this.#notice, message.connected ? "" : `${message.port} is unplugged. Waiting for it…`);
    else if (type === "notice") write(this.#notice, message.notice ?? "");
    else if (type === "error") void this.#fail(message.error ?? "");
    else this.#ready();
  }

  /** @param {Card} card @param {string} option @param {string} value */
  #set({ plugin }, option, value) {
    write(this.#notice, "");
    this.#connection.send(JSON.stringify({ type: "set", plugin: plugin.name, option, value }));
  }

  /** A new session starts from the server's options, so it is told of the player's. */
  #restoreOptions() {
    for (const [card, { changed }] of this.#options) {
      if (!card.plugin.media.includes(this.#medium)) continue;
      for (const [option, value] of Object.entries(changed)) this.#set(card, option, value);
    }
  }

  #ready() {
    this.#restoreOptions();
    if (this.#lost) write(this.#notice, "");
    this.#lost = false;
    this.#stage.clear();
    for (const card of this.#cards) if (card.plugin.media.includes(this.#medium)) setStatus(card, "well", "ready");
  }

  /** @param {LiveMessage} message */
  #press({ time = 0, keys = [], pedal }) {
    if (pedal !== undefined) synth.pedal(pedal);
    for (const [pitch, velocity] of keys) {
      if (this.#audible) synth.key(pitch, velocity);
      this.#stage.keyboard.include(pitch);
      this.#stage.playing.key(time, pitch, velocity);
    }
    this.#stage.refresh();
  }

  /** @param {LiveMessage} message */
  #sing({ time = 0, pitch, key }) {
    if (key) this.#stage.keyboard.include(key);
    this.#stage.playing.sung.push({ time, pitch, key });
    this.#stage.refresh();
  }

  /** @param {LiveMessage} message */
  #update({ plugin, predictions = [], latency = 0, warnings, error, options, hints }) {
    const card = this.#cards.find((each) => each.plugin.name === plugin);
    if (!card) return;
    if (warnings) write(this.#notice, warnings.join("; "));
    if (options) this.#options.get(card)?.show(options);
    if (hints) card.rehint(hints);
    if (error) {
      setStatus(card, "failed", "restarting", error);
    } else if (
      card.status.dataset.health === "failed" ||
      (predictions.length > 0 && performance.now() > (this.#statusAt.get(card) ?? 0))
    ) {
      setStatus(card, "well", `${(1000 * latency).toFixed(1)} ms`, "From the input to this plugin’s answer");
      this.#statusAt.set(card, performance.now() + STATUS_INTERVAL);
    }
    if (predictions.length === 0 && !hints) return;
    const { playing, onNote } = this.#stage;
    for (const prediction of predictions) playing.timeline.add(prediction);
    if (onNote && onNote.plugin.name === plugin)
      playing.timeline.markNotes(
        onNote,
        predictions.filter((each) => each.output === onNote.id),
      );
    this.#stale.add(card);
    this.#drawCards();
    this.#stage.refresh();
  }

  #drawCards = onNextFrame(() => {
    const moment = this.#stage.playing.moment();
    for (const card of this.#stale) card.draw(moment);
    this.#stale.clear();
  });
}

/**
 * @param {Card} card
 * @param {"waiting" | "well" | "failed" | "off"} health
 * @param {string} text
 * @param {string} [title]
 */
function setStatus({ status }, health, text, title) {
  set(status, { "data-health": health, title });
  write(status, text);
}

/** @param {string[]} tunes @param {(name: string) => void} play */
function welcome(tunes, play) {
  const kbd = (/** @type {string} */ key) => html("kbd", {}, key);
  const titled = (/** @type {string} */ name) =>
    name[0].toUpperCase() +
    name
      .slice(1)
      .replace(/\.mid$/, "")
      .replaceAll("-", " ");
  return html(
    "div",
    "welcome",
    html("h2", {}, "Play something"),
    html(
      "p",
      {},
      "Use a MIDI keyboard, the keys below, or type: ",
      kbd("A"),
      " to ",
      kbd("L"),
      " play, ",
      kbd("Z"),
      " ",
      kbd("X"),
      " change octave, ",
      kbd("Shift"),
      " is the pedal.",
    ),
    html("div", "tools", ...tunes.map((name) => button(titled(name), "play", () => play(name)))),
  );
}
