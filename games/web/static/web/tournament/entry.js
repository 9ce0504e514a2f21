// My part in a tournament: the form that enters me, or what comes next for my entry.

import { nameField, openSignIn, signedIn } from "../lobby/account.js";
import { address, go, link } from "../navigation.js";
import { whist } from "../service.js";
import { me, rename } from "../session.js";
import { button, checkbox, field, form, openDialog, submitButton } from "../ui/controls.js";
import { el } from "../ui/dom.js";
import { t } from "../words/index.js";
import { isOver } from "./follow.js";
import { outlook, victory } from "./outlook.js";

export function myPart(tournament, standings, partnerCode, refresh) {
  const mine = tournament.my_entry;
  if (isOver(tournament)) return victory(tournament, standings) && el("p", null, el("strong", null, t(victory(tournament, standings))));
  if (!mine) {
    const closed = tournament.format === "knockout" && tournament.current_round ? "entry.closed.drawn" : "entry.closed";
    const entering = tournament.registration_open ? entryForm(tournament, partnerCode, refresh) : el("p", null, t(closed));
    return me.is_guest ? [signIn(), el("hr"), entering] : [entering, el("hr"), account()];
  }
  if (!["waiting_list", "awaiting_draw", "drawn", "playing", "bye", "match_over"].includes(mine.state)) {
    return [el("p", null, el("strong", null, mine.entry.name)), outlook(tournament, standings)];
  }
  const hasPlace = mine.state !== "waiting_list";
  return [
    el("p", null, el("strong", null, hasPlace ? t("entry.in", mine.entry) : mine.entry.name)),
    partnerCode && !tournament.individuals && partnerOffer(tournament, partnerCode),
    outlook(tournament, standings),
    mine.partner_code && partnerLink(tournament, mine.partner_code),
    me.is_guest && !(hasPlace && tournament.current_round) && el("p.note", null, t("entry.as_guest")),
    el("div.row", null, button(t("entry.leave"), () => askToLeave(tournament, refresh), { class: "small" })),
  ];
}

/** Whoever the organiser added by username arrives here as a new guest, and must not enter again. */
const signIn = () => el("div.row", null, el("p.grow", null, t("entry.sign_in")), button(t("account.log_in"), openSignIn));

const account = () => el("div.row.apart", null, signedIn());

/** True only where it is certain: the capacity is in players, an entry holds one or two, and fillers hold none. */
export function isFull({ capacity, entry_count, waiting_count, current_round }) {
  return waiting_count > 0 || (!current_round && entry_count >= (capacity ?? Infinity));
}

function entryForm(tournament, partnerCode, refresh) {
  const { id, individuals, capacity } = tournament;
  const mustWait = !partnerCode && isFull(tournament);
  async function enter({ name, bringPartner }) {
    await rename(name);
    if (partnerCode) return joinPartner(id, partnerCode);
    await whist.request("POST /tournaments/{tournament_id}/entries", { tournament_id: id, bring_partner: Boolean(bringPartner) });
    await refresh();
  }
  return form("stack", enter,
    nameField(),
    !individuals && !partnerCode && checkbox(t("entry.bring"), "bringPartner"),
    mustWait ? el("p", null, t("entry.full")) : !partnerCode && capacity && el("p.note", null, t("entry.capacity", { capacity })),
    submitButton(t(partnerCode ? "entry.join" : mustWait ? "entry.wait" : "entry.enter")),
    partnerCode && link(t("entry.alone"), { tournament: id }),
  );
}

/** What a partner's link means for someone who has an entry already. */
function partnerOffer({ id, current_round, my_entry }, partnerCode) {
  if (partnerCode === my_entry.partner_code) return el("p", null, t("entry.partner.own"));
  if (!my_entry.partner_code) return el("p", null, t("entry.partner.taken"), !current_round && ` ${t("entry.partner.change")}`);
  return form("stack", () => joinPartner(id, partnerCode), el("p", null, t("entry.partner.offer")), submitButton(t("entry.partner.accept")));
}

async function joinPartner(id, partner_code) {
  try {
    await whist.request("POST /tournaments/{tournament_id}/entries", { tournament_id: id, partner_code });
  } catch (error) {
    if (error.code === "not_found") throw new Error(t("entry.partner.gone"));
    throw error.code === "conflict" ? new Error(t("entry.partner.full")) : error;
  }
  go({ tournament: id }, { replace: true }); // The link is used up.
}

function partnerLink({ id, venue, registration_open }, partner) {
  const value = location.origin + address({ tournament: id, partner });
  return [
    field(t("entry.partner.link"), { value, readonly: true, onfocus: ({ target }) => target.select() }),
    el("p.note", null, !registration_open && `${t("entry.partner.closed")} `, t(`entry.partner.note.${venue}`)),
  ];
}

function askToLeave({ id, current_round }, refresh) {
  async function leave() {
    await whist.request("DELETE /tournaments/{tournament_id}/entries/me", { tournament_id: id });
    dialog.close();
    await refresh();
  }
  const dialog = openDialog(t("entry.leave.title"),
    el("p", null, t(current_round ? "entry.leave.begun" : "entry.leave.before")),
    el("div.row", null, button(t("leave"), leave, { class: "primary" }), button(t("cancel"), () => dialog.close())),
  );
}
