// Follows one tournament. Notices tell of my rounds and of the end; entries and others' results have to be asked for.

import { followNotices } from "../notices.js";
import { whist } from "../service.js";

const REFRESH_MS = 10_000;
const RESULT_MS = 1500;

export const isOver = ({ status }) => status === "finished" || status === "cancelled";

/** The id of the tournament that made a table, if one did. */
export const tournamentOf = (view) => view.origin.match(/^tournament:(.+)/)?.[1];

/** Calls `onChange(tournament, standings)` until `signal` aborts. Gives a function that asks again at once. */
export async function followTournament(id, signal, onChange, onFailure) {
  let asked = 0;
  let wasUnsettled = false;
  const refreshQuietly = () => signal.aborted || refresh().catch(onFailure);
  async function refresh() {
    const attempt = ++asked;
    const tournament = await whist.request("GET /tournaments/{id}", { id });
    const standings = tournament.current_round && (await whist.request("GET /tournaments/{tournament_id}/standings", { tournament_id: id }));
    if (attempt !== asked || signal.aborted) return;
    onChange(tournament, standings || null);
    // A game's result reaches its tournament a moment after the last card, and no notice tells of that.
    const isUnsettled = tournament.venue === "online" && tournament.my_entry?.state === "playing" && !tournament.my_entry.table_id;
    if (isUnsettled && !wasUnsettled) setTimeout(refreshQuietly, RESULT_MS);
    wasUnsettled = isUnsettled;
  }
  await refresh();
  if (signal.aborted) return refresh;
  const timer = setInterval(() => document.hidden || refreshQuietly(), REFRESH_MS);
  signal.addEventListener("abort", () => clearInterval(timer));
  followNotices(signal, refreshQuietly);
  return refresh;
}
