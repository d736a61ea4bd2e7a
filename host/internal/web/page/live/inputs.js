// The places that live music can come from.
import { getPorts } from "tutti/api.js";

/**
 * @typedef {object} Input
 * @property {string} name
 * @property {boolean} [audible] it makes no sound of its own, so the page does
 * @property {(send: Send, signal: AbortSignal) => Promise<Record<string, string>>} start
 *   runs until the signal, and returns the session's query
 */
/** @typedef {(data: Uint8Array<ArrayBuffer> | Float32Array<ArrayBuffer>) => void} Send */

/** @type {Input} */
export const SCREEN = { name: "On-screen keys", audible: true, start: async () => ({}) };

/** This message releases every key and pedal. */
const SYSTEM_RESET = 0xff;

/** @param {string} what */
const needsHTTPS = (what) => `browsers allow ${what} only on localhost or over HTTPS.`;
const NO_WEB_MIDI = "this browser has no Web MIDI. Chrome and Edge have it, and so does Firefox on a computer.";
const REFUSED =
  "the browser gave no access to MIDI. Plug the keyboard in, restart the browser, choose this again and allow it. " +
  "Firefox refuses without asking while it sees no device.";
const USE_A_PORT = " Or plug the keyboard into the computer that runs tutti, and choose it by name in this menu.";

/** @param {boolean} hasPorts tutti can open MIDI ports itself @returns {Input} */
const webMIDI = (hasPorts) => ({
  name: "MIDI in this browser",
  async start(send, signal) {
    const failure = (/** @type {string} */ reason) => new Error(reason + (hasPorts ? USE_A_PORT : ""));
    if (!navigator.requestMIDIAccess) throw failure(isSecureContext ? NO_WEB_MIDI : needsHTTPS("Web MIDI"));
    const access = await navigator.requestMIDIAccess().catch(() => Promise.reject(failure(REFUSED)));
    if (access.inputs.size === 0) throw new Error("no MIDI device found: plug one in, and choose this again");
    const forward = (/** @type {MIDIMessageEvent} */ { data }) => data && send(data);
    const listen = () => access.inputs.forEach((input) => (input.onmidimessage = signal.aborted ? null : forward));
    access.addEventListener(
      "statechange",
      ({ port }) => {
        if (port?.type === "input" && port.state === "disconnected") send(Uint8Array.of(SYSTEM_RESET));
        listen();
      },
      { signal },
    );
    signal.addEventListener("abort", listen);
    listen();
    return {};
  },
});

/** @type {Input} */
const MICROPHONE = {
  name: "Microphone",
  async start(send, signal) {
    if (!navigator.mediaDevices) throw new Error(needsHTTPS("the microphone"));
    // What helps speech harms music.
    const stream = await navigator.mediaDevices.getUserMedia({
      audio: { echoCancellation: false, noiseSuppression: false, autoGainControl: false },
    });
    const context = new AudioContext();
    await context.audioWorklet.addModule("live/capture.js");
    const capture = new AudioWorkletNode(context, "capture", {
      numberOfOutputs: 0,
      channelCount: 1,
      channelCountMode: "explicit",
    });
    capture.port.onmessage = ({ data }) => signal.aborted || send(data);
    context.createMediaStreamSource(stream).connect(capture);
    const stop = () => {
      stream.getTracks().forEach((track) => track.stop());
      void context.close();
    };
    if (signal.aborted) stop();
    else signal.addEventListener("abort", stop);
    return { medium: "audio", rate: String(context.sampleRate) };
  },
};

/**
 * Lists the inputs, and says which is the one keyboard on tutti's computer, if there is one.
 * @param {PluginInfo[]} plugins
 */
export async function listInputs(plugins) {
  const { ports, keyboard, error } = await getPorts();
  /** @type {Input[]} */
  const hosts = ports.map(({ name }) => ({ name, start: async () => ({ port: name }) }));
  const hearsAudio = plugins.some(({ media }) => media.includes("audio"));
  return {
    inputs: [SCREEN, ...hosts, webMIDI(!error), ...(hearsAudio ? [MICROPHONE] : [])],
    keyboard: hosts.find(({ name }) => name === keyboard),
  };
}
