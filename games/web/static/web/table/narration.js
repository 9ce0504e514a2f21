// Tells a screen reader what the eye sees at the table.

import { about, isMyTurn, nameOf, partnerOf, tallyText } from "../players.js";
import { announce } from "../ui/messages.js";
import { cardName, duration, t } from "../words/index.js";
import { sayBid } from "./bids.js";
import { request } from "./moves.js";
import { gameWonText, gamesText, scoreNotes } from "./scoring.js";
import { HURRY_SECONDS, secondsLeft } from "./seats.js";

const LINES = {
  bid_made: sayBid,
  secret_bid_made: (view, { seat, my_bid }) => about(view, seat, "said.secret_bid", { bid: t(`bid.${my_bid}`) }),
  bids_turned_up: (view, { bids }) => [`${t("bid.turned_up")}.`, ...bids.map((call) => sayBid(view, call))].join(" "),
  contract_set: (view, { contract }) => `${t(`bid.${contract}`)}. ${t(`goal.${contract}`)}`,
  card_played: (view, { seat, card }) => about(view, seat, "said.card", { card: card ? cardName(card) : t("card.hidden") }),
  trick_won: (view, { seat, tricks }) => `${about(view, seat, "said.trick")} ${t("tricks")}: ${tallyText(view, tricks)}.`,
  hand_scored: (view, { points, score, honours }) => [
    `${t("points")}: ${tallyText(view, points)}.`, ...scoreNotes(view, { honours }), `${t("score")}: ${tallyText(view, score)}.`,
  ].join(" "),
  game_won: (view, event) => `${gameWonText(view, event)}. ${gamesText(view, event.games)}.`,
  seat_away: (view, { seat }) => about(view, seat, "away.now"),
  concession_offered: (view, { seat }) => about(view, seat, "said.concession"),
};

function opening(view) {
  const { number, trump } = view.hand;
  return [
    `${t("hand")} ${number}.`,
    view.my_seat && number === 1 && t("said.partner", { name: nameOf(view, partnerOf(view.my_seat)) }),
    trump === "NT" ? `${t("trump.none")}.` : `${t("trump")}: ${t(`suit.${trump}`)}.`,
  ].filter(Boolean).join(" ");
}

/** Returns a function to call at each change and each tick of the clock. */
export function narrate(table, signal) {
  const said = {};
  function once(topic, moment, text) {
    if (said[topic] !== moment) announce(text);
    said[topic] = moment;
  }
  table.addEventListener("event", ({ detail }) => LINES[detail.type] && announce(LINES[detail.type](table.view, detail)), { signal });

  return () => {
    const { view } = table;
    const title = isMyTurn(view) ? `${t("turn.mine")} · Whist` : "Whist";
    if (document.title !== title) document.title = title;
    once("hand", view.hand.number, opening(view));
    if (!isMyTurn(view)) return;
    once("turn", view.turn.number, request(view));
    const seconds = secondsLeft(view) ?? Infinity;
    if (seconds <= HURRY_SECONDS) once("hurry", view.turn.number, t("clock.left", { time: duration(seconds) }));
  };
}
