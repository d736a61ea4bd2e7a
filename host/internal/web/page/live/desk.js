// The plugins' cards around the stage, with their health and their options.
import { cardsFor } from "tutti/draw/card.js";
import { html, onNextFrame, set, write } from "tutti/draw/dom.js";
import { hinted, isCrowded, showOf, sourcesOf } from "tutti/draw/outputs.js";
import { OptionControls } from "tutti/live/options.js";

/** @import { Card } from "tutti/draw/card.js" */
/** @import { Stage } from "tutti/live/stage.js" */

/** A card's latency is rewritten this seldom, in milliseconds, so that it can be read. */
const STATUS_INTERVAL = 500;

export class Desk {
  #cards;
  #stage;
  #medium = "midi";
  /** @type {Map<Card, OptionControls>} */
  #options = new Map();
  /** The values asked for and not yet accepted, by plugin. @type {Map<string, Record<string, string>>} */
  #pending = new Map();
  /** The cards to draw on the next frame. @type {Set<Card>} */
  #stale = new Set();
  /** @type {Map<Card, number>} */
  #statusAt = new Map();

  /**
   * @param {PluginInfo[]} plugins
   * @param {Stage} stage
   * @param {(change: Change) => void} request
   */
  constructor(plugins, stage, request) {
    /** @type {(plugin: string, option: string, value: string) => void} */
    const setOption = (plugin, option, value) => {
      this.#pending.set(plugin, { ...this.#pending.get(plugin), [option]: value });
      request({ plugin, option, value });
    };
    this.#stage = stage;
    stage.follow(plugins);
    this.#cards = cardsFor(plugins, setOption);
    for (const card of this.#cards) {
      const controls = new OptionControls(card.plugin, (option, value) => setOption(card.plugin.name, option, value));
      this.#options.set(card, controls);
      card.element.append(controls.element);
    }
    // The cards of the plugins that keep the beat and mark the keys stand on either side of the piano.
    const [left, right] = ["pulse", "pitches"].map((show) =>
      this.#cards.find(({ plugin }) => plugin === hinted(plugins, show)?.plugin && !isCrowded(plugin)),
    );
    const others = this.#cards.filter((card) => card !== left && card !== right).map((card) => card.element);
    this.element = html("div", "desk", ...others, html("div", "piano", left?.element, stage.element, right?.element));
  }

  get #hearing() {
    return this.#cards.filter(({ plugin }) => plugin.media.includes(this.#medium));
  }

  /** Empties the cards and the stage for a new session. @param {string} medium */
  clear(medium) {
    this.#medium = medium;
    this.#stage.clear();
    for (const card of this.#cards) {
      card.element.classList.toggle("inactive", !this.#hearing.includes(card));
      setStatus(card, "off", `does not hear ${medium}`);
    }
    this.showHealth("waiting", "connecting");
    this.#redraw(...this.#cards);
  }

  /** Gives the same status to all the plugins that listen. @param {Health} health @param {string} text */
  showHealth(health, text) {
    for (const card of this.#hearing) setStatus(card, health, text);
  }

  /** The player's accepted changes, and then the pending ones, which may yet be refused. */
  get changes() {
    return this.#hearing.flatMap((card) => {
      const plugin = card.plugin.name;
      return [this.#options.get(card)?.changed, this.#pending.get(plugin)]
        .flatMap((values) => Object.entries(values ?? {}))
        .map(([option, value]) => ({ plugin, option, value }));
    });
  }

  dropPending() {
    this.#pending.clear();
  }

  /** Draws again the cards that follow the keys, which are those with a headline. */
  followKeys() {
    this.#redraw(...this.#cards.filter(({ plugin }) => plugin.outputs.some((each) => showOf(each) === "headline")));
  }

  /** @param {LiveMessage} message */
  update({ plugin, predictions = [], headlines = [], latency = 0, error, options, hints }) {
    const card = this.#cards.find((each) => each.plugin.name === plugin);
    if (!card) return;
    if (error) {
      setStatus(card, "failed", "restarting", error);
    } else if (
      card.status.dataset.health === "failed" ||
      (predictions.length > 0 && performance.now() > (this.#statusAt.get(card) ?? 0))
    ) {
      setStatus(card, "well", `${(1000 * latency).toFixed(1)} ms`, "From the input to this plugin’s answer");
      this.#statusAt.set(card, performance.now() + STATUS_INTERVAL);
    }
    if (options) this.#accept(card, options);
    if (hints) this.#rehint(card, hints);
    if (predictions.length === 0 && !hints) return;
    for (const { index, ...extras } of headlines) Object.assign(predictions[index], extras);
    this.#stage.add(predictions);
    this.#redraw(card);
  }

  /** @param {Card} card @param {Record<string, string>} options */
  #accept(card, options) {
    this.#options.get(card)?.show(options);
    const pending = this.#pending.get(card.plugin.name) ?? {};
    for (const [option, value] of Object.entries(options)) if (pending[option] === value) delete pending[option];
  }

  /** @param {Card} card @param {Record<string, Hint | null>} hints */
  #rehint(card, hints) {
    card.rehint(hints);
    // Earlier frets would be wrong in another tuning.
    for (const source of sourcesOf(card.plugin))
      if (hints[source.id]?.tuning) this.#stage.playing.timeline.track(source).length = 0;
  }

  /** @param {Card[]} cards */
  #redraw(...cards) {
    for (const card of cards) this.#stale.add(card);
    this.#draw();
  }

  #draw = onNextFrame(() => {
    const moment = this.#stage.playing.moment();
    for (const card of this.#stale) card.draw(moment);
    this.#stale.clear();
  });
}

/** @typedef {"waiting" | "well" | "failed" | "off"} Health */

/** @param {Card} card @param {Health} health @param {string} text @param {string} [title] */
function setStatus({ status }, health, text, title) {
  set(status, { "data-health": health, title });
  write(status, text);
}
