// The lobby's way in to today's boards.

import { link } from "../navigation.js";
import { variants } from "../rules/variants.js";
import { whist } from "../service.js";
import { el, redraw } from "../ui/dom.js";
import { row } from "../ui/lists.js";
import { explain, t } from "../words/index.js";
import { dailyPlace, finishedBoards } from "./boards.js";

export function dailyPanel() {
  return el("section.panel.stack.daily", { "aria-label": t("daily") }, el("h2", null, t("daily")), el("ul.listing", null, variants.map(dealRow)));
}

/** The row is drawn before its deal is read, so that the buttons under it don't move beneath a finger. */
function dealRow({ name, title }) {
  const note = el("span", null, "…");
  whist.request("GET /daily/{variant}", { variant: name }).then(describeProgress, explain).then((text) => redraw(note, text));
  const label = t("daily.open");
  return row(title, note, link(label, dailyPlace({ variant: name }), { class: "small", "aria-label": `${label}: ${t("daily")}, ${title}` }));
}

function describeProgress(deal) {
  const [count, total] = [finishedBoards(deal).length, deal.boards.length];
  return [t(count ? "daily.played" : "daily.unplayed", { count, total }), deal.standing && t("daily.place", deal.standing)].filter(Boolean).join(" · ");
}
