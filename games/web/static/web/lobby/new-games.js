// Takes me to a table that starts while I am elsewhere in the lobby, since its clock is running.

import { goToTable } from "../navigation.js";
import { followNotices, tablesInPlay } from "../notices.js";
import { MAX_LIVE_SECONDS, peopleAt } from "../players.js";
import { recall, remember } from "../preferences.js";
import { whist } from "../service.js";
import { me } from "../session.js";
import { tournamentOf } from "../tournament/follow.js";
import { report, toast } from "../ui/messages.js";
import { sleep } from "../ui/sleep.js";
import { t } from "../words/index.js";

/** Tells my other tabs that this one shows the game. */
export const claimGame = (id) => remember("called", id);

/** My tables in play. It outlasts a screen, since a game may start while the next screen's stream opens. */
let known = null;

export function goToNewGames(place, signal) {
  async function answerCall(id) {
    // A tab that has the table open goes first, and then one that I can see.
    const pause = sleep((document.hidden ? 1500 : 400) + Math.random() * 400);
    const [view] = await Promise.all([whist.request("GET /tables/{id}", { id }), pause]);
    if (signal.aborted || recall("called") === id || tournamentOf(view) || !isLive(view)) return;
    claimGame(id);
    goToTable(id);
    toast(t("notice.begun"));
  }

  followNotices(signal, (notices) => {
    const tables = tablesInPlay(notices);
    const fresh = known?.user === me.id && tables.find((id) => !known.tables.includes(id));
    known = { user: me.id, tables };
    if (fresh && !place.table) answerCall(fresh).catch(report); // A table's screens have a notice bar.
  });
}

const isLive = (view) => (view.turn_seconds ? view.turn_seconds <= MAX_LIVE_SECONDS : peopleAt(view).length > 1);
