// The first screen: a quick game, friends, and the tables that are open.

import { drawFan } from "../cards/card.js";
import { dailyPanel } from "../daily/lobby.js";
import { openAccount } from "../lobby/account.js";
import { installButton } from "../lobby/install.js";
import { myGames, openTables, tournaments } from "../lobby/listings.js";
import { openSearch, resumeSearch } from "../lobby/matchmaking.js";
import { openNewTable } from "../lobby/new-table.js";
import { quickGame } from "../lobby/quick-game.js";
import { go, link, placeIn } from "../navigation.js";
import { followNotices } from "../notices.js";
import { me } from "../session.js";
import { noticeBar } from "../table/notice-bar.js";
import { button, field, form, submitButton } from "../ui/controls.js";
import { el, redraw } from "../ui/dom.js";
import { languageButtons, openHelp } from "../ui/frame.js";
import { report } from "../ui/messages.js";
import { t } from "../words/index.js";

export function showLobby(root, place, signal) {
  const account = el("div.contents");
  const drawAccount = () => redraw(account, button(me.name, openAccount, { "aria-label": t("account.of", { name: me.name }) }));
  addEventListener("renamed", drawAccount, { signal });
  drawAccount();
  const hero = el("section.hero", null,
    drawFan(["ST", "DJ", "CQ", "HK", "SA"]),
    el("h1", null, "Whist"),
    quickGame(),
  );
  root.append(noticeBar(signal, { kinds: ["invited"] }), el("div.lobby", null,
    el("header", null, account, languageButtons()),
    hero,
    people(signal),
    dailyPanel(),
    tournaments(),
    el("div.doors", null, playWithPeople(signal), myGames(signal), openTables(signal)),
    el("footer", null, button(t("help"), openHelp), installButton(), el("a.button", { href: "/" }, t("lobby.developers"))),
  ));
  resumeSearch(signal).catch(report);
}

function people(signal) {
  const requests = el("span.badge", { hidden: true }, t("friends.new"));
  followNotices(signal, (notices) => (requests.hidden = !notices.some(({ kind }) => kind === "friend_requested")));
  return el("nav.row.centred", null,
    link(t("leaderboard"), { show: "leaderboard" }, { class: "small" }),
    link([t("friends.list"), requests], { show: "friends" }, { class: "small" }),
    link(t("profile"), { player: me.id }, { class: "small" }),
  );
}

function playWithPeople(signal) {
  const code = field(t("invite.code"), { name: "code", placeholder: t("invite.or_link"), required: true, autocomplete: "off", autocapitalize: "characters" });
  return el("section.panel", null,
    el("h2", null, t("friends")),
    el("p.note", null, t("friends.note")),
    el("div.row", null, button(t("new"), openNewTable, { class: "primary" }), button(t("match"), () => openSearch(signal))),
    form("inline", (values) => go(placeIn(values.code)), code, submitButton(t("join"), { class: null })),
  );
}
