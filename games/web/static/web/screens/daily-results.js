// How others did on the daily boards that I have finished: the whole field on one board, or one friend on them all.

import { canPlay, dailyPlace, playButton } from "../daily/boards.js";
import { resultsTable } from "../daily/results.js";
import { showPageUnder } from "../people/links.js";
import { titleOf } from "../rules/variants.js";
import { whist } from "../service.js";
import { me } from "../session.js";
import { button } from "../ui/controls.js";
import { el, redraw } from "../ui/dom.js";
import { backLink } from "../ui/frame.js";
import { MAX_SHOWN } from "../ui/lists.js";
import { calendarDay, decimal, t } from "../words/index.js";

const PAGE = 25;

const loadResults = ({ variant, day }, { number }, more) => whist.request("GET /daily/{variant}/boards/{number}/results", { variant, day, number, ...more });

function heading(deal, title) {
  return el("div.verdict", null, el("p.note", null, `${titleOf(deal.variant)} · ${calendarDay(deal.day)}`), el("h2", null, title));
}

const show = (root, signal, deal, ...panels) => showPageUnder(backLink(t("daily.back"), dailyPlace(deal)), root, signal, t("daily"), panels);

const stillHidden = (deal, board) => el("div.row.apart", null,
  el("p.note.grow", null, t("daily.hidden")),
  canPlay(deal, board) && playButton(deal, board, { class: "small primary" }),
);

export async function showBoardResults(root, { variant, day, board: number }, signal) {
  const deal = await whist.request("GET /daily/{variant}", { variant, day });
  const board = deal.boards.find((each) => String(each.number) === number) ?? deal.boards[0];
  const [list, results] = [el("div.stack"), []];

  async function showMore(cursor) {
    const { items, next_cursor } = await loadResults(deal, board, { cursor, limit: PAGE });
    results.push(...items);
    redraw(list,
      resultsTable(deal, board, results.some(({ user_id }) => user_id === me.id) ? results : [...results, board.result]),
      next_cursor && button(t("more"), () => showMore(next_cursor), { class: "small" }),
      el("p.note", null, t("daily.how.board")),
    );
  }

  if (board.result) await showMore();
  show(root, signal, deal, el("section.panel.stack", null, heading(deal, t("daily.board", board)), board.result ? list : stillHidden(deal, board)));
}

export async function showComparison(root, { variant, day, with: user_id }, signal) {
  const [deal, { name }] = await Promise.all([whist.request("GET /daily/{variant}", { variant, day }), whist.request("GET /players/{user_id}", { user_id })]);
  const theirs = await Promise.all(deal.boards.map((board) => board.result && friendsResult(deal, board, user_id)));
  const shared = deal.boards.flatMap(({ result }, index) => (theirs[index] ? [{ mine: result.percent, theirs: theirs[index].percent }] : []));
  const total = (whose) => decimal(shared.reduce((sum, board) => sum + board[whose], 0));

  const drawBoard = (board, index) => el("section.panel.stack", { "aria-label": t("daily.board", board) },
    el("h2", null, t("daily.board", board)),
    board.result ? resultsTable(deal, board, [board.result, theirs[index], board.expert].filter(Boolean)) : stillHidden(deal, board),
    board.result && !theirs[index] && el("p.note", null, t("daily.compare.missing", { name })),
  );
  const summary = shared.length ? t("daily.compare.total", { count: shared.length, name, mine: total("mine"), theirs: total("theirs") }) : t("daily.compare.none");
  show(root, signal, deal, el("section.panel.stack", null, heading(deal, t("daily.compare.title", { name })), el("p.verdict", null, summary)), deal.boards.map(drawBoard));
}

async function friendsResult(deal, board, user_id) {
  for (let page = {}; page.next_cursor !== null; ) {
    page = await loadResults(deal, board, { friends: true, limit: MAX_SHOWN, cursor: page.next_cursor });
    const found = page.items.find((result) => result.user_id === user_id);
    if (found) return found;
  }
  return null;
}
