// The score sheet. Each scored hand leads to its replay.

import { drawSuit } from "../cards/card.js";
import { link } from "../navigation.js";
import { about, teamName, teamOf, teams } from "../players.js";
import { openDialog } from "../ui/controls.js";
import { el, redraw } from "../ui/dom.js";
import { t } from "../words/index.js";
import { drawTakenTrick } from "./trick.js";

/** What a hand is played for: its contract, or else its trumps. */
export function drawGoal({ contract, trump }) {
  if (contract) return t(`bid.${contract}`);
  return trump === "NT" ? t("trump.none") : drawSuit(trump);
}

/** Who bid grand, and whether it failed, which is why the other side may score more than its tricks. */
export function grandNote(view, { bidder, tricks }) {
  if (!bidder) return null;
  const failed = tricks[teamOf(bidder)] < 7;
  return about(view, bidder, failed ? "grand.failed" : "grand.made");
}

export function scoreSheet({ view, history }) {
  const sides = teams(view);
  const heads = [t("hand"), t(view.variant === "classic" ? "trump" : "contract"), t("tricks"), ...sides.map((team) => teamName(view, team))];
  const replay = (number) => link(t("replay"), { table: view.id, hand: number }, { class: "small", "aria-label": t("replay.of", { number }) });
  const hands = view.results.map((result) => {
    const notes = [grandNote(view, result), ...history.timeoutNotes(view, result.number)].filter(Boolean);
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
  });
  return el("table.sheet", { "aria-label": t("sheet") },
    el("thead", null, el("tr", null, heads.map((text) => el("th", { scope: "col" }, text)), el("td"))),
    hands,
    el("tfoot", null, el("tr", null, el("th", { scope: "row", colspan: 3 }, t("score")), sides.map((team) => el("td", null, view.score[team])), el("td"))),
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
