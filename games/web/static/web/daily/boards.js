// The daily deal's boards: where they are, starting one, and following my results.

import { go } from "../navigation.js";
import { pace } from "../preferences.js";
import { whist } from "../service.js";
import { button } from "../ui/controls.js";
import { report } from "../ui/messages.js";
import { sleep } from "../ui/sleep.js";
import { t } from "../words/index.js";

const SOON_MS = 1000;
const REFRESH_MS = 30_000;

/** The `variant`, `day` and `number` of the daily board that a table plays, if it plays one. */
export function boardOf({ origin }) {
  const [kind, variant, day, number] = origin.split(":");
  return kind === "daily" ? { variant, day, number: Number(number) } : null;
}

/** The address of a day's page, or with `more` of a page under it. */
export const dailyPlace = ({ variant, day }, more) => ({ show: "daily", variant, ...(day && { day }), ...more });

export const isToday = ({ ends_at }) => whist.secondsUntil(ends_at) > 0;

export const finishedBoards = ({ boards }) => boards.filter(({ status }) => status === "finished");

export const canPlay = (deal, { status }) => status === "playing" || (status === "unplayed" && isToday(deal));

export const nextBoard = (deal) => deal.boards.find(({ status }) => status === "playing") ?? deal.boards.find((board) => canPlay(deal, board));

/** Starting a board again gives the same table, so one request both begins and resumes it. */
export function playButton({ variant, day }, { number, status }, attributes) {
  async function start() {
    const { id } = await whist.request("POST /daily/{variant}/boards/{number}/start", { variant, number, day, bot_delay_ms: pace().bot });
    go({ table: id });
  }
  return button(t(status === "playing" ? "daily.resume" : "daily.play", { number }), start, attributes);
}

/** The expert's result and the standings come a moment after my last card. */
function isSettled(deal) {
  const finished = finishedBoards(deal);
  const isCounted = !deal.is_ranked || ((deal.standing?.boards ?? 0) === finished.length && (deal.standing?.score ?? 0) === deal.score);
  return isCounted && finished.every(({ expert }) => expert);
}

/** Calls `onDeal` now, and again until `signal` aborts, since each new player moves the percentages. No notice tells of that. */
export async function followDeal({ variant, day }, signal, onDeal) {
  let deal = await whist.request("GET /daily/{variant}", { variant, day });
  await onDeal(deal);
  (async () => {
    for (let pause = SOON_MS; ; pause = Math.min(pause * 1.3, REFRESH_MS)) {
      await sleep(isSettled(deal) ? REFRESH_MS : pause);
      if (signal.aborted) return;
      if (document.hidden) continue;
      deal = await whist.request("GET /daily/{variant}", { variant, day }).catch(() => deal);
      if (!signal.aborted) await onDeal(deal);
    }
  })().catch(report);
}
