// A small piano-like synthesiser.

const PARTIALS = [0, 1, 0.42, 0.2, 0.14, 0.06, 0.04, 0.02];
const MOST_VOICES = 48;
const RELEASE_SECONDS = 0.07;

class Synth {
  /** @type {{ context: AudioContext, out: AudioNode, wave: PeriodicWave } | undefined} */
  #audio;
  /** @type {Map<number, { oscillator: OscillatorNode, damper: GainNode, held: boolean }>} */
  #voices = new Map();
  #pedal = false;

  constructor() {
    // Safari lets sound start only during a gesture, and notes come later, from a timer or the server.
    for (const gesture of ["pointerup", "keydown"]) addEventListener(gesture, () => this.#wake(), { capture: true });
  }

  #wake() {
    if (!this.#audio) {
      const context = new AudioContext({ latencyHint: "interactive" });
      const out = new DynamicsCompressorNode(context);
      out.connect(context.destination);
      this.#audio = { context, out, wave: new PeriodicWave(context, { imag: PARTIALS }) };
    }
    if (this.#audio.context.state === "suspended") void this.#audio.context.resume();
    return this.#audio;
  }

  /** @param {number} pitch @param {number} velocity 0 releases the key */
  key(pitch, velocity) {
    const voice = this.#voices.get(pitch);
    if (voice) voice.held = false;
    if (velocity > 0 || !this.#pedal) this.#damp(pitch);
    if (velocity > 0) this.#strike(pitch, velocity / 127);
  }

  /** @param {boolean} down */
  pedal(down) {
    this.#pedal = down;
    for (const [pitch, { held }] of this.#voices) if (!down && !held) this.#damp(pitch);
  }

  silence() {
    this.#pedal = false;
    for (const pitch of this.#voices.keys()) this.#damp(pitch);
  }

  /** @param {number} pitch @param {number} force from 0 to 1 */
  #strike(pitch, force) {
    const { context, out, wave } = this.#wake();
    if (this.#voices.size >= MOST_VOICES) this.#damp([...this.#voices.keys()][0]);
    const [now, frequency] = [context.currentTime, 440 * 2 ** ((pitch - 69) / 12)];
    const ring = 2 ** ((60 - pitch) / 30); // low strings ring for longer
    const oscillator = new OscillatorNode(context, { frequency, periodicWave: wave });
    const tone = new BiquadFilterNode(context, { frequency: Math.min(16000, frequency * (3 + 9 * force)), Q: 0 });
    tone.frequency.setTargetAtTime(Math.min(16000, 300 + frequency * 1.5), now, 0.5 * ring);
    const [envelope, damper] = [new GainNode(context, { gain: 0 }), new GainNode(context)];
    envelope.gain.setTargetAtTime(0.03 + 0.25 * force * force, now, 0.002);
    envelope.gain.setTargetAtTime(0, now + 0.012, 0.9 * ring);
    oscillator.connect(tone).connect(envelope).connect(damper).connect(out);
    oscillator.start();
    this.#voices.set(pitch, { oscillator, damper, held: true });
  }

  /** @param {number} pitch */
  #damp(pitch) {
    const voice = this.#voices.get(pitch);
    if (!voice) return;
    const now = voice.damper.context.currentTime;
    voice.damper.gain.setTargetAtTime(0, now, RELEASE_SECONDS);
    voice.oscillator.stop(now + 8 * RELEASE_SECONDS);
    this.#voices.delete(pitch);
  }
}

export const synth = new Synth();
