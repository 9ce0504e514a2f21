// What the screens about players share.

import { link } from "../navigation.js";
import { noticeBar } from "../table/notice-bar.js";
import { el } from "../ui/dom.js";
import { backLink, languageButtons } from "../ui/frame.js";
import { t } from "../words/index.js";

export function playerLink({ id, name, is_bot }) {
  const anchor = link(el("bdi", null, name), { player: id });
  anchor.className = "player";
  return is_bot ? [anchor, " ", el("span.note", null, t("bot"))] : anchor;
}

export const showPage = (...page) => showPageUnder(backLink(), ...page);

/** `back` is the link to the page above it. */
export function showPageUnder(back, root, signal, title, ...panels) {
  document.title = `${title} · Whist`;
  root.append(noticeBar(signal, { kinds: ["invited"] }), el("div.lobby.page", null,
    el("header", null, back, el("h1", null, title), languageButtons()),
    panels,
  ));
}
