// The score sheet. Each scored hand leads to its replay.

import { drawSuit } from "../cards/card.js";
import { link } from "../navigation.js";
import { teamName, teams } from "../players.js";
import { variantNamed } from "../rules/variants.js";
import { openDialog } from "../ui/controls.js";
import { el, redraw } from "../ui/dom.js";
import { t } from "../words/index.js";
import { scoreNotes } from "./scoring.js";
import { drawTakenTrick } from "./trick.js";

/** What a hand is played for: its contract, or else its trumps. */
export function drawGoal({ contract, trump }) {
  if (contract) return t(`bid.${contract}`);
  return trump === "NT" ? t("trump.none") : drawSuit(trump);
}

export const goalName = ({ variant }) => t(variantNamed(variant).has_bidding ? "contract" : "trump");

export function scoreSheet({ view, history }) {
  const sides = teams(view);
  const heads = [t("hand"), goalName(view), t("tricks"), ...sides.map((team) => teamName(view, team))];
  const replay = (number) => link(t("replay"), { table: view.id, hand: number }, { class: "small", "aria-label": t("replay.of", { number }) });
  const total = (name, tally) => el("tr", null, el("th", { scope: "row", colspan: 3 }, name), sides.map((team) => el("td", null, tally[team])), el("td"));
  const gamesPlayed = view.games.ns + view.games.ew;

  function drawHand(result) {
    const notes = [...scoreNotes(view, result), ...history.timeoutNotes(view, result.number)];
    return el("tbody", null,
      el("tr", null,
        el("th", { scope: "row" }, result.number),
        el("td", null, drawGoal(result)),
        el("td", null, sides.map((team) => result.tricks[team]).join("–")),
        sides.map((team) => el("td", null, result.points[team])),
        el("td", null, replay(result.number)),
      ),
      notes.length > 0 && el("tr.remarks", null, el("td.note", { colspan: 6 }, notes.join(" "))),
    );
  }

  /** A rubber's game is ruled off under its last hand. */
  function drawGameEnd({ game }, next) {
    if (game > gamesPlayed || next?.game === game) return null;
    const sum = (team) => view.results.filter((each) => each.game === game).reduce((points, each) => points + each.points[team], 0);
    const score = { ns: sum("ns"), ew: sum("ew") };
    return el("tbody.game-end", null, total(t("rubber.game_to", { number: game, team: teamName(view, score.ns > score.ew ? "ns" : "ew") }), score));
  }

  const isRubberOver = view.rules.rubber && view.end_reason === "played_out";
  return el("table.sheet", { "aria-label": t("sheet") },
    el("thead", null, el("tr", null, heads.map((text) => el("th", { scope: "col" }, text)), el("td"))),
    view.results.map((result, index) => [drawHand(result), drawGameEnd(result, view.results[index + 1])]),
    el("tfoot", null, !isRubberOver && total(t("score"), view.score), view.rules.rubber && total(t("rubber.games"), view.games)),
  );
}

/** It follows the table while it is open, since the game goes on and the history may come late. */
export function openSheet(table) {
  const body = el("div.stack");
  function draw() {
    const { view, history } = table;
    if (!view.hand) return;
    const past = view.hand.past_tricks.map((trick) => drawTakenTrick(view, trick));
    const notes = [history.timeoutNotes(view, view.hand.number).join(" "), history.cutNote(view)];
    redraw(body,
      view.results.length ? scoreSheet(table) : el("p", null, t("sheet.none")),
      notes.filter(Boolean).map((note) => el("p.note", null, note)),
      past.length > 0 && [el("h3", null, t("sheet.past")), el("div.past", null, past)],
    );
  }
  draw();
  table.addEventListener("change", draw);
  openDialog(t("sheet"), body).addEventListener("close", () => table.removeEventListener("change", draw));
}
