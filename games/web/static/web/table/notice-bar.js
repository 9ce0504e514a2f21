// A strip that calls me to where I am wanted: my turn, an invitation, the next round of a tournament.

import { describeInvitation } from "../lobby/listings.js";
import { go } from "../navigation.js";
import { followNotices } from "../notices.js";
import { MAX_LIVE_SECONDS } from "../players.js";
import { whist } from "../service.js";
import { button } from "../ui/controls.js";
import { el, redraw } from "../ui/dom.js";
import { announce } from "../ui/messages.js";
import { t } from "../words/index.js";

const MOST_URGENT_FIRST = ["match_found", "round_started", "invited", "your_turn", "game_started"];

/** A clock that is running out comes before all else. A game left open with no clock must hide nothing. */
function mostUrgent(notices, kinds) {
  const timeLeft = ({ deadline }) => whist.secondsUntil(deadline) ?? Infinity;
  const pressing = notices.filter((each) => timeLeft(each) < MAX_LIVE_SECONDS).sort((a, b) => timeLeft(a) - timeLeft(b));
  return pressing[0] ?? kinds.flatMap((kind) => notices.filter((each) => each.kind === kind && each.table_id))[0];
}

/** It shows a short clock, and otherwise these `kinds`. It leaves out the table `except`, which is on show, and an offer of that table's rematch. */
export function noticeBar(signal, { kinds = MOST_URGENT_FIRST, except = null } = {}) {
  const strip = el("div.notice-bar");
  let asked = 0;
  async function draw(notices) {
    const attempt = ++asked;
    const notice = mostUrgent(notices.filter(({ table_id }) => table_id !== except), kinds);
    const { invitation_id, table_id } = notice ?? {};
    const invitation = invitation_id && (await whist.request("GET /invitations/{invitation_id}", { invitation_id }).catch(() => null));
    if (attempt !== asked) return;
    if (except && invitation?.rematch_of === except) return draw(notices.filter((each) => each !== notice));
    const text = invitation ? describeInvitation(invitation) : notice && t(`notice.${notice.kind}`);
    if (text && !strip.textContent.startsWith(text)) announce(text);
    redraw(strip, notice && [el("span", null, text), button(t("notice.go"), () => answer(notice), { class: "small", "data-key": invitation_id ?? table_id })]);
  }
  followNotices(signal, draw);
  return strip;
}

async function answer({ invitation_id, table_id }) {
  if (invitation_id) await whist.request("POST /invitations/{invitation_id}/accept", { invitation_id });
  go({ table: table_id });
}
