// The form for a table of one's own.

import { go } from "../navigation.js";
import { pace } from "../preferences.js";
import { rulesForm } from "../rules/form.js";
import { whist } from "../service.js";
import { me, rename } from "../session.js";
import { checkbox, choice, form, openDialog, submitButton } from "../ui/controls.js";
import { el } from "../ui/dom.js";
import { report, toast } from "../ui/messages.js";
import { duration, t } from "../words/index.js";
import { nameField } from "./account.js";

const CLOCKS = [15, 30, 60, 86_400];

/** With a `friend`, that player is invited to it. */
export function openNewTable(friend) {
  const game = rulesForm();
  const clocks = [...CLOCKS.map((seconds) => [seconds, duration(seconds)]), ["", t("clock.none")]];
  openDialog(t("new"), form("stack", (values) => create(game.read(), values, friend),
    me.is_guest && nameField(),
    game.node,
    choice(t("clock"), "clock", clocks, 30),
    checkbox(t("new.public"), "public"),
    checkbox(t("new.hints"), "hints"),
    submitButton(t("new.make")),
  ));
}

async function create(game, values, friend) {
  await rename(values.name);
  const { id } = await whist.request("POST /tables", {
    ...game,
    visibility: "public" in values ? "public" : "private",
    turn_seconds: Number(values.clock) || null,
    bot_delay_ms: pace().bot,
    hints: "hints" in values,
  });
  go({ table: id });
  if (friend) whist.request("POST /tables/{table_id}/invitations", { table_id: id, user_id: friend.id }).then(() => toast(t("invite.sent", friend)), report);
}
