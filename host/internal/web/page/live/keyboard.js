// The on-screen keyboard, played by pointer, touch or the computer's keys.
import { fill, html, set, styled } from "tutti/draw/dom.js";
import { pianoKeys } from "tutti/draw/keys.js";
import { clamp } from "tutti/draw/outputs.js";
import { percent, pitchName } from "tutti/draw/words.js";

/** @import { PianoKey } from "tutti/draw/keys.js" */
/** @import { Instrument } from "tutti/sound/sequencer.js" */

/** The computer's keys from C upwards, by their place on a US layout. */
const TYPED = [..."AWSEDFTGYHUJKOLP"];
const TYPED_VELOCITY = 84;
/** The least width of a white key, in pixels. */
const [FINGER, POINTER] = [30, 20];
const LEAST_FORECAST = 0.04;
/** The ranges on offer, widest first, each with its number of white keys. */
const RANGES = [
  [36, 96, 36],
  [48, 84, 22],
  [60, 84, 15],
  [60, 76, 0],
];
/** Space and Shift hold this in place of a pitch. */
const PEDAL = -1;

export class Keyboard {
  /** @type {Map<number, PianoKey>} */
  keys = new Map();
  element = html("div", {
    class: "keys keyboard",
    role: "img",
    "aria-label": "Piano keyboard. Play it with the keys A to L.",
  });
  #range = [60, 72];
  /** The pitch of the computer's A key. */
  #base = 60;
  /** The pitch that each finger or computer key holds. @type {Map<string | number, number>} */
  #fingers = new Map();
  /** Whether the pointer was used more recently than the computer's keys. */
  #wasPointer = false;
  #instrument;
  #onLayout;

  /** @param {Instrument} instrument @param {() => void} onLayout */
  constructor(instrument, onLayout) {
    this.#instrument = instrument;
    this.#onLayout = onLayout;
    const touch = (/** @type {PointerEvent} */ event) => {
      const key = /** @type {HTMLElement | null | undefined} */ (
        document.elementFromPoint(event.clientX, event.clientY)?.closest(".keyboard .key")
      );
      if (!key) return;
      const { top, height } = key.getBoundingClientRect();
      this.#press(event.pointerId, Number(key.dataset.pitch), Math.round(45 + (70 * (event.clientY - top)) / height));
    };
    set(this.element, {
      pointerdown: (/** @type {PointerEvent} */ event) => {
        if (event.button !== 0) return;
        this.element.setPointerCapture(event.pointerId);
        touch(event);
      },
      pointermove: (/** @type {PointerEvent} */ event) => this.#fingers.has(event.pointerId) && touch(event),
      lostpointercapture: (/** @type {PointerEvent} */ event) => this.#lift(event.pointerId),
      contextmenu: (/** @type {Event} */ event) => event.preventDefault(),
    });
    addEventListener("keydown", (event) => this.#type(event));
    addEventListener("keyup", (event) => this.#lift(event.code));
    addEventListener("blur", () => [...this.#fingers.keys()].forEach((finger) => this.#lift(finger)));
    // A control that was clicked lets go of the keyboard, or Space would work it again.
    addEventListener("click", ({ detail }) => detail > 0 && this.#unfocus("button"));
    addEventListener("change", () => this.#wasPointer && this.#unfocus("select"));
    addEventListener("pointerdown", () => (this.#wasPointer = true));
    new ResizeObserver(() => this.fit()).observe(this.element);
  }

  /** Shows as many keys as can be played in its width. */
  fit() {
    const room = this.element.clientWidth / (matchMedia("(pointer: coarse)").matches ? FINGER : POINTER);
    this.#range = RANGES.find(([, , whites]) => whites <= room) ?? [];
    this.include(this.#base, this.#base + TYPED.length);
    this.#layOut();
  }

  /**
   * Widens the keyboard to hold some pitches.
   * @param {number} low
   * @param {number} high
   */
  include(low, high = low) {
    if (low >= this.#range[0] && high <= this.#range[1]) return;
    const [lowest, highest] = this.#range;
    this.#range = [
      low < lowest ? 12 * Math.floor(low / 12) : lowest,
      high > highest ? Math.min(127, 12 * Math.ceil(high / 12)) : highest,
    ];
    this.#layOut();
  }

  #layOut() {
    // Keys stay the same elements unless the range changes, so that a touch is not lost.
    if (this.keys.size !== this.#range[1] - this.#range[0] + 1 || !this.keys.has(this.#range[0])) {
      this.keys = pianoKeys(this.#range[0], this.#range[1]);
      fill(this.element, ...[...this.keys.values()].map((key) => key.element));
    }
    for (const [pitch, { element }] of this.keys) {
      const letter = TYPED[pitch - this.#base];
      fill(element, letter && html("kbd", {}, letter), pitch % 12 === 0 && html("small", {}, pitchName(pitch)));
    }
    this.#onLayout();
  }

  /** @param {Set<number>} held @param {Map<number, number>} forecast each pitch's probability */
  draw(held, forecast) {
    for (const [pitch, { element }] of this.keys) {
      const probability = forecast.get(pitch) ?? 0;
      const figure = probability >= LEAST_FORECAST ? percent(probability) : undefined;
      element.classList.toggle("held", held.has(pitch));
      if (figure === element.dataset.percent) continue;
      set(element, { "data-percent": figure });
      styled(element, { strength: Math.sqrt(probability) });
    }
  }

  /** @param {KeyboardEvent} event */
  #type(event) {
    this.#wasPointer = false;
    if (event.ctrlKey || event.metaKey || event.altKey || !this.element.checkVisibility()) return;
    if (event.target instanceof HTMLInputElement) return; // the player is typing a value
    const letter = event.code.replace(/^Key/, "");
    if (TYPED.includes(letter)) {
      event.preventDefault();
      this.#unfocus("button, select");
      if (!event.repeat) this.#press(event.code, this.#base + TYPED.indexOf(letter), TYPED_VELOCITY);
    } else if (letter === "Z" || letter === "X") {
      this.#base = clamp(this.#base + (letter === "Z" ? -12 : 12), 24, 96);
      this.include(this.#base, this.#base + TYPED.length);
      this.#layOut();
    } else if (event.key === "Shift") {
      this.#press(event.code, PEDAL, 0);
    } else if (event.code === "Space" && !document.activeElement?.matches("button, select")) {
      event.preventDefault();
      this.#press(event.code, PEDAL, 0);
    }
  }

  /** Takes the focus from a control, if the keyboard is in view. @param {string} selector */
  #unfocus(selector) {
    const control = document.activeElement;
    if (control instanceof HTMLElement && control.matches(selector) && this.element.checkVisibility()) control.blur();
  }

  /** @param {string | number} finger @param {number} pitch @param {number} velocity */
  #press(finger, pitch, velocity) {
    if (this.#fingers.get(finger) === pitch) return;
    this.#lift(finger);
    this.#fingers.set(finger, pitch);
    if (pitch === PEDAL) this.#instrument.pedal(true);
    else this.#instrument.key(pitch, velocity);
  }

  /** @param {string | number} finger */
  #lift(finger) {
    const pitch = this.#fingers.get(finger);
    this.#fingers.delete(finger);
    if (pitch === PEDAL) this.#instrument.pedal(false);
    else if (pitch !== undefined) this.#instrument.key(pitch, 0);
  }
}
