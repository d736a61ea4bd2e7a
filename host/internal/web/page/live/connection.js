// The WebSocket to a live session, which says what is wrong with it and comes back by itself.

const RETRY_MS = 1000;
const PING_MS = 1000;
/** The server counts as frozen once this many pings in a row have had no answer. */
const MOST_PINGS = 3;
const UNAUTHORISED = 401;
/** Input is dropped while this much is still unsent. */
const MOST_UNSENT_BYTES = 1 << 20;

const LOST = "The connection to tutti is lost: it has stopped, or the network is down. Trying again…";
const FROZEN = "tutti is not answering: it may be suspended or overloaded, or the network may be down. Waiting for it…";
const LOCKED_OUT = "tutti was restarted with a new token. Open the address that it printed, which has the token in it.";

/**
 * @typedef {object} Listener
 * @property {(message: LiveMessage) => void} message
 * @property {(trouble: string) => void} trouble in words, or "" when it is over
 * @property {() => void} closed the session has gone
 * @property {(info: Info) => void} found the server is back, and may have other plugins and options
 */

export class Connection {
  /** What is wrong, if anything. */
  trouble = "";
  /** @type {WebSocket | undefined} */
  #socket;
  /** What was played while connecting. @type {(Uint8Array<ArrayBuffer> | Float32Array<ArrayBuffer> | string)[]} */
  #early = [];
  #attempt = new AbortController();
  #unanswered = 0;
  #on;

  /** @param {Listener} listener */
  constructor(listener) {
    this.#on = listener;
    // Pings are counted, not timed, since a browser slows the timers of a page that is out of sight.
    setInterval(() => {
      if (!this.#socket) return;
      if (this.#unanswered++ < MOST_PINGS) this.send(JSON.stringify({ type: "ping" }));
      else this.#report(FROZEN);
    }, PING_MS);
  }

  /** Begins a new session. @param {Record<string, string>} query */
  open(query) {
    this.#close();
    if (this.trouble) void this.#recover(query, this.#attempt.signal);
    else this.#connect(query);
  }

  /** @param {Record<string, string>} query */
  #connect(query) {
    const url = new URL(`api/live?${new URLSearchParams(query)}`, location.href.replace(/^http/, "ws"));
    const socket = (this.#socket = new WebSocket(url));
    socket.onopen = () => this.#early.splice(0).forEach((data) => socket.send(data));
    socket.onmessage = ({ data }) => {
      const message = JSON.parse(data);
      this.#unanswered = 0;
      this.#report("");
      if (message.type === "error") this.#close();
      this.#on.message(message);
    };
    socket.onclose = () => {
      this.#close();
      this.#on.closed();
      this.#report(LOST);
      this.#retry(query, this.#attempt.signal);
    };
  }

  /**
   * Asks over HTTP first, since browsers hide why a WebSocket was refused.
   * @param {Record<string, string>} query
   * @param {AbortSignal} signal
   */
  async #recover(query, signal) {
    const response = await fetch("api/info", { signal }).catch(() => undefined);
    const info = response?.ok && (await response.json().catch(() => undefined));
    if (signal.aborted) return;
    if (info) {
      this.#on.found(info);
      this.#connect(query);
    } else if (response?.status === UNAUTHORISED) {
      this.#report(LOCKED_OUT);
      addEventListener("focus", () => this.open(query), { signal }); // another tab may have brought the token
    } else {
      this.#report(LOST);
      this.#retry(query, signal);
    }
  }

  /** @param {Record<string, string>} query @param {AbortSignal} signal */
  #retry(query, signal) {
    setTimeout(() => signal.aborted || this.open(query), RETRY_MS);
  }

  /** @param {string} trouble */
  #report(trouble) {
    if (trouble === this.trouble) return;
    this.trouble = trouble;
    this.#on.trouble(trouble);
  }

  #close() {
    this.#attempt.abort();
    if (this.#socket) Object.assign(this.#socket, { onclose: null, onmessage: null }).close();
    [this.#socket, this.#early, this.#attempt, this.#unanswered] = [undefined, [], new AbortController(), 0];
  }

  /** @param {Uint8Array<ArrayBuffer> | Float32Array<ArrayBuffer> | string} data MIDI bytes, samples or a request */
  send(data) {
    if (this.#socket?.readyState === WebSocket.CONNECTING) this.#early.push(data);
    else if (this.#socket?.readyState === WebSocket.OPEN && this.#socket.bufferedAmount < MOST_UNSENT_BYTES)
      this.#socket.send(data);
  }
}

const [NOTE_ON, CONTROL, SUSTAIN] = [0x90, 0xb0, 64];

/** An instrument whose notes go to a session. What is played at once travels at once. */
export class Sender {
  /** @type {number[]} */
  #bytes = [];
  #send;

  /** @param {(bytes: Uint8Array<ArrayBuffer>) => void} send */
  constructor(send) {
    this.#send = send;
  }

  /** @param {number} pitch @param {number} velocity */
  key(pitch, velocity) {
    this.#add(NOTE_ON, pitch, velocity);
  }

  /** @param {boolean} down */
  pedal(down) {
    this.#add(CONTROL, SUSTAIN, down ? 127 : 0);
  }

  /** @param {number[]} message */
  #add(...message) {
    if (this.#bytes.length === 0) queueMicrotask(() => this.#send(Uint8Array.from(this.#bytes.splice(0))));
    this.#bytes.push(...message);
  }
}
