// The view for playing: wires an input to a session, and the session to the stage and the cards.
import { getDrawing, getTune } from "tutti/api.js";
import { button, relabel } from "tutti/draw/controls.js";
import { fill, html, set, write } from "tutti/draw/dom.js";
import { reasonOf } from "tutti/draw/words.js";
import { Sequencer } from "tutti/sound/sequencer.js";
import { synth } from "tutti/sound/synth.js";
import { Connection, Sender } from "tutti/live/connection.js";
import { Desk } from "tutti/live/desk.js";
import { SCREEN, listInputs } from "tutti/live/inputs.js";
import { Stage } from "tutti/live/stage.js";
import { TakeControls } from "tutti/live/take.js";
import { welcome } from "tutti/live/welcome.js";

/** @import { Input } from "tutti/live/inputs.js" */

const PORTS_INTERVAL = 2000;

export class LiveView {
  #connection = new Connection({
    message: (message) => this.#receive(message),
    trouble: (trouble) => this.#showTrouble(trouble),
    closed: () => this.#clear(),
    found: (info) => this.#adopt(info),
  });
  #sender = new Sender((bytes) => this.#medium === "midi" && this.#connection.send(bytes));
  #session = "";
  #info;
  #files;
  #stage;
  #desk;
  #take;
  #notice = html("p", { class: "notice", role: "alert" });
  /** What the notice says once the connection is back. */
  #news = "";
  /** Whether the player has turned the sound on or off. Until then it follows the input. @type {boolean | undefined} */
  #wantsSound;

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
  #soundButton = button("Sound", "sound", () => this.#toggleSound(), "bare");
  #tuneButton;

  /** @param {Info} info @param {{ open: (take: File) => unknown, adopt: (info: Info) => void }} files */
  constructor(info, files) {
    this.#files = files;
    const { tunes = [] } = (this.#info = info);
    let turn = 0;
    this.#tuneButton = button("Play a tune", "play", () =>
      this.#tune ? this.#tune.pause() : this.#playTune(tunes[turn++ % tunes.length]),
    );
    this.#tuneButton.hidden = tunes.length === 0;
    const reset = button("Reset", "reset", () => this.#restart(), "bare");
    this.tools = html("div", "tools", this.#picker, this.#tuneButton, this.#soundButton, reset);
    this.#take = new TakeControls(files.open, (text) => this.#say(text));
    this.#stage = new Stage(
      this.#sender,
      welcome(tunes, (name) => this.#playTune(name)),
      this.#take.element,
    );
    this.#desk = this.#newDesk();
    this.element = html("main", "live", this.#notice, this.#desk.element);
    this.#showSound();
    this.#restart();
    void this.#listInputs();
    const isIdle = () => document.hidden || this.element.hidden || this.#connection.trouble;
    setInterval(() => isIdle() || this.#listInputs(), PORTS_INTERVAL);
  }

  #newDesk() {
    return new Desk(this.#info.plugins, this.#stage, (change) => {
      this.#say("");
      this.#set(change);
    });
  }

  /** @param {Change} change */
  #set(change) {
    this.#connection.send(JSON.stringify({ type: "set", ...change }));
  }

  /** The values that the player has given to options, by the options' names. */
  get choices() {
    return new Map(this.#desk.changes.map(({ option, value }) => [option, value]));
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
    this.#tune = new Sequencer(drawing, this.#sender);
    this.#tune.addEventListener("pause", () => {
      this.#tune = undefined;
      relabel(this.#tuneButton, "Play a tune", "play");
      this.#showSound();
    });
    relabel(this.#tuneButton, "Stop", "stop");
    this.#showSound();
    this.#tune.play();
  }

  /** @param {string} name */
  #playTune(name) {
    getTune(name)
      .then(getDrawing)
      .then(
        (drawing) => this.perform(drawing),
        (error) => this.#say(reasonOf(error)),
      );
  }

  /** Refreshes the choice of inputs, and takes up a keyboard that has just been plugged in. */
  async #listInputs() {
    const found = await listInputs(this.#info.plugins).catch(() => undefined); // the connection tells of a lost server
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
      this.#showSound();
      this.#restart();
    } catch (error) {
      if (!signal.aborted) await this.#fail(reasonOf(error));
    }
  }

  /** Says why an input cannot be used, and falls back on the screen. @param {string} reason */
  async #fail(reason) {
    const failed = this.#input;
    if (failed !== SCREEN) await this.#choose(SCREEN);
    this.#say(`${failed.name}: ${reason}`);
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

  get #audible() {
    return this.#wantsSound ?? Boolean(this.#input.audible || this.#tune);
  }

  #toggleSound() {
    this.#wantsSound = !this.#audible;
    this.#showSound();
  }

  #showSound() {
    if (!this.#audible) synth.silence();
    relabel(this.#soundButton, "Sound", this.#audible ? "sound" : "silent");
    set(this.#soundButton, { "aria-pressed": String(this.#audible) });
  }

  /** Shows a notice, unless trouble with the connection outranks it. @param {string} text */
  #say(text) {
    write(this.#notice, this.#connection.trouble || text);
  }

  #restart() {
    this.#tune?.pause();
    this.#say("");
    this.#clear();
    this.#connection.open(this.#query);
  }

  #clear() {
    synth.silence();
    this.#desk.clear(this.#medium);
    if (this.#connection.trouble) this.#showTrouble(this.#connection.trouble);
  }

  /** @param {string} trouble */
  #showTrouble(trouble) {
    this.#say(this.#news);
    if (trouble) {
      this.#desk.showHealth("failed", "no answer");
    } else {
      this.#desk.showHealth("well", "ready");
      this.#news = "";
    }
  }

  /** Lays the cards out afresh if the server has come back with other plugins or options. @param {Info} info */
  #adopt(info) {
    if (JSON.stringify(info) === JSON.stringify(this.#info)) return;
    this.#news =
      info.tutti === this.#info.tutti
        ? "tutti was restarted with other options or plugins, which the page now follows."
        : "Another version of tutti has started. Reload the page.";
    this.#info = info;
    this.#files.adopt(info);
    const old = this.#desk.element;
    this.#desk = this.#newDesk();
    old.replaceWith(this.#desk.element);
    this.#clear();
  }

  /** @param {LiveMessage} message */
  #receive(message) {
    const { type, time = 0 } = message;
    if (type === "keys" || (type === "update" && !message.error)) this.#stage.playing.reach(time);
    if (type === "ready") this.#ready(message);
    else if (type === "keys") this.#press(message);
    else if (type === "pitch") this.#sing(message);
    else if (type === "update") this.#update(message);
    else if (type === "port") this.#say(message.connected ? "" : `${message.port} is unplugged. Waiting for it…`);
    else if (type === "notice") this.#warn(message.notice ?? "");
    else if (type === "error") void this.#fail(message.error ?? "");
  }

  /** @param {LiveMessage} message */
  #ready({ session = "" }) {
    this.#session = session;
    this.#stage.clear();
    for (const change of this.#desk.changes) this.#set(change); // a new session starts from the server's options
    this.#desk.showHealth("well", "ready");
  }

  /** @param {LiveMessage} message */
  #press({ time = 0, keys = [], pedal }) {
    if (pedal !== undefined) {
      synth.pedal(pedal);
      this.#stage.playing.pedal(pedal);
    }
    for (const [pitch, velocity] of keys) {
      if (this.#audible) synth.key(pitch, velocity);
      if (velocity > 0) this.#take.follow(this.#session);
      this.#stage.keyboard.include(pitch);
      this.#stage.playing.key(time, pitch, velocity);
    }
    this.#desk.followKeys();
    this.#stage.refresh();
  }

  /** @param {LiveMessage} message */
  #sing({ time = 0, pitch, key }) {
    if (key) this.#stage.keyboard.include(key);
    this.#stage.playing.sung.push({ time, pitch, key });
    this.#stage.refresh();
  }

  /** @param {LiveMessage} message */
  #update(message) {
    if (message.warnings) this.#warn(message.warnings.join("; "));
    this.#desk.update(message);
  }

  /** Shows the server's notice, which is also how it refuses a change. @param {string} text */
  #warn(text) {
    this.#desk.dropPending();
    this.#say(text);
  }
}
