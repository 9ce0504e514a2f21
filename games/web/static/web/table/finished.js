// After the game: who won, the score sheet, and another game.

import { drawFan } from "../cards/card.js";
import { link } from "../navigation.js";
import { SEATS, about, hasRoom, nameOf, peopleAt, tallyText, teamOf } from "../players.js";
import { playerLink } from "../people/links.js";
import { ratingChange } from "../people/ratings.js";
import { followTournament, tournamentOf } from "../tournament/follow.js";
import { outlook } from "../tournament/outlook.js";
import { roundOf, rulingOn } from "../tournament/ruling.js";
import { el, focusIsIdle, redraw } from "../ui/dom.js";
import { titleBar } from "../ui/frame.js";
import { report } from "../ui/messages.js";
import { t } from "../words/index.js";
import { chat } from "./chat.js";
import { noticeBar } from "./notice-bar.js";
import { rematchOffer } from "./rematch.js";
import { gamesText } from "./scoring.js";
import { scoreSheet } from "./sheet.js";

export function finishedRoom(table, signal) {
  const { view } = table;
  const heading = el("h2", { tabindex: -1 });
  const [winners, score, next] = [el("p"), el("p.note"), el("div.next", { role: "status" })];
  let ruling = null;
  const tournament = tournamentOf(view);
  const rematch = !tournament && view.my_seat && view.end_reason !== "called_off" && rematchOffer(table, signal);
  const onward = tournament ? link(t("tournament.back"), { tournament }, { class: "primary" }) : rematch && rematch.button;
  const [reason, sheet] = [el("p"), el("div.stack")];
  const hasCompany = peopleAt(view).length > 1;
  const result = el("section.panel.stack", null,
    el("div.verdict", null,
      drawFan(["CA", "DA", "SA", "HA"]),
      heading,
      winners,
      reason,
      score,
      view.rated && view.my_seat && ratingChange(view, signal),
      tournament && view.my_seat && next,
    ),
    rematch && rematch.note,
    el("div.row.centred", null, onward, link(t("lobby.back"), {})),
    sheet,
    profileLinks(view),
  );
  const node = el("div.room", null, titleBar(t(view.rules.rubber ? "rubber.finished" : "finished")), noticeBar(signal, { except: table.id }), el("div.room-panels", null, result, hasCompany && chat(table, signal)));
  document.title = "Whist";

  function drawVerdict() {
    const { winner } = ruling ? ruling.result ?? {} : view;
    const seats = SEATS.filter((seat) => teamOf(seat) === winner?.toLowerCase());
    const [one, other] = seats.map((seat) => nameOf(table.view, seat));
    // In a tournament nobody can concede: such a game was awarded, or a pair withdrew.
    const ending = view.end_reason === "conceded" && `${t(tournament ? "end.walkover" : "end.conceded")} · `;
    redraw(heading, ruling ? ruledVerdict(ruling, view) : verdict(view));
    redraw(winners, one && t("end.winners", { one, other }));
    redraw(reason, !ruling && view.status === "abandoned" && whyCalledOff(table));
    redraw(score, ruling ? `${t("ruling.at_table")} ` : ending, view.rules.rubber ? gamesText(view) : tallyText(view, view.score));
  }

  function update() {
    drawVerdict();
    const cut = table.history.cutNote(view);
    redraw(sheet, view.results.length > 0 && scoreSheet(table), cut && el("p.note", null, cut));
    if (focusIsIdle()) heading.focus({ preventScroll: true });
  }

  if (tournament && view.my_seat) {
    followMatch(view, signal, (latest, whatNext) => {
      ruling = latest;
      drawVerdict();
      redraw(next, ruling && el("p", null, ruling.text), whatNext);
    }).catch(report);
  }
  return { node, update };
}

function whyCalledOff({ view, history }) {
  const people = peopleAt(view);
  if (view.end_reason === "called_off") {
    const absent = history.noShows().map((seat) => about(view, seat, "end.no_show"));
    return [...(absent.length ? absent : [t("end.no_show.someone")]), t("end.unrated")].join(" ");
  }
  if (hasRoom(view)) return t("end.never_started");
  if (people.length && people.every(({ away }) => away)) return t("end.deserted");
  return t(view.origin ? "end.by_organiser" : "end.stopped");
}

function profileLinks({ seats, my_seat }) {
  const others = seats.filter(({ user_id, seat }) => user_id && seat !== my_seat);
  return others.length > 0 && el("p.row.note", null, t("end.players"), others.map(({ user_id, name }) => playerLink({ id: user_id, name })));
}

/** Tells of the ruling and of what comes next together, so that they can't contradict each other. */
function followMatch(view, signal, onChange) {
  const id = tournamentOf(view);
  let round, shown;
  let asked = 0;
  async function check(tournament, standings) {
    const attempt = ++asked;
    // A round is costly to read, and a correction that matters shows in these.
    const state = JSON.stringify([tournament.my_entry, tournament.status, standings]);
    if (state === shown) return;
    round ??= await roundOf(view, id);
    const ruling = await rulingOn(view, id, round);
    if (attempt !== asked || signal.aborted) return;
    shown = state;
    onChange(ruling, outlook(tournament, standings));
  }
  return followTournament(id, signal, (...latest) => check(...latest).catch(report), report);
}

function ruledVerdict({ result }, { status, my_seat }) {
  if (result?.winner || result?.hands.length) return verdict({ winner: result.winner, my_seat });
  return t(status === "abandoned" ? "end.abandoned" : "end.void");
}

function verdict({ status, winner, my_seat, rules }) {
  if (status === "abandoned") return t("end.abandoned");
  if (!winner) return t("end.draw");
  const what = rules?.rubber ? "end.rubber" : "end";
  if (!my_seat) return t(`${what}.team`, { team: t(`team.${winner.toLowerCase()}`) });
  return t(`${what}.${winner.includes(my_seat) ? "won" : "lost"}`);
}
