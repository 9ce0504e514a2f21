// Where an invite link leads.

import { drawFan } from "../cards/card.js";
import { nameField } from "../lobby/account.js";
import { describeTable, playerNames } from "../lobby/listings.js";
import { go, link } from "../navigation.js";
import { hasRoom } from "../players.js";
import { WhistError, whist } from "../service.js";
import { me, rename } from "../session.js";
import { form, submitButton } from "../ui/controls.js";
import { el } from "../ui/dom.js";
import { languageButtons } from "../ui/frame.js";
import { t } from "../words/index.js";

export async function showInvite(root, { invite }, signal) {
  const listing = await whist.request("GET /invite-codes/{code}", { code: invite }).catch(explainClosed);
  const enter = () => signal.aborted || go({ table: listing.id }, { replace: true });
  if (listing.seats.some((chair) => chair.user_id === me.id)) return enter();

  async function join({ name }) {
    await rename(name);
    await whist.request("POST /invite-codes/{code}/join", { code: invite }).catch(explainClosed);
    enter();
  }

  const mayJoin = listing.status === "waiting" && hasRoom(listing);
  const heading = el("div.verdict", null,
    drawFan(["CJ", "HQ", "SK"]),
    el("h1", null, t("invite.title")),
    el("p", null, playerNames(listing)),
    el("p.note", null, describeTable(listing)),
  );
  const way = mayJoin ? form("stack", join, nameField(), submitButton(t("invite.join"))) : el("p", null, t("error.table_full"));
  const others = el("footer", null, link(t("lobby.back"), {}), languageButtons());
  root.append(el("div.lobby.centred", null, el("section.panel.stack.narrow", null, heading, way), others));
}

/** A friend who comes late must not be sent to look for a mistake in the link. */
function explainClosed(error) {
  throw error.code === "not_found" ? new WhistError({ code: "invite_closed" }) : error;
}
