// Waiting in the queue for three other players. The dialog is open for as long as the entry stands.

import { goToTable } from "../navigation.js";
import { chosen } from "../preferences.js";
import { pushSwitch } from "../push.js";
import { variantChoice } from "../rules/choices.js";
import { titleOf } from "../rules/variants.js";
import { whist } from "../service.js";
import { isUnnamed, rename } from "../session.js";
import { button, checkbox, form, openDialog, rememberedChoice, submitButton } from "../ui/controls.js";
import { el, redraw } from "../ui/dom.js";
import { report, reportOutage, toast } from "../ui/messages.js";
import { sleep } from "../ui/sleep.js";
import { duration, t } from "../words/index.js";
import { nameField } from "./account.js";

const BOTS_AFTER_SECONDS = 30;

export function openSearch(signal) {
  async function search(values) {
    await rename(values.name);
    const entry = await whist.request("POST /matchmaking", {
      variant: values.variant,
      pace: values.match_pace,
      bots_after_seconds: "people_only" in values ? null : BOTS_AFTER_SECONDS,
      bot_level: chosen("level"),
      with_bot_accounts: "with_bot_accounts" in values,
    }).catch(entryIfMatched);
    dialog.close();
    awaitMatch(entry, signal).catch(report);
  }
  const waiting = el("div.note");
  const dialog = openDialog(t("match"), form("stack", search,
    isUnnamed() && nameField({ autofocus: true }),
    el("div.fields", null, variantChoice(), rememberedChoice("match_pace")),
    el("p.note", null, t("match.rules")),
    waiting,
    checkbox(t("match.people_only"), "people_only"),
    checkbox(t("match.bot_accounts"), "with_bot_accounts"),
    submitButton(t("match.search")),
  ));
  showWhoWaits(waiting, dialog);
}

async function showWhoWaits(node, dialog) {
  while (dialog.open && dialog.isConnected) {
    const queues = await whist.request("GET /lobby/queues").catch(() => null);
    const lines = queues?.filter(({ people }) => people).map((each) => t("match.queue", { game: describeQueue(each), count: each.people }));
    if (lines) redraw(node, (lines.length ? lines : [t("match.nobody")]).map((line) => el("p", null, line)));
    await sleep(2000);
  }
}

/** An entry outlives a reload, and three others would be seated with a player who isn't looking. */
export async function resumeSearch(signal) {
  const entry = await myEntry({ retryUntil: signal });
  if (entry?.status === "waiting" && !signal.aborted) await awaitMatch(entry, signal);
}

async function awaitMatch(entry, signal) {
  const count = el("strong", { role: "status" });
  const dialog = openDialog(t("match.title"),
    el("progress", { "aria-hidden": "true" }),
    count,
    el("p", null, describe(entry)),
    entry.pace === "correspondence" && pushSwitch({ offerOnly: true }),
    button(t("cancel"), () => dialog.close()),
  );
  const closed = new Promise((resolve) => dialog.addEventListener("close", resolve));
  const retrying = { retryUntil: signal, onRetry: reportOutage };
  try {
    while (entry?.status === "waiting" && dialog.open && !signal.aborted) {
      showCount(count, entry);
      await Promise.race([sleep(1000), closed]);
      entry = await myEntry(retrying);
    }
  } finally {
    dialog.close();
  }
  const walkedOff = signal.aborted && entry?.status === "waiting";
  if (entry?.status === "waiting") entry = await whist.request("DELETE /matchmaking", {}, retrying).catch(entryIfMatched);
  if (entry?.status === "matched") goToTable(entry.table_id);
  else if (entry) toast(t(entry.status === "cancelled" ? "match.cancelled" : "match.lapsed"));
  else if (walkedOff) toast(t("match.left"));
}

async function showCount(node, { variant, pace, is_busy }) {
  if (is_busy) return redraw(node, t("match.busy"));
  const queues = await whist.request("GET /lobby/queues").catch(() => []);
  const people = queues.find((each) => each.variant === variant && each.pace === pace)?.people;
  if (people) redraw(node, t("match.waiting", { count: people }));
}

const describeQueue = ({ variant, pace }) => `${titleOf(variant)}, ${t(`match_pace.${pace}`)}`;

function describe(entry) {
  const game = describeQueue(entry);
  return entry.bots_after_seconds === null ? game : t("match.note", { game, wait: duration(entry.bots_after_seconds) });
}

const myEntry = (retrying) => whist.request("GET /matchmaking", {}, retrying).catch((error) => (error.code === "not_found" ? null : Promise.reject(error)));

/** Where a match came first, three others are waiting at its table. */
const entryIfMatched = (error) => (error.code === "already_seated" ? myEntry() : Promise.reject(error));
