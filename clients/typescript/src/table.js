// Follows one table, and acts at it. The view on show moves only by the stream's messages, in their order.

import { pace } from "../preferences.js";
import { afterEvent, afterTurn } from "./events.js";
import { post, request, sleep, tablePath } from "./http.js";
import { openStream } from "./stream.js";

const ECHO_MS = 2500;
const MAX_BEHIND = 16;
const SHORTEST_CLOCK_FOR_PAUSES = 10;

/** Dispatches "change" and "open", and with a `detail`: "event", "chat" and "refused". */
export class Table extends EventTarget {
  view = null;
  /** The seats whose players are connected, once that is known. */
  connected = null;
  online = true;
  /** The `trick_won` or `hand_scored` event on which the table lingers, so that the player sees it. */
  lingering = null;

  #inbox = [];
  #lastSeq = 0;
  #reconnect;

  constructor(id, signal) {
    super();
    this.path = tablePath(id);
    this.signal = signal;
    this.#reconnect = openStream(`${this.path}/stream`, {
      signal,
      prepare: () => this.#catchUp(),
      onMessage: (name, data) => this.#receive(name, data),
      onOpen: () => this.#tell("open"),
      onOnline: (online) => online !== this.online && this.#change({ online }),
      onRefused: (refusal) => this.#tell("refused", refusal),
    });
  }

  /** send("actions", { type, card, turn }), send("start"). An answer that the stream doesn't echo shows it is dead. */
  async send(what, body) {
    const { seq } = await post(`${this.path}/${what}`, body);
    setTimeout(() => seq > this.#lastSeq && this.#reconnect(), ECHO_MS);
  }

  /** The view holds all that was missed. And EventSource hides why it was refused, which this request tells. */
  async #catchUp() {
    const view = await request("GET", this.path);
    if (view.seq >= this.#lastSeq) this.#receive("snapshot", view);
    return { after: view.seq };
  }

  async #receive(name, data) {
    if (name === "presence") return this.#change({ connected: data.connected });
    if (name === "chat") return this.#tell("chat", data);
    if (name === "heartbeat") return;
    this.#lastSeq = Math.max(this.#lastSeq, data.seq);
    if (this.#inbox.push([name, data]) > 1) return; // The loop below is running already.
    while (this.#inbox.length) {
      await this.#show(...this.#inbox[0]);
      this.#inbox.shift();
    }
  }

  async #show(name, data) {
    if (name === "snapshot") return this.#change({ view: data });
    if (name === "turn") return this.#change({ view: afterTurn(this.view, data) });
    if (data.seq <= this.view.seq) return; // The snapshot had it.
    this.#tell("event", data);
    if (data.type === "trick_won") await this.#linger(data, pace().trick);
    this.view = afterEvent(this.view, data);
    if (data.type === "hand_scored") await this.#linger(data, pace().score);
    this.#change({ lingering: null });
  }

  /** A pause must never cost the player a turn. */
  async #linger(event, milliseconds) {
    const shortClock = (this.view.turn_seconds ?? Infinity) < SHORTEST_CLOCK_FOR_PAUSES;
    if (shortClock || document.hidden || this.#inbox.length > MAX_BEHIND) return;
    this.#change({ lingering: event });
    await sleep(milliseconds);
  }

  #change(fields) {
    Object.assign(this, fields);
    this.#tell("change");
  }

  #tell(type, detail) {
    if (!this.signal.aborted) this.dispatchEvent(new CustomEvent(type, { detail }));
  }
}
