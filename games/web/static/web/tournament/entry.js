// My part in a tournament: the form that enters me, or what comes next for my entry.

import { nameField } from "../lobby/account.js";
import { address, link } from "../navigation.js";
import { whist } from "../service.js";
import { me, rename } from "../session.js";
import { button, checkbox, field, form, openDialog, submitButton } from "../ui/controls.js";
import { el } from "../ui/dom.js";
import { t } from "../words/index.js";
import { isOver } from "./follow.js";

const UNNAMED = "Guest"; // An organiser can do nothing with a list of those.

export function myPart(tournament, partnerCode, refresh) {
  const mine = tournament.my_entry;
  if (isOver(tournament)) return null;
  if (!mine) return tournament.registration_open ? entryForm(tournament, partnerCode, refresh) : el("p", null, t("entry.closed"));
  if (mine.entry.status === "withdrawn") return el("p", null, t("entry.withdrawn"));
  return [
    el("p", null, el("strong", null, mine.waiting_place ? t("entry.waiting", mine) : t("entry.in", mine.entry))),
    mine.table_id
      ? link(t("notice.go"), { table: mine.table_id }, { class: "primary" })
      : tournament.venue === "online" && el("p", null, t("entry.stay")),
    mine.partner_code && partnerLink(tournament, mine.partner_code),
    el("div.row", null, button(t("entry.leave"), () => askToLeave(tournament, refresh), { class: "small" })),
  ];
}

function entryForm({ id, individuals }, partnerCode, refresh) {
  async function enter({ name, bringPartner }) {
    await rename(name);
    try {
      const partner = partnerCode ? { partner_code: partnerCode } : { bring_partner: Boolean(bringPartner) };
      await whist.request("POST /tournaments/{tournament_id}/entries", { tournament_id: id, ...partner });
    } catch (error) {
      throw error.field === "partner_code" ? new Error(t("entry.partner.gone")) : error;
    }
    await refresh();
  }
  return form("stack", enter,
    nameField(me.name === UNNAMED ? "" : me.name),
    !individuals && !partnerCode && checkbox(t("entry.bring"), "bringPartner"),
    submitButton(t(partnerCode ? "entry.join" : "entry.enter")),
    partnerCode && link(t("entry.alone"), { tournament: id }),
  );
}

function partnerLink({ id }, partner) {
  const value = location.origin + address({ tournament: id, partner });
  return [
    field(t("entry.partner.link"), { value, readonly: true, onfocus: ({ target }) => target.select() }),
    el("p.note", null, t("entry.partner.note")),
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
