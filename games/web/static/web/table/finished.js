// After the game: who won, the score sheet, and another game.

import { drawFan } from "../cards/card.js";
import { go, link } from "../navigation.js";
import { SEATS, nameOf, tallyText, teamOf } from "../players.js";
import { followTournament, tournamentOf } from "../tournament/follow.js";
import { outlook } from "../tournament/outlook.js";
import { button } from "../ui/controls.js";
import { el, focusIsIdle, redraw } from "../ui/dom.js";
import { titleBar } from "../ui/frame.js";
import { report } from "../ui/messages.js";
import { t } from "../words/index.js";
import { chat } from "./chat.js";
import { noticeBar } from "./notice-bar.js";
import { scoreSheet } from "./sheet.js";

export function finishedRoom(table, signal) {
  const { view } = table;
  const heading = el("h2", { tabindex: -1 }, verdict(view));
  const winners = el("p");
  const rematch = () => table.live.send("rematch").then(({ id }) => go({ table: id }));
  const tournament = tournamentOf(view);
  const onward = tournament
    ? link(t("tournament.back"), { tournament }, { class: "primary" })
    : view.my_seat && button(t("rematch"), rematch, { class: "primary" });
  const hasCompany = view.seats.filter((chair) => chair.kind === "human").length > 1;
  const result = el("section.panel.stack", null,
    el("div.verdict", null,
      drawFan(["CA", "DA", "SA", "HA"]),
      heading,
      winners,
      el("p.note", null, view.end_reason === "conceded" && `${t("end.conceded")} · `, tallyText(view, view.score)),
      tournament && view.my_seat && whatNext(tournament, signal),
    ),
    view.results.length > 0 && scoreSheet(view),
    el("div.row.centred", null, onward, link(t("lobby.back"), {})),
  );
  const node = el("div.room", null, titleBar(t("finished")), noticeBar(signal), el("div.room-panels", null, result, hasCompany && chat(table, signal)));
  document.title = "Whist";

  function update() {
    const seats = SEATS.filter((seat) => teamOf(seat) === view.winner?.toLowerCase());
    const [one, other] = seats.map((seat) => nameOf(table.view, seat));
    redraw(winners, one && t("end.winners", { one, other }));
    if (focusIsIdle()) heading.focus({ preventScroll: true });
  }
  return { node, update };
}

function whatNext(id, signal) {
  const node = el("div.next", { role: "status" });
  followTournament(id, signal, (tournament, standings) => redraw(node, outlook(tournament, standings)), report).catch(report);
  return node;
}

function verdict({ status, winner, my_seat }) {
  if (status === "abandoned") return t("end.abandoned");
  if (!winner) return t("end.draw");
  if (!my_seat) return t("end.team", { team: t(`team.${winner.toLowerCase()}`) });
  return t(winner.includes(my_seat) ? "end.won" : "end.lost");
}
