// What the log says and the view does not: the cut for partners, and the moves that a bot made for a player.

import { SEATS, about } from "../players.js";
import { whist } from "../service.js";
import { cardName, t } from "../words/index.js";

export class History {
  /** The card that each player drew, by the seat that it gave them. */
  cut = null;
  #timeouts = new Map();
  #seatsThatMoved = new Set();

  /** Reads the events that came before the table's first view. */
  async load(table_id) {
    for (let after = 0, more = true; more; ) {
      const { events, has_more } = await whist.request("GET /tables/{table_id}/events", { table_id, after });
      events.forEach((event) => this.add(event));
      [after, more] = [events.at(-1)?.seq, has_more];
    }
  }

  add(event) {
    if (event.type === "partners_cut") this.cut = Object.fromEntries(event.draws.map(({ moves_to, card }) => [moves_to, card]));
    if (event.by === "timeout") this.#timeouts.set(event.seq, event);
    if (event.by === "player") this.#seatsThatMoved.add(event.seat);
  }

  /** How many of a player's turns a bot took, in one hand or in all. */
  timeouts(seat, hand) {
    return [...this.#timeouts.values()].filter((each) => each.seat === seat && (!hand || each.hand === hand)).length;
  }

  noShows() {
    return SEATS.filter((seat) => this.timeouts(seat) && !this.#seatsThatMoved.has(seat));
  }

  /** Sentences about one hand. */
  timeoutNotes(view, hand) {
    const counts = SEATS.map((seat) => [seat, this.timeouts(seat, hand)]).filter(([, count]) => count);
    return counts.map(([seat, count]) => about(view, seat, "stand_in.turns", { count }));
  }

  cutNote(view) {
    if (!this.cut) return null;
    return [...["N", "S", "E", "W"].map((seat) => about(view, seat, "cut.drew", { card: cardName(this.cut[seat]) })), t("cut.rule")].join(" ");
  }
}
