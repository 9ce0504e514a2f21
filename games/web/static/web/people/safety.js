// Blocking and reporting a player.

import { showAgain } from "../navigation.js";
import { whist } from "../service.js";
import { button, choice, field, form, openDialog, submitButton } from "../ui/controls.js";
import { toast } from "../ui/messages.js";
import { t } from "../words/index.js";

const REASONS = ["abuse", "cheating", "offensive_name", "spam", "other"];

export async function safetyButtons(user_id) {
  const { items } = await whist.request("GET /me/blocks", { limit: 100 });
  const isBlocked = items.some((block) => block.user_id === user_id);
  const toggle = () => whist.request(`${isBlocked ? "DELETE" : "PUT"} /me/blocks/{user_id}`, { user_id }).then(showAgain);
  return [button(t(isBlocked ? "unblock" : "block"), toggle, { class: "small" }), button(t("report"), () => openReport(user_id), { class: "small" })];
}

function openReport(user_id) {
  async function send(values) {
    await whist.request("POST /reports", { user_id, ...values });
    dialog.close();
    toast(t("report.sent"));
  }
  const dialog = openDialog(t("report"), form("stack", send,
    choice(t("report.reason"), "reason", REASONS.map((reason) => [reason, t(`report.${reason}`)])),
    field(t("report.details"), { name: "details", maxLength: 1000, autocomplete: "off" }),
    submitButton(t("chat.send")),
  ));
}
