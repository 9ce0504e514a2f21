// Takes me to my table when a round begins, from any screen. A table that I walked away from does not pull me back.

import { go } from "../navigation.js";
import { followNotices, tablesInPlay } from "../notices.js";
import { recall, remember } from "../preferences.js";
import { whist } from "../service.js";
import { me } from "../session.js";
import { report, toast } from "../ui/messages.js";
import { t } from "../words/index.js";

const MAX_REMEMBERED = 20;

/** The tables that this tab has shown. Those that I have really seen are also stored, for reloads and other tabs. */
const shown = new Set();
const seen = () => recall("tables")?.split(" ") ?? [];
const keyOf = (table) => `${me.id}:${table}`;
const isNew = (table) => !shown.has(keyOf(table)) && !seen().includes(keyOf(table));

export function goToEachRound(place, signal) {
  if (place.table) noteVisit(keyOf(place.table), signal);
  let asked = "";

  // A later notice of a table replaces its `round_started`, and a substitute gets none. So any new game is looked up.
  async function check(notices) {
    const tables = tablesInPlay(notices);
    const before = asked;
    asked = tables.sort().join();
    if (asked === before || !tables.some(isNew)) return;
    const { items } = await whist.request("GET /tournaments", { mine: true, limit: 100 }, { retryUntil: signal });
    const playing = items.filter(({ my_entry }) => my_entry?.state === "playing" && my_entry.table_id);
    const next = playing.find(({ my_entry }) => isNew(my_entry.table_id));
    // One tournament's game is not left for another's.
    if (!next || signal.aborted || playing.some(({ my_entry }) => my_entry.table_id === place.table)) return;
    go({ table: next.my_entry.table_id });
    toast(t(startsAgain(next) ? "tournament.restarted" : "tournament.round_begun", { name: next.name, round: next.my_entry.round }));
  }

  followNotices(signal, (notices) => check(notices).catch((error) => signal.aborted || report(error)));
}

/** Notes my table in this round. I get a second one only when the organiser changes a result. */
function startsAgain({ id, my_entry }) {
  const round = keyOf(`${id}:${my_entry.round}:`);
  const key = round + my_entry.table_id;
  const others = (recall("rounds")?.split(" ") ?? []).filter((each) => each !== key);
  remember("rounds", [key, ...others].slice(0, MAX_REMEMBERED).join(" "));
  return others.some((each) => each.startsWith(round));
}

function noteVisit(key, signal) {
  shown.add(key);
  const store = () => document.hidden || remember("tables", [key, ...seen().filter((each) => each !== key)].slice(0, MAX_REMEMBERED).join(" "));
  document.addEventListener("visibilitychange", store, { signal });
  store();
}
