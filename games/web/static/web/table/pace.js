// Keeps the bots' delay to the pace that I have chosen, at tables where that is mine to say.

import { chairOf } from "../players.js";
import { PACES, pace } from "../preferences.js";

const isAlone = ({ seats }) => seats.filter(({ user_id }) => user_id).length === 1;
const maySet = (view) => view.my_seat && !view.origin && !view.rated && (isAlone(view) || chairOf(view, view.my_seat).is_maker);

export async function setBotsPace({ view, live }) {
  if (maySet(view) && view.bot_delay_ms !== pace().bot) await live.send("bot-delay", { bot_delay_ms: pace().bot });
}

/** For a game that I began at another pace. A delay that some other client chose is left alone. */
export async function keepBotsToMyPace(table) {
  if (Object.values(PACES).some(({ bot }) => bot === table.view.bot_delay_ms)) await setBotsPace(table);
}
