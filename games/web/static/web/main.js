// The reference client. The SDK behind service.js talks to the API, and these files draw.

import { goToNewGames } from "./lobby/new-games.js";
import { showAgain } from "./navigation.js";
import { keepPushing } from "./push.js";
import { loadVariants } from "./rules/variants.js";
import { showBoardResults, showComparison } from "./screens/daily-results.js";
import { showDaily } from "./screens/daily.js";
import { showFailure } from "./screens/failure.js";
import { showFriends } from "./screens/friends.js";
import { showInvite } from "./screens/invite.js";
import { showLeaderboard } from "./screens/leaderboard.js";
import { showLobby } from "./screens/lobby.js";
import { showProfile } from "./screens/profile.js";
import { showDailyReplay, showReplay } from "./screens/replay.js";
import { showSignedOut } from "./screens/signed-out.js";
import { showTable } from "./screens/table.js";
import { showTournament } from "./screens/tournament.js";
import { ensureSignedIn, isSomeoneElseNow } from "./session.js";
import { goToEachRound } from "./tournament/next-table.js";
import { el } from "./ui/dom.js";
import { language } from "./words/index.js";

let visit = new AbortController();

function screenFor(place) {
  if (place.invite) return showInvite;
  if (place.tournament) return showTournament;
  if (place.table) return place.hand ? showReplay : showTable;
  if (place.player) return showProfile;
  if (place.show === "daily") return dailyScreenFor(place);
  if (place.show === "leaderboard") return showLeaderboard;
  return place.show === "friends" ? showFriends : showLobby;
}

function dailyScreenFor(place) {
  if (place.result) return showDailyReplay;
  if (place.with) return showComparison;
  return place.board ? showBoardResults : showDaily;
}

/** A screen fills its own `root`, and stops all that it started when `signal` aborts. */
async function show() {
  visit.abort();
  visit = new AbortController();
  const { signal } = visit;
  const place = Object.fromEntries(new URLSearchParams(location.search));
  const screen = document.getElementById("screen");
  const root = el("div");
  screen.replaceChildren(root);
  screen.focus();
  document.documentElement.lang = language();
  document.title = "Whist";
  try {
    const [obstacle] = await Promise.all([ensureSignedIn(), loadVariants()]);
    if (signal.aborted) return;
    if (obstacle) return await showSignedOut(root, obstacle);
    goToEachRound(place, signal);
    goToNewGames(place, signal);
    keepPushing(signal);
    await screenFor(place)(root, place, signal);
  } catch (error) {
    showFailure(root, error);
  }
}

addEventListener("popstate", show);
// A tab that was asleep may have missed the storage event.
for (const type of ["storage", "visibilitychange"]) addEventListener(type, () => isSomeoneElseNow() && showAgain());
show();
