// A game against three bots, in three requests.

import { go } from "../navigation.js";
import { pace } from "../preferences.js";
import { gameChoice } from "../rules/choices.js";
import { toSend, withOptions } from "../rules/variants.js";
import { newEntropy, whist } from "../service.js";
import { button, rememberedChoice } from "../ui/controls.js";
import { el } from "../ui/dom.js";
import { t } from "../words/index.js";

/** The button, and under it the choices that it plays by. */
export function quickGame() {
  const game = gameChoice();
  const settings = el("div.settings", null, game.node, ["level", "length"].map(rememberedChoice));
  const shown = (name) => settings.querySelector(`[name="${name}"]`).value;
  return [button(t("quick.play"), () => start(game.picked(), shown("level"), shown("length")), { class: "primary large" }), settings];
}

async function start({ variant, rules }, level, length) {
  const { id } = await whist.request("POST /tables", {
    variant: variant.name,
    rules: toSend(variant, withOptions(variant, rules, length === "hand" ? { hands: 1 } : {})),
    seat: "S",
    turn_seconds: null,
    bot_delay_ms: pace().bot,
    hints: true,
  });
  await whist.request("POST /tables/{table_id}/bots", { table_id: id, level });
  await whist.request("POST /tables/{table_id}/start", { table_id: id, entropy: newEntropy() });
  go({ table: id });
}
