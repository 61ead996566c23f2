// Gets each message to the server and its reply back, once, over a poor network.
// The socket streams. Whenever it is down or silent, the same id goes by HTTP, which is safe to repeat.

const SILENCE_MS = 8_000;
const HTTP_MS = 60_000;
const LONGEST_RETRY_MS = 8_000;
const ERASED = 4401;
const SIGNED_OUT = 4403;

const backoff = (tries) => Math.min(500 * 2 ** tries, LONGEST_RETRY_MS) * (0.5 + Math.random() / 2);

export function newId() {
  // crypto.randomUUID is missing from older phones' browsers.
  const hex = [...crypto.getRandomValues(new Uint8Array(15))].map((byte) => byte.toString(16).padStart(2, "0"));
  return hex.join("").replace(/(.{8})(.{4})(.{3})(.{3})/, "$1-$2-4$3-8$4-");
}

export class Delivery {
  #pending = new Map();
  #socket;
  #csrf;
  #on;

  /** `on` has the functions sentence, reply, refusal, offline, erased and signedOut. */
  constructor(csrf, on) {
    this.#csrf = csrf;
    this.#on = on;
    this.#connect(0);
    addEventListener("online", () => this.#postAll());
  }

  send(message, { isStored = false } = {}) {
    const turn = { message, isStored, tries: 0 };
    this.#pending.set(message.id, turn);
    if (this.#socket.readyState === WebSocket.OPEN) {
      this.#socket.send(JSON.stringify({ type: "message", ...message }));
      this.#postIn(turn, SILENCE_MS);
    } else {
      this.#post(turn);
    }
  }

  #connect(tries) {
    this.#socket = new WebSocket(`${location.origin.replace("http", "ws")}/ws/chat/`);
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
      const response = await fetch("/api/v1/messages", {
        method: "POST",
        headers: { "Content-Type": "application/json", "X-CSRFToken": this.#csrf },
        body: JSON.stringify(turn.message),
        signal: request.signal,
      });
      this.#receive({ ...(await response.json()), id, type: response.ok ? "reply" : "error" });
    } catch {
      if (request.signal.aborted || !this.#pending.has(id)) return;
      this.#on.offline();
      this.#postIn(turn, backoff(turn.tries++));
    }
  }
}
