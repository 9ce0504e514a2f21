// Inviting others to my table: by its link, by username, or from my friends.

import { address } from "../navigation.js";
import { MAX_LIVE_SECONDS } from "../players.js";
import { pushSwitch } from "../push.js";
import { whist } from "../service.js";
import { button, field, form, linkToShare, submitButton } from "../ui/controls.js";
import { el, redraw } from "../ui/dom.js";
import { report, toast } from "../ui/messages.js";
import { t } from "../words/index.js";

const MAX_FRIENDS_SHOWN = 8;

export function inviting(table) {
  const { invite_code: code, turn_seconds } = table.view;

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

  const username = field(t("invite.username"), { name: "username", required: true, maxLength: 60, autocomplete: "off", autocapitalize: "none" });
  return el("section.panel.stack", null,
    el("h2", null, t("invite")),
    linkToShare(t("invite.link"), location.origin + address({ invite: code })),
    el("p", null, el("span.note", null, t("invite.code"), " "), el("span.code", null, code)),
    friends,
    form("inline", (values, fields) => invite(values, values.username).then(() => fields.reset()), username, submitButton(t("invite.send"), { class: null })),
    (turn_seconds ?? Infinity) > MAX_LIVE_SECONDS && pushSwitch({ offerOnly: true }),
  );
}

/** Says who a rematch is waiting for. Call `update` at each change of the seats. */
export function awaitedPlayers(table) {
  const node = el("p.panel.awaited", { hidden: true });
  let askedAt = 0;
  async function update() {
    const { id, seq, my_seat } = table.view;
    if (!my_seat || seq === askedAt) return;
    askedAt = seq;
    const { items } = await whist.request("GET /tables/{table_id}/invitations", { table_id: id });
    const ids = items.filter(({ rematch_of }) => rematch_of).map(({ invitee_id }) => invitee_id).join();
    const players = ids ? await whist.request("GET /players", { ids }) : [];
    if (seq !== askedAt) return;
    node.hidden = players.length === 0;
    redraw(node, t("rematch.awaited", { names: players.map(({ name }) => name).join(", ") }));
  }
  return { node, update: () => update().catch(() => {}) }; // It fails if I have just lost my seat, which the screen then says.
}
