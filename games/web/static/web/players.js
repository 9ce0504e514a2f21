// Seats and teams, as seen from the reader's chair.

import { t } from "./words/index.js";

export const SEATS = ["N", "E", "S", "W"];
const SIDES = ["bottom", "left", "top", "right"];

export const chairOf = (view, seat) => view.seats[SEATS.indexOf(seat)];
export const partnerOf = (seat) => SEATS[(SEATS.indexOf(seat) + 2) % 4];
export const teamOf = (seat) => ("NS".includes(seat) ? "ns" : "ew");
export const isMyTurn = (view) => Boolean(view.turn) && view.turn.seat === view.my_seat;
export const hasRoom = ({ seats }) => seats.some((chair) => chair.kind === "empty");
export const peopleAt = ({ seats }) => seats.filter((chair) => chair.kind === "human");

/** A longer turn makes a correspondence game. */
export const MAX_LIVE_SECONDS = 3600;

/** I sit at the bottom. A spectator looks over South's shoulder. */
export const sideOf = (view, seat) => SIDES[(SEATS.indexOf(seat) - SEATS.indexOf(view.my_seat ?? "S") + 4) % 4];

/** Both teams, mine first. */
export const teams = (view) => (view.my_seat && teamOf(view.my_seat) === "ew" ? ["ew", "ns"] : ["ns", "ew"]);

export function teamName(view, team) {
  return view.my_seat ? t(team === teams(view)[0] ? "we" : "they") : t(`team.${team}`);
}

/** Bots of one level share a name, so they go by their seats. */
export function nameOf(view, seat) {
  const chair = chairOf(view, seat);
  return chair.kind === "human" && chair.name ? chair.name : t(`seat.${seat}`);
}

/** "We 3, They 1". */
export const tallyText = (view, tally) => teams(view).map((team) => `${teamName(view, team)} ${tally[team]}`).join(", ");

/** t(key) about a seat, in the key's `.me` form where it is mine. */
export function about(view, seat, key, values) {
  return t(seat === view.my_seat ? `${key}.me` : key, { name: nameOf(view, seat), ...values });
}
