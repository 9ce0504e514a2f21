// The page's one stream of my notices, which all listeners share.

import { whist } from "./service.js";
import { checkSessionSoon, isLostSession } from "./session.js";
import { report } from "./ui/messages.js";

const IN_PLAY = ["match_found", "round_started", "game_started", "your_turn"];
const MIN_MS_BETWEEN_REFRESHES = 2000;

const listeners = new Set();
let stream = null;
let latest = null;

export const tablesInPlay = (notices) => notices.filter(({ kind, table_id }) => table_id && IN_PLAY.includes(kind)).map(({ table_id }) => table_id);

/** Calls `onNotices` until `signal` aborts. */
export function followNotices(signal, onNotices) {
  if (signal.aborted) return;
  listeners.add(onNotices);
  signal.addEventListener("abort", () => {
    listeners.delete(onNotices);
    if (listeners.size) return;
    stream?.close();
    stream = latest = null;
  });
  stream ??= whist.followNotices({ onNotices: tellAll, onError: (error) => (isLostSession(error) ? checkSessionSoon(signal) : report(error)) });
  if (latest) onNotices(latest);
}

/** For a list that notices outdate. Twenty tabs hear each notice, so a hidden one waits until it is seen. */
export function refreshOnNotices(signal, refresh) {
  let [isStale, isResting] = [false, false];
  function catchUp() {
    if (!isStale || isResting || document.hidden || signal.aborted) return;
    [isStale, isResting] = [false, true];
    refresh();
    setTimeout(() => {
      isResting = false;
      catchUp();
    }, MIN_MS_BETWEEN_REFRESHES);
  }
  document.addEventListener("visibilitychange", catchUp, { signal });
  followNotices(signal, () => {
    isStale = true;
    catchUp();
  });
}

function tellAll(notices) {
  latest = notices;
  for (const onNotices of [...listeners]) onNotices(notices);
}
