// Asking for a rematch, or answering someone else's offer.

import { describeInvitation } from "../lobby/listings.js";
import { go } from "../navigation.js";
import { followNotices } from "../notices.js";
import { whist } from "../service.js";
import { button } from "../ui/controls.js";
import { el, redraw } from "../ui/dom.js";
import { report } from "../ui/messages.js";
import { t } from "../words/index.js";

/** Gives the `button`, and a `note` that names whoever has asked. */
export function rematchOffer(table, signal) {
  const note = el("p.offer", { "aria-live": "polite" });
  const ask = button(t("rematch"), () => table.live.send("rematch").then(({ id }) => go({ table: id })), { class: "primary" });
  let invited = "";

  async function check(notices) {
    const before = invited;
    const now = (invited = notices.filter(({ kind }) => kind === "invited").map(({ invitation_id }) => invitation_id).join());
    if (now === before) return;
    const offer = (await whist.request("GET /invitations")).items.find(({ rematch_of }) => rematch_of === table.id);
    if (now !== invited || signal.aborted) return;
    const text = offer && describeInvitation(offer);
    redraw(note, text);
    redraw(ask, t(offer ? "rematch.accept" : "rematch"));
    document.title = text ? `${text} · Whist` : "Whist";
    if (offer) note.scrollIntoView({ block: "nearest" });
  }

  followNotices(signal, (notices) => check(notices).catch(report));
  return { note, button: ask };
}
