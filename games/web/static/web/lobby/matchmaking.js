// Waiting in the queue for three other players. The dialog is open for as long as the entry stands.

import { go } from "../navigation.js";
import { chosen } from "../preferences.js";
import { whist } from "../service.js";
import { button, openDialog } from "../ui/controls.js";
import { el } from "../ui/dom.js";
import { reportOutage, toast } from "../ui/messages.js";
import { sleep } from "../ui/sleep.js";
import { duration, t } from "../words/index.js";

const BOTS_AFTER_SECONDS = 30;

export async function findPlayers(signal) {
  const wish = { variant: chosen("variant"), bots_after_seconds: BOTS_AFTER_SECONDS, bot_level: chosen("level") };
  await awaitMatch(await whist.request("POST /matchmaking", wish).catch(entryIfMatched), signal);
}

/** An entry outlives a reload, and three others would be seated with a player who isn't looking. */
export async function resumeSearch(signal) {
  const entry = await myEntry({ retryUntil: signal });
  if (entry?.status === "waiting" && !signal.aborted) await awaitMatch(entry, signal);
}

async function awaitMatch(entry, signal) {
  const dialog = openDialog(t("match.title"), el("progress", { "aria-hidden": "true" }), el("p", null, describe(entry)), button(t("cancel"), () => dialog.close()));
  const closed = new Promise((resolve) => dialog.addEventListener("close", resolve));
  const retrying = { retryUntil: signal, onRetry: reportOutage };
  try {
    while (entry?.status === "waiting" && dialog.open && !signal.aborted) {
      await Promise.race([sleep(1000), closed]);
      entry = await myEntry(retrying);
    }
  } finally {
    dialog.close();
  }
  if (entry?.status === "waiting") entry = await whist.request("DELETE /matchmaking", {}, retrying).catch(entryIfMatched);
  if (entry?.status === "matched") go({ table: entry.table_id });
  else if (entry) toast(t("match.lapsed"));
}

function describe({ variant, bots_after_seconds }) {
  const name = t(`variant.${variant}.full`);
  return bots_after_seconds === null ? name : t("match.note", { variant: name, wait: duration(bots_after_seconds) });
}

const myEntry = (retrying) => whist.request("GET /matchmaking", {}, retrying).catch((error) => (error.code === "not_found" ? null : Promise.reject(error)));

/** Where a match came first, three others are waiting at its table. */
const entryIfMatched = (error) => (error.code === "already_seated" ? myEntry() : Promise.reject(error));
