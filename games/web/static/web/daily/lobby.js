// The lobby's way in to today's boards.

import { link } from "../navigation.js";
import { variants } from "../rules/variants.js";
import { whist } from "../service.js";
import { listPanel, row } from "../ui/lists.js";
import { t } from "../words/index.js";
import { dailyPlace, finishedBoards, nextBoard } from "./boards.js";

export function dailyPanel() {
  const { panel, refresh } = listPanel("daily", async () => ({ rows: await Promise.all(variants.map(dealRow)) }));
  panel.classList.add("daily");
  refresh();
  return panel;
}

async function dealRow({ name, title }) {
  const deal = await whist.request("GET /daily/{variant}", { variant: name });
  const [count, total] = [finishedBoards(deal).length, deal.boards.length];
  const notes = [t(count ? "daily.played" : "daily.unplayed", { count, total }), deal.standing && t("daily.place", deal.standing)];
  const label = t(nextBoard(deal) ? "daily.open" : "tournament.see");
  const action = link(label, dailyPlace({ variant: name }), { class: "small", "aria-label": `${label}: ${t("daily")}, ${title}` });
  return row(title, notes.filter(Boolean).join(" · "), action);
}
