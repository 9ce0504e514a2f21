// My friends, the requests that wait, and the people I have lately played with.

import { openNewTable } from "../lobby/new-table.js";
import { address } from "../navigation.js";
import { refreshOnNotices } from "../notices.js";
import { friendshipButtons } from "../people/friendship.js";
import { playerLink, showPage } from "../people/links.js";
import { whist } from "../service.js";
import { me } from "../session.js";
import { button, linkToShare } from "../ui/controls.js";
import { el } from "../ui/dom.js";
import { MAX_SHOWN, listPanel, row } from "../ui/lists.js";
import { day, t } from "../words/index.js";

export function showFriends(root, place, signal) {
  const refresh = () => Promise.all(lists.map((list) => list.refresh()));
  const line = (player, note) => row(playerLink(player), note, friendshipButtons(player, refresh));

  const requests = listPanel("friends.requests", async (limit) => {
    const pages = await Promise.all(["received", "sent"].map((direction) => whist.request("GET /me/friend-requests", { direction, limit })));
    const rows = pages.flatMap(({ items }) => items).map(({ player }) => line(player, t(`friend.${player.friendship}`)));
    requests.panel.hidden = rows.length === 0;
    return { rows };
  }, MAX_SHOWN);
  const friends = listPanel("friends.mine", async () => {
    const all = [];
    for (let page = {}; page.next_cursor !== null; all.push(...page.items)) page = await whist.request("GET /me/friends", { limit: MAX_SHOWN, cursor: page.next_cursor });
    const invite = (player) => button(t("invite.send"), () => openNewTable(player), { class: "small primary", "data-key": player.id });
    return { rows: all.sort((a, b) => b.online - a.online).map(({ player, online }) => row(playerLink(player), t(online ? "online" : "offline"), invite(player))) };
  });
  const recent = listPanel("friends.recent", async (limit) => {
    const strangers = (await whist.request("GET /me/recent-players", { limit: MAX_SHOWN })).filter(({ player }) => !player.friendship);
    const rows = strangers.slice(0, limit).map((each) => line(each.player, `${t(each.was_partner ? "partner" : "opponent")} · ${day(each.joined_at)}`));
    return { rows, more: strangers.length > limit };
  });
  const lists = [requests, friends, recent];

  const myLink = linkToShare(t("friends.link"), location.origin + address({ player: me.id }));
  requests.panel.hidden = true;
  showPage(root, signal, t("friends.list"), lists.map(({ panel }) => panel), el("section.panel.stack", null, myLink));
  refreshOnNotices(signal, refresh);
}
