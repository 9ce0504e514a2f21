// Follows one table, and acts at it.
// The view moves only by the stream's messages, and never by a move's response, so it keeps step with the events.

/** @import { Http } from "./http.js" */
/** @import { Arguments, Bid, Card, Command, CommandInput, CommandRoute, MyTurn, Output, TableOptions, TableView } from "./types.js" */
import { WhistError, throwUncaught } from "./errors.js";
import { openStream } from "./stream.js";

const ECHO_MS = 2500;

export class Table {
  /**
   * The latest view, or null until the first has come.
   * @type {TableView | null}
   */
  view = null;

  #http;
  #options;
  #onMoved;
  #stream;
  /** The `seq` of the last event that was handled. */
  #seq = 0;
  /** @type {TableView | null} */
  #nextView = null;
  #lastTurn = 0;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #echoTimer;

  /**
   * Use `whist.followTable`.
   * @param {Http} http
   * @param {string} id
   * @param {TableOptions} options
   * @param {(turn: number) => void} onMoved
   */
  constructor(http, id, options, onMoved) {
    this.id = id;
    this.#http = http;
    this.#options = options;
    this.#onMoved = onMoved;
    this.#stream = openStream(http, "GET /tables/{table_id}/stream", {
      ...options,
      prepare: () => this.#resume(),
      onMessage: (name, data) => this.#receive(name, data),
    });
    this.#stream.signal.addEventListener("abort", () => clearTimeout(this.#echoTimer));
  }

  /** True after `close()`, or after an error that ended the stream for good. */
  get closed() {
    return this.#stream.signal.aborted;
  }

  /** For the turn in play, by the server's clock. Null when no clock is running. */
  get secondsLeft() {
    return this.#http.clock.secondsUntil(this.view?.turn?.deadline);
  }

  /**
   * Plays a card, trying for as long as the table is followed. Name the `turn` if you chose from an earlier view.
   * @param {Card} card
   * @param {{ turn?: number, onRetry?: (error: WhistError, attempt: number) => void }} [options]
   */
  play(card, options) {
    return this.#move({ type: "play", card }, options);
  }

  /**
   * Bids, in the same way as `play`.
   * @param {Bid} bid
   * @param {{ turn?: number, onRetry?: (error: WhistError, attempt: number) => void }} [options]
   */
  bid(bid, options) {
    return this.#move({ type: "bid", bid }, options);
  }

  /**
   * Sends any `POST /tables/{table_id}/...`, such as `send("start")` or `send("chat", { text })`.
   * @template {Command} C
   * @param {C} command
   * @param {Arguments<CommandInput<C>>} rest
   * @returns {Promise<Output<CommandRoute<C>>>}
   */
  async send(command, ...[input, options]) {
    const answer = await this.#http.request(`POST /tables/{table_id}/${command}`, { ...input, table_id: this.id }, options);
    if (answer?.id === this.id && answer.seq > this.#seq && !this.closed) {
      // A change that the stream doesn't echo shows that it is dead, long before a heartbeat is missed.
      clearTimeout(this.#echoTimer);
      this.#echoTimer = setTimeout(() => answer.seq > this.#seq && this.#stream.reconnect(), ECHO_MS);
    }
    return answer;
  }

  /** Stops following. The stream stays open after the game, for chat, until you call this. */
  close() {
    this.#stream.close();
  }

  /**
   * Naming the turn makes every retry harmless, and keeps a late one from landing on a later turn.
   * @param {{ type: "play", card: Card } | { type: "bid", bid: Bid }} move
   * @param {Parameters<Table["play"]>[1]} options
   * @returns {Promise<TableView>}
   */
  async #move(move, { turn = this.view?.turn?.number, onRetry } = {}) {
    if (!turn) throw new WhistError({ code: "wrong_phase", detail: "The table's view shows no turn to take." });
    const view = await this.send("actions", { ...move, turn }, { retryUntil: this.#stream.signal, onRetry });
    this.#onMoved(turn);
    return view;
  }

  /** The first view comes from a request. It says where the log ends, so that the stream need not replay all of it. */
  async #resume() {
    const first = this.view ? null : await this.#http.prepare("GET /tables/{id}", { id: this.id })();
    if (!this.view && !this.closed) {
      this.#seq = first.seq;
      this.#show(first);
    }
    return { table_id: this.id, after: this.#seq, views: true };
  }

  /**
   * @param {string} name
   * @param {any} data
   */
  #receive(name, data) {
    const { tell } = this.#stream;
    if (name === "presence") tell(this.#options.onPresence, data.connected);
    if (name === "chat") tell(this.#options.onChat, data);
    if (name === "snapshot" && data.seq >= this.#seq) this.#nextView = data;
    if (name === "event" && data.seq > this.#seq) {
      this.#seq = data.seq;
      tell(this.#options.onEvent, data);
    }
    // A stream opens with the view, and then replays the events that led to it. So that view waits for them.
    if (this.#nextView?.seq === this.#seq && !this.closed) this.#show(this.#nextView);
  }

  /** @param {TableView} view */
  #show(view) {
    this.view = view;
    this.#nextView = null;
    this.#stream.tell(this.#options.onView, view);
    if (!view.turn || view.turn.seat !== view.my_seat || view.turn.number <= this.#lastTurn || this.closed) return;
    this.#lastTurn = view.turn.number;
    this.#takeTurn(/** @type {MyTurn} */ (view)).catch(throwUncaught);
  }

  /** @param {MyTurn} view */
  async #takeTurn(view) {
    const { onTurn, onError = throwUncaught } = this.#options;
    const choice = await onTurn?.(view);
    if (typeof choice !== "string" || this.closed) return;
    const turn = view.turn.number;
    try {
      await (view.turn.kind === "bid" ? this.bid(/** @type {Bid} */ (choice), { turn }) : this.play(/** @type {Card} */ (choice), { turn }));
    } catch (error) {
      if (!(error instanceof WhistError)) throw error;
      // When the clock ran out first, the stream brings the next turn.
      if (error.code !== "stale_turn") this.#stream.tell(onError, error);
    }
  }
}
