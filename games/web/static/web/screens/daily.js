// One day of the daily deal, in one game: my boards, my friends and the standings.

import { canPlay, dailyPlace, followDeal, isToday, nextBoard, playButton } from "../daily/boards.js";
import { drawMyDay, friendsPanel, standingsPanel } from "../daily/ranking.js";
import { againstExpert } from "../daily/results.js";
import { link } from "../navigation.js";
import { showPage } from "../people/links.js";
import { chosenVariant, variants } from "../rules/variants.js";
import { whist } from "../service.js";
import { el, icon, redraw } from "../ui/dom.js";
import { row } from "../ui/lists.js";
import { calendarDay, duration, percent, t } from "../words/index.js";

const DAY_MS = 86_400_000;

export async function showDaily(root, { variant = chosenVariant().name, day }, signal) {
  const mine = el("section.panel.stack", { "aria-label": t("daily.boards") });
  const lists = [friendsPanel(), standingsPanel()];
  await followDeal({ variant, day }, signal, (deal) => {
    redraw(mine, drawDay(deal), el("ul.listing", null, deal.boards.map((board) => boardRow(deal, board))), drawMyDay(deal));
    return Promise.all(lists.map(({ show }) => show(deal)));
  });
  const tab = ({ name, title }) => link(title, dailyPlace({ variant: name, day }), { class: "small", "aria-current": name === variant && "page" });
  showPage(root, signal, t("daily"), el("nav.row.centred.tabs", null, variants.map(tab)), mine, lists.map(({ panel }) => panel));
}

function drawDay(deal) {
  function step(name, days) {
    const day = new Date(Date.parse(deal.day) + days * DAY_MS).toISOString().slice(0, 10);
    return link(icon(name), dailyPlace({ ...deal, day }), { class: "round", "aria-label": t(`daily.day.${name}`), title: t(`daily.day.${name}`) });
  }
  const isOpen = isToday(deal);
  return [
    el("div.day", null, step("back", -1), el("h2", null, calendarDay(deal.day)), !isOpen && step("next", 1)),
    el("p.note", null, isOpen ? t("daily.note", { time: duration(whist.secondsUntil(deal.ends_at)) }) : t("daily.over")),
  ];
}

function boardRow(deal, board) {
  const title = t("daily.board", board);
  if (board.result) {
    const results = link(t("daily.results"), dailyPlace(deal, { board: board.number }), { class: "small", "aria-label": `${t("daily.results")}: ${title}` });
    return row([title, " · ", el("strong", null, percent(board.result.percent))], againstExpert(board), results);
  }
  const action = canPlay(deal, board) && playButton(deal, board, { class: board === nextBoard(deal) ? "small primary" : "small" });
  return row(title, t(board.status === "playing" ? "status.playing" : "daily.not_played"), action);
}
