// A finished game never changes, but the organiser may change its match's result. This finds out, and says so.

import { tallyText } from "../players.js";
import { whist } from "../service.js";
import { t } from "../words/index.js";

const MAX_ROUNDS = 100;

/** A table doesn't name its round, but was made after that round began and before the next. */
export async function roundOf(view, tournament_id) {
  const { items } = await whist.request("GET /tournaments/{tournament_id}/rounds", { tournament_id, limit: MAX_ROUNDS });
  const begun = items.filter(({ started_at }) => started_at && new Date(started_at) <= new Date(view.created_at));
  return Math.max(1, ...begun.map(({ number }) => number));
}

/** Null while the game stands. Otherwise the `text` to say, and the `result` that counts instead, if there is one. */
export async function rulingOn(view, tournament_id, number) {
  const { matches } = await whist.request("GET /tournaments/{tournament_id}/rounds/{number}", { tournament_id, number });
  const match = matches.find(({ table_id }) => table_id === view.id);
  if (!match) return { text: t(view.status === "abandoned" ? "ruling.called_off" : "ruling.void"), result: null };
  const { result } = match;
  return result && differs(result, view) ? { text: `${t("ruling.changed")} ${inWords(result, view)}`, result } : null;
}

function differs(result, view) {
  const wasWalkover = view.end_reason === "conceded";
  if (result.forfeit || wasWalkover) return !(result.forfeit && wasWalkover && result.winner === view.winner);
  const total = (what, team) => view.results.reduce((sum, hand) => sum + hand[what][team], 0);
  return ["tricks", "points"].some((what) => ["ns", "ew"].some((team) => result[what][team] !== total(what, team)));
}

function inWords({ forfeit, winner, hands, score, points }, view) {
  if (forfeit) return t(winner.includes(view.my_seat) ? "ruling.walkover.won" : "ruling.walkover.lost");
  if (!hands.length) return t("ruling.not_played");
  const inPoints = score.ns === points.ns && score.ew === points.ew; // A classic drive counts tricks.
  return t(inPoints ? "ruling.points" : "ruling.tricks", { score: tallyText(view, score) });
}
