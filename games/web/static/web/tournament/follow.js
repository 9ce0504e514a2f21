// Follows one tournament. Notices tell of my rounds and of the end; entries and others' results have to be asked for.

import { get } from "./http.js";
import { followNotices } from "./notices.js";

const REFRESH_MS = 10_000;

export const tournamentPath = (id) => `/tournaments/${encodeURIComponent(id)}`;

export const isOver = ({ status }) => status === "finished" || status === "cancelled";

/** The id of the tournament that made a table, if one did. */
export const tournamentOf = (view) => view.origin.match(/^tournament:(.+)/)?.[1];

/** Calls `onChange(tournament, standings)` until `signal` aborts. Gives a function that asks again at once. */
export async function followTournament(id, signal, onChange, onFailure) {
  let asked = 0;
  async function refresh() {
    const attempt = ++asked;
    const tournament = await get(tournamentPath(id));
    const standings = tournament.current_round && (await get(`${tournamentPath(id)}/standings`));
    if (attempt === asked && !signal.aborted) onChange(tournament, standings);
  }
  await refresh();
  if (signal.aborted) return refresh;
  const refreshQuietly = () => refresh().catch(onFailure);
  const timer = setInterval(() => document.hidden || refreshQuietly(), REFRESH_MS);
  signal.addEventListener("abort", () => clearInterval(timer));
  followNotices(signal, refreshQuietly, onFailure);
  return refresh;
}
