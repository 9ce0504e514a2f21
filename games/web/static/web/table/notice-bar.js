// A strip that calls me to where I am wanted: my turn, a rematch, the next round of a tournament.

import { post } from "../api/http.js";
import { followNotices } from "../api/notices.js";
import { serverNow } from "../api/stream.js";
import { go } from "../navigation.js";
import { button } from "../ui/controls.js";
import { el, redraw } from "../ui/dom.js";
import { report } from "../ui/messages.js";
import { t } from "../words/index.js";

const MOST_URGENT_FIRST = ["match_found", "round_started", "invited", "your_turn", "game_started"];
const SOON_MS = 3_600_000;

/** A clock that is running out comes before all else. A game left open with no clock must hide nothing. */
function mostUrgent(notices) {
  const timeLeft = ({ deadline }) => (deadline ? Date.parse(deadline) - serverNow() : Infinity);
  const pressing = notices.filter((each) => timeLeft(each) < SOON_MS).sort((a, b) => timeLeft(a) - timeLeft(b));
  return pressing[0] ?? MOST_URGENT_FIRST.flatMap((kind) => notices.filter((each) => each.kind === kind && each.table_id))[0];
}

export function noticeBar(signal) {
  const strip = el("div.notice-bar", { role: "status" });
  function draw(notices) {
    const notice = mostUrgent(notices);
    const key = notice?.invitation_id ?? notice?.table_id;
    redraw(strip, notice && [t(`notice.${notice.kind}`), button(t("notice.go"), () => answer(notice), { class: "small", "data-key": key })]);
  }
  followNotices(signal, draw, report);
  return strip;
}

async function answer({ invitation_id, table_id }) {
  if (invitation_id) await post(`/invitations/${invitation_id}/accept`);
  go({ table: table_id });
}
