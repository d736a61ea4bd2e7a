// One piece: its cards, its timeline, and playback.
import { ChartView } from "tutti/chart/view.js";
import { cardsFor } from "tutti/draw/card.js";
import { button, relabel } from "tutti/draw/controls.js";
import { html, onNextFrame, set, write } from "tutti/draw/dom.js";
import { hinted } from "tutti/draw/outputs.js";
import { Timeline } from "tutti/draw/timeline.js";
import { clock } from "tutti/draw/words.js";
import { Sequencer } from "tutti/sound/sequencer.js";
import { synth } from "tutti/sound/synth.js";
import { Lanes } from "tutti/files/lanes.js";

/** @param {PluginInfo[]} plugins @param {Drawing | undefined} drawing */
function timelineOf(plugins, drawing) {
  const timeline = new Timeline();
  timeline.notes = drawing?.notes.map(([start, end, pitch, velocity]) => ({ start, end, pitch, velocity })) ?? [];
  for (const prediction of drawing?.timeline ?? []) timeline.add(prediction);
  const onNote = hinted(plugins, "note");
  if (onNote) timeline.markNotes(onNote, timeline.track(onNote));
  return timeline;
}

export class PieceView {
  /** @type {HTMLAudioElement | Sequencer | undefined} */
  #player;
  /** @type {ChartView | undefined} */
  #chart;
  #timeline;
  #summary;
  #cards;
  /** Whether the cards follow the playhead, or sum up the piece. */
  #following = false;

  /**
   * @param {PluginInfo[]} plugins
   * @param {Row} row
   * @param {Drawing | undefined} drawing
   * @param {(drawing: Drawing) => void} [perform]
   */
  constructor(plugins, row, drawing, perform) {
    this.#timeline = timelineOf(plugins, drawing);
    this.#summary = this.#timeline.summary(row.result, drawing?.duration ?? 0);
    this.#cards = cardsFor(plugins).filter(({ plugin }) =>
      [...row.result.summary, ...(drawing?.timeline ?? [])].some((each) => each.plugin === plugin.name),
    );
    this.#cards.forEach((card) => card.draw(this.#summary));
    const cards = html("div", "cards", ...this.#cards.map((card) => card.element));
    const transport = drawing && this.#transport(plugins, drawing, row.recording, perform);
    this.element = html("div", "stack", transport, this.#chart?.element, cards);
  }

  /**
   * @param {PluginInfo[]} plugins
   * @param {Drawing} drawing
   * @param {File | undefined} recording
   * @param {(drawing: Drawing) => void} [perform]
   */
  #transport(plugins, drawing, recording, perform) {
    const { duration } = drawing;
    const hasNotes = drawing.notes.length > 0;
    const player = (this.#player =
      recording && !hasNotes ? new Audio(URL.createObjectURL(recording)) : new Sequencer(drawing, synth));
    const follow = (/** @type {boolean} */ following) => {
      this.#following = following;
      refresh();
    };
    const seek = (/** @type {number} */ time) => {
      player.currentTime = time;
      follow(true);
    };
    const lanes = new Lanes(plugins, this.#timeline, duration, seek);
    this.#chart = drawing.chart && new ChartView(drawing.chart, recording, player, seek);
    const play = button("Play", "play", () => (player.paused ? player.play() : player.pause()), "primary");
    /** @type {HTMLInputElement} */
    const slider = html("input", {
      type: "range",
      max: duration,
      step: "any",
      value: 0,
      "aria-label": "Position",
      input: () => seek(slider.valueAsNumber),
    });
    const position = html("span", "position");
    const [whole, here] = [
      button("Whole piece", undefined, () => follow(false)),
      button("At playhead", undefined, () => follow(true)),
    ];
    const refresh = onNextFrame(() => {
      const time = Math.min(duration, player.currentTime);
      slider.valueAsNumber = time;
      set(slider, { "aria-valuetext": clock(time) });
      write(position, `${clock(time)} / ${clock(duration)}`);
      set(whole, { "aria-pressed": String(!this.#following) });
      set(here, { "aria-pressed": String(this.#following) });
      lanes.point(time);
      this.#chart?.point(this.#following ? time : undefined);
      const moment = this.#following ? this.#timeline.instant(time, [0, time]) : this.#summary;
      for (const card of this.#cards) card.draw(moment);
      if (!player.paused) refresh();
    });
    player.addEventListener("play", () => {
      relabel(play, "Pause", "pause");
      follow(true);
    });
    player.addEventListener("pause", () => relabel(play, "Play", "play"));
    player.addEventListener("error", () => {
      relabel(play, "This browser cannot play it");
      play.disabled = true;
    });
    refresh();
    const zoom = [
      button("Zoom out", "minus", () => lanes.zoom(0.5, player.currentTime), "bare"),
      button("Zoom in", "plus", () => lanes.zoom(2, player.currentTime), "bare"),
    ];
    const live = perform && hasNotes && button("Play live", "keys", () => perform(drawing));
    return html(
      "section",
      { class: "card score", "aria-label": "Timeline" },
      html("div", "transport", play, position, slider, html("div", "switch", whole, here), ...zoom, live),
      lanes.element,
      drawing.thinned && html("p", "caption", "This piece is long, so the drawing leaves some of it out."),
      !hasNotes &&
        !recording &&
        html("p", "caption", "The recording is not part of this report, so it plays without sound."),
    );
  }

  pause() {
    this.#player?.pause();
  }

  close() {
    this.pause();
    if (this.#player instanceof Audio) URL.revokeObjectURL(this.#player.src);
  }
}
