// Why a hand scored as it did, and how a rubber stands.

import { about, tallyText, teamName, teamOf, teams } from "../players.js";
import { el } from "../ui/dom.js";
import { t } from "../words/index.js";

/** Who bid grand, and whether it failed, which is why the other side may score more than its tricks. */
function grandNote(view, { bidder, tricks }) {
  if (!bidder) return null;
  if (tricks[teamOf(bidder)] >= 7) return about(view, bidder, "grand.made");
  return about(view, bidder, view.rules.failed_grand === 1 ? "grand.failed" : "grand.doubled");
}

function honoursNote(view, { honours }) {
  const team = teams(view).find((each) => honours[each] > 0);
  return team && t("honours.scored", { team: teamName(view, team), count: honours[team] });
}

/** Sentences about a scored hand. */
export const scoreNotes = (view, result) => [grandNote(view, result), honoursNote(view, result)].filter(Boolean);

export const gamesText = (view, games = view.games) => `${t("rubber.games")}: ${tallyText(view, games)}`;

export const gameWonText = (view, { team, games }) => t("rubber.game_won", { team: teamName(view, team.toLowerCase()), number: games.ns + games.ew });

/** With honours, both teams can score in one hand. */
export function drawHandScored(view, { tricks, points, honours }) {
  const scorers = teams(view).filter((team) => points[team] > 0);
  const headings = scorers.map((team) => t("outcome", { team: teamName(view, team), count: points[team] }));
  const bidder = view.hand.bids.find(({ bid }) => bid === "grand")?.seat;
  return [
    (headings.length ? headings : [t("outcome.none")]).map((text) => el("h2", null, text)),
    [`${t("tricks")}: ${tallyText(view, tricks)}`, ...scoreNotes(view, { bidder, tricks, honours })].map((text) => el("p.note", null, text)),
  ];
}

export function drawGameWon(view, event) {
  return [el("h2", null, gameWonText(view, event)), el("p.note", null, gamesText(view, event.games)), el("p.note", null, t("rubber.again"))];
}
