// Runs on the audio thread, and hands the microphone's samples to the page in chunks.

const CHUNK_SAMPLES = 2048;

registerProcessor(
  "capture",
  class extends AudioWorkletProcessor {
    #chunk = new Float32Array(CHUNK_SAMPLES);
    #filled = 0;

    /** @param {Float32Array[][]} inputs */
    process([[samples = new Float32Array()]]) {
      for (const sample of samples) {
        this.#chunk[this.#filled++] = sample;
        if (this.#filled < CHUNK_SAMPLES) continue;
        this.port.postMessage(this.#chunk);
        this.#filled = 0;
      }
      return true;
    }
  },
);
