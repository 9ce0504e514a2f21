// The form for a table of one's own.

import { go } from "../navigation.js";
import { chosen, pace } from "../preferences.js";
import { whist } from "../service.js";
import { me, rename } from "../session.js";
import { checkbox, choice, form, openDialog, rememberedChoice, submitButton } from "../ui/controls.js";
import { el, redraw } from "../ui/dom.js";
import { report, toast } from "../ui/messages.js";
import { duration, t } from "../words/index.js";
import { nameField } from "./account.js";

const TARGETS = [5, 7, 9, 13];
const CLOCKS = [15, 30, 60, 86_400];

const ruleChoice = (name, values) => choice(t(`rule.${name}`), name, values.map((value) => [value, t(`rule.${name}.${value}`)]));

function variantFields() {
  const isClassic = chosen("variant") === "classic";
  const lengths = [["", t("length.hand")], ...TARGETS.map((target) => [target, t("length.target", { target })])];
  return [
    choice(t("length"), "target", lengths, isClassic ? 5 : 13),
    isClassic ? ruleChoice("trump", ["turned", "rotation"]) : ruleChoice("pass_book", [6, 7]),
  ];
}

/** With a `friend`, that player is invited to it. */
export function openNewTable(friend) {
  const byVariant = el("div.fields", null, variantFields());
  const variant = rememberedChoice("variant");
  variant.addEventListener("change", () => redraw(byVariant, variantFields()));
  const clocks = [...CLOCKS.map((seconds) => [seconds, duration(seconds)]), ["", t("clock.none")]];
  openDialog(t("new"), form("stack", (values) => create(values, friend),
    el("div.fields", null, me.is_guest && nameField(), variant),
    byVariant,
    el("div.fields", null, choice(t("clock"), "clock", clocks, 30), ruleChoice("partners", ["seats", "cut"])),
    checkbox(t("new.public"), "public"),
    checkbox(t("new.hints"), "hints"),
    checkbox(t("new.open_tricks"), "open_tricks"),
    submitButton(t("new.make")),
  ));
}

async function create(values, friend) {
  await rename(values.name);
  const { id } = await whist.request("POST /tables", {
    variant: values.variant,
    rules: {
      ...(values.target ? { target: Number(values.target) } : { hands: 1 }),
      partners: values.partners,
      trump: values.trump,
      pass_book: values.pass_book && Number(values.pass_book),
      open_tricks: "open_tricks" in values,
    },
    visibility: "public" in values ? "public" : "private",
    turn_seconds: Number(values.clock) || null,
    bot_delay_ms: pace().bot,
    hints: "hints" in values,
  });
  go({ table: id });
  if (friend) whist.request("POST /tables/{table_id}/invitations", { table_id: id, user_id: friend.id }).then(() => toast(t("invite.sent", friend)), report);
}
