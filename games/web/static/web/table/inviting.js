// Inviting others to my table: by its link, by username, or from my friends.

import { address } from "../navigation.js";
import { pushSwitch } from "../push.js";
import { whist } from "../service.js";
import { button, field, form, submitButton } from "../ui/controls.js";
import { el, redraw } from "../ui/dom.js";
import { report, toast } from "../ui/messages.js";
import { t } from "../words/index.js";

const MAX_FRIENDS_SHOWN = 8;

export function inviting(table) {
  const { invite_code: code, turn_seconds } = table.view;
  const url = location.origin + address({ invite: code });
  const linkField = field(t("invite.link"), { value: url, readonly: true, onfocus: ({ target }) => target.select() });

  async function copy() {
    linkField.querySelector("input").focus();
    // Browsers offer the clipboard only over HTTPS and on localhost.
    if (navigator.clipboard) await navigator.clipboard.writeText(url);
    else document.execCommand("copy");
    toast(t("invite.copied"));
  }

  async function invite(whom, name) {
    await table.live.send("invitations", whom);
    toast(t("invite.sent", { name }));
  }

  const friends = el("div.row", { hidden: true });
  whist.request("GET /me/friends", { limit: 100 }).then(({ items }) => {
    const absent = items.filter(({ player }) => !table.view.seats.some(({ user_id }) => user_id === player.id));
    const shown = absent.sort((a, b) => b.online - a.online).slice(0, MAX_FRIENDS_SHOWN);
    friends.hidden = shown.length === 0;
    redraw(friends, shown.map(({ player }) => button(t("invite.friend", player), () => invite({ user_id: player.id }, player.name), { class: "small" })));
  }, report);

  const share = () => navigator.share({ url }).catch(() => {}); // It fails when the player closes the sheet.
  const username = field(t("invite.username"), { name: "username", required: true, maxLength: 60, autocomplete: "off", autocapitalize: "none" });
  return el("section.panel.stack", null,
    el("h2", null, t("invite")),
    el("div.inline", null, linkField, button(t("invite.copy"), copy, { class: "primary" }), navigator.share && button(t("invite.share"), share)),
    el("p", null, el("span.note", null, t("invite.code"), " "), el("span.code", null, code)),
    friends,
    form("inline", (values, fields) => invite(values, values.username).then(() => fields.reset()), username, submitButton(t("invite.send"), { class: null })),
    (turn_seconds ?? Infinity) > 3600 && pushSwitch({ offerOnly: true }),
  );
}
