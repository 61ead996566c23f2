// Gets each message to the server and its reply back, once, over a poor network.
// The socket streams. Whenever it is down or silent, the same id goes by HTTP, which is safe to repeat.

import { call, openSocket } from "./api.js";

const SILENCE_MS = 8_000;
export const STALLED_MS = 12_000;
const HTTP_MS = 60_000;
const LONGEST_RETRY_MS = 8_000;
const ERASED = 4401;
const SIGNED_OUT = 4403;

const backoff = (tries) => Math.min(500 * 2 ** tries, LONGEST_RETRY_MS) * (0.5 + Math.random() / 2);

export class Delivery {
  #pending = new Map();
  #socket;
  #on;

  /** `on` has the functions sentence, reply, refusal, offline, erased and signedOut. */
  constructor(on) {
    this.#on = on;
    this.#connect(0);
    addEventListener("online", () => this.#postAll());
  }

  send(message, { isStored = false } = {}) {
    const turn = { message, isStored, tries: 0 };
    this.#pending.set(message.id, turn);
    // A network can be connected and pass nothing, which raises no error.
    setTimeout(() => this.#pending.has(message.id) && !turn.isStored && this.#on.offline(), STALLED_MS);
    if (this.#socket.readyState === WebSocket.OPEN && navigator.onLine) {
      this.#socket.send(JSON.stringify({ type: "message", ...message }));
      this.#postIn(turn, SILENCE_MS);
    } else {
      this.#post(turn);
    }
  }

  /** The messages that the server may not have. */
  unsent() {
    return [...this.#pending.values()].filter((turn) => !turn.isStored).map((turn) => turn.message);
  }

  abandon() {
    for (const turn of this.#pending.values()) clearTimeout(turn.timer);
    this.#pending.clear();
    this.#socket.onclose = null;
  }

  #connect(tries) {
    this.#socket = openSocket();
    let failures = tries;
    this.#socket.onopen = () => (failures = 0);
    this.#socket.onmessage = ({ data }) => this.#receive(JSON.parse(data));
    this.#socket.onclose = ({ code }) => {
      if (code === ERASED) return this.#on.erased();
      if (code === SIGNED_OUT) return this.#on.signedOut();
      this.#postAll();
      setTimeout(() => this.#connect(failures + 1), backoff(failures));
    };
  }

  #receive(frame) {
    const turn = this.#pending.get(frame.id);
    if (!turn) return;
    if (frame.type === "accepted" || frame.type === "sentence") {
      turn.isStored = true;
      this.#postIn(turn, SILENCE_MS);
      if (frame.type === "sentence") this.#on.sentence(frame.id, frame.text);
    } else if (frame.code === "unavailable" && turn.isStored) {
      this.#postIn(turn, backoff(turn.tries++));
    } else {
      clearTimeout(turn.timer);
      this.#pending.delete(frame.id);
      if (frame.type === "reply") this.#on.reply(frame.id, frame);
      else this.#on.refusal(turn.message, frame);
    }
  }

  #postAll() {
    for (const turn of this.#pending.values()) this.#post(turn);
  }

  #postIn(turn, delay) {
    clearTimeout(turn.timer);
    turn.timer = setTimeout(() => this.#post(turn), delay);
  }

  async #post(turn) {
    const { id } = turn.message;
    clearTimeout(turn.timer);
    turn.request?.abort();
    const request = (turn.request = new AbortController());
    this.#postIn(turn, HTTP_MS);
    try {
      const response = await call("POST", "messages", turn.message, request.signal);
      this.#receive({ ...(await response.json()), id, type: response.ok ? "reply" : "error" });
    } catch {
      if (request.signal.aborted || !this.#pending.has(id)) return;
      this.#on.offline();
      this.#postIn(turn, backoff(turn.tries++));
    }
  }
}
