// The four players around the table, and the clock of the one to move.

import { drawFan, drawSuit, rankLabel } from "../cards/card.js";
import { chairOf, nameOf, partnerOf, sideOf, teamOf, teams } from "../players.js";
import { whist } from "../service.js";
import { el, icon } from "../ui/dom.js";
import { duration, t } from "../words/index.js";
import { bidTag } from "./bids.js";

export const HURRY_SECONDS = 8;

export function drawSeat({ view, connected, history }, seat) {
  const { hand, turn } = view;
  const chair = chairOf(view, seat);
  const name = nameOf(view, seat);
  const toMove = turn?.seat === seat;
  const held = 13 - hand.tricks.ns - hand.tricks.ew - hand.trick.filter((play) => play.seat === seat).length;
  const isOffline = chair.kind === "human" && seat !== view.my_seat && connected?.includes(seat) === false;
  const cut = hand.number === 1 && !(hand.tricks.ns + hand.tricks.ew) && history.cut?.[seat];
  const count = history.timeouts(seat, hand.number);
  const tag = (key, kind) => el("span.tag", { class: kind }, t(key));

  const classes = [teamOf(seat) === teams(view)[0] ? "us" : "them", toMove && "to-move", chair.away && "away"];
  return el("section.seat", { class: classes.filter(Boolean).join(" "), "data-side": sideOf(view, seat), "aria-label": t(`seat.${seat}`) },
    drawFan(Array(held).fill(null)),
    el("div.who", null,
      el("div.portrait", { "aria-hidden": "true" }, el("span.avatar", null, chair.is_bot ? icon("bot") : [...name][0].toUpperCase())),
      el("span.name", { title: name }, name),
    ),
    el("div.tags", null,
      bidTag(view, seat),
      view.my_seat && seat === partnerOf(view.my_seat) && tag("partner"),
      chair.is_bot && tag("bot", "unseen"),
      hand.dealer === seat && tag("dealer"),
      cut && el("span.tag.cut", null, `${t("cut")} ${rankLabel(cut)}`, drawSuit(cut[0])),
      count > 0 && !chair.away && el("span.tag.warning", null, t("stand_in.tag", { count })),
      chair.away ? tag("away", "warning") : isOffline && tag("offline", "warning"),
      chair.offers_concession && tag("concede.offered", "warning"),
    ),
  );
}

export const secondsLeft = ({ turn }) => whist.secondsUntil(turn?.deadline);

/** Lays a ring over the portrait of the player whose clock is running. */
export function showClock(seats, view) {
  const seconds = secondsLeft(view);
  seats.querySelector(".clock")?.remove();
  if (seconds === null) return;
  const kind = seconds >= 100 ? "long" : seconds <= HURRY_SECONDS && "short";
  const ring = el("span.clock", { class: kind, style: { "--left": Math.min(1, seconds / view.turn_seconds) } },
    seconds >= 100 ? duration(seconds, "narrow") : Math.ceil(seconds),
  );
  seats.querySelector(".to-move .portrait").append(ring);
}
