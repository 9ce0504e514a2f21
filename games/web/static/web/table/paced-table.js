// The table on show. It runs a little behind the real one, so that a finished trick and a score can be seen.

import { pace } from "../preferences.js";
import { whist } from "../service.js";
import { report } from "../ui/messages.js";
import { sleep } from "../ui/sleep.js";
import { History } from "./history.js";

const MAX_VIEWS_BEHIND = 8;
const MAX_EVENTS_TOLD = 16;
const SHORTEST_CLOCK_FOR_PAUSES = 10;

/** Dispatches "change" and "open", and with a `detail`: "event", "chat" and "refused". */
export class PacedTable extends EventTarget {
  view = null;
  /** The seats whose players are connected, once that is known. */
  connected = null;
  online = true;
  /** The event on which the table lingers, so that the player sees it: turned-up bids, or a trick, hand or game that has ended. */
  lingering = null;
  history = new History();
  /** I am giving up my seat, so losing it needs no explanation. */
  isLeaving = false;

  #events = [];
  #queue = [];

  constructor(id, signal) {
    super();
    this.id = id;
    this.signal = signal;
    /** The SDK's table, which takes my moves. */
    this.live = whist.followTable(id, {
      signal,
      onEvent: (event) => this.#events.push(event),
      onView: (view) => this.#enqueue(this.#events.splice(0), view),
      onPresence: (connected) => this.#change({ connected }),
      onChat: (line) => this.#tell("chat", line),
      onOnline: (online) => {
        if (online) this.#tell("open");
        if (online !== this.online) this.#change({ online });
      },
      onError: (error) => this.#tell("refused", error),
    });
  }

  async #enqueue(events, view) {
    if (!this.view && view.status !== "waiting") this.history.load(this.id).then(() => this.#tell("change"), report);
    if (this.#queue.push([events, view]) > 1) return; // The loop below is running already.
    while (this.#queue.length) {
      await this.#show(...this.#queue[0]);
      this.#queue.shift();
    }
  }

  /** After a lost connection, one view stands for many moves. The table then skips straight to it. */
  async #show(events, view) {
    events.forEach((event) => this.history.add(event));
    const isOneMove = events.filter((event) => "turn" in event).length === 1;
    for (const event of events.length > MAX_EVENTS_TOLD ? [] : events) {
      this.#tell("event", event);
      if (!isOneMove || !this.view.hand) continue;
      if (event.type === "bids_turned_up" && view.hand) await this.#linger(event, pace().score, view);
      if (event.type === "trick_won") await this.#linger(event, pace().trick, withTrickOnShow(this.view, view));
      if (event.type === "hand_scored") await this.#linger(event, pace().score, withScoreOnShow(this.view, event));
      if (event.type === "game_won" && view.hand) await this.#linger(event, pace().score, { ...this.view, games: event.games });
    }
    this.#change({ view, lingering: null });
  }

  /** A pause must never cost the player a turn. */
  async #linger(event, milliseconds, view) {
    const shortClock = (view.turn_seconds ?? Infinity) < SHORTEST_CLOCK_FOR_PAUSES;
    if (shortClock || document.hidden || this.#queue.length > MAX_VIEWS_BEHIND) return;
    this.#change({ view: withNobodyToMove(view), lingering: event });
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

const withNobodyToMove = (view) => ({ ...view, turn: null, hand: { ...view.hand, legal_cards: [] } });

/** No view has four cards on the cloth: the one after the fourth has them as its last trick. */
function withTrickOnShow(before, after) {
  const { plays } = (after.results.find(({ number }) => number === before.hand.number) ?? after.hand)?.last_trick ?? { plays: [] };
  const my_cards = before.hand.my_cards.filter((held) => !plays.some(({ card }) => card === held));
  return { ...before, hand: { ...before.hand, trick: plays, my_cards } };
}

/** Nor does any have a hand that is played out: the next is dealt at once. */
function withScoreOnShow(before, { tricks, score }) {
  return { ...before, score, hand: { ...before.hand, tricks, trick: [], last_trick: null, my_cards: [] } };
}
