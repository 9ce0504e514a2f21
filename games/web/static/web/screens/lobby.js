// The first screen: a quick game, friends, and the tables that are open.

import { drawFan } from "../cards/card.js";
import { openAccount } from "../lobby/account.js";
import { myGames, openTables, tournaments } from "../lobby/listings.js";
import { findPlayers, resumeSearch } from "../lobby/matchmaking.js";
import { openNewTable } from "../lobby/new-table.js";
import { quickChoices, startQuickGame } from "../lobby/quick-game.js";
import { go } from "../navigation.js";
import { me } from "../session.js";
import { button, field, form, submitButton } from "../ui/controls.js";
import { el } from "../ui/dom.js";
import { languageButtons, openHelp } from "../ui/frame.js";
import { report } from "../ui/messages.js";
import { t } from "../words/index.js";

export function showLobby(root, place, signal) {
  const account = button(me.name, openAccount, { "aria-label": t("account.of", { name: me.name }) });
  const hero = el("section.hero", null,
    drawFan(["ST", "DJ", "CQ", "HK", "SA"]),
    el("h1", null, "Whist"),
    button(t("quick.play"), startQuickGame, { class: "primary large" }),
    quickChoices(),
  );
  root.append(el("div.lobby", null,
    el("header", null, account, languageButtons()),
    hero,
    tournaments(),
    el("div.doors", null, friends(signal), myGames(signal), openTables(signal)),
    el("footer", null, button(t("help"), openHelp), el("a.button", { href: "/" }, t("lobby.developers"))),
  ));
  resumeSearch(signal).catch(report);
}

function friends(signal) {
  const code = field(t("invite.code"), { name: "code", required: true, maxLength: 64, autocomplete: "off", autocapitalize: "characters" });
  return el("section.panel", null,
    el("h2", null, t("friends")),
    el("p.note", null, t("friends.note")),
    el("div.row", null, button(t("new"), openNewTable, { class: "primary" }), button(t("match"), () => findPlayers(signal))),
    form("inline", (values) => go({ invite: values.code.trim() }), code, submitButton(t("join"), { class: null })),
  );
}
