// A strip that calls me to where I am wanted: my turn, a rematch, the next round of a tournament.

import { go } from "../navigation.js";
import { followNotices } from "../notices.js";
import { whist } from "../service.js";
import { button } from "../ui/controls.js";
import { el, redraw } from "../ui/dom.js";
import { t } from "../words/index.js";

const MOST_URGENT_FIRST = ["match_found", "round_started", "invited", "your_turn", "game_started"];
const SOON_SECONDS = 3600;

/** A clock that is running out comes before all else. A game left open with no clock must hide nothing. */
function mostUrgent(notices) {
  const timeLeft = ({ deadline }) => whist.secondsUntil(deadline) ?? Infinity;
  const pressing = notices.filter((each) => timeLeft(each) < SOON_SECONDS).sort((a, b) => timeLeft(a) - timeLeft(b));
  return pressing[0] ?? MOST_URGENT_FIRST.flatMap((kind) => notices.filter((each) => each.kind === kind && each.table_id))[0];
}

export function noticeBar(signal) {
  const strip = el("div.notice-bar", { role: "status" });
  function draw(notices) {
    const notice = mostUrgent(notices);
    const key = notice?.invitation_id ?? notice?.table_id;
    redraw(strip, notice && [t(`notice.${notice.kind}`), button(t("notice.go"), () => answer(notice), { class: "small", "data-key": key })]);
  }
  followNotices(signal, draw);
  return strip;
}

async function answer({ invitation_id, table_id }) {
  if (invitation_id) await whist.request("POST /invitations/{invitation_id}/accept", { invitation_id });
  go({ table: table_id });
}
