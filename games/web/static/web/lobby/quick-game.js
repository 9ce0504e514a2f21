// A game against three bots, in three requests.

import { go } from "../navigation.js";
import { chosen, pace } from "../preferences.js";
import { newEntropy, whist } from "../service.js";
import { rememberedChoice } from "../ui/controls.js";
import { el } from "../ui/dom.js";

export const quickChoices = () => el("div.settings", null, ["variant", "level", "length"].map(rememberedChoice));

export async function startQuickGame() {
  const { id } = await whist.request("POST /tables", {
    variant: chosen("variant"),
    rules: { partners: "seats", ...(chosen("length") === "hand" && { hands: 1 }) },
    seat: "S",
    turn_seconds: null,
    bot_delay_ms: pace().bot,
    hints: true,
  });
  await whist.request("POST /tables/{table_id}/bots", { table_id: id, level: chosen("level") });
  await whist.request("POST /tables/{table_id}/start", { table_id: id, entropy: newEntropy() });
  go({ table: id });
}
