// After a daily board: my result beside the expert's, and the next board.

import { link } from "../navigation.js";
import { titleOf } from "../rules/variants.js";
import { noticeBar } from "../table/notice-bar.js";
import { el, focusIsIdle, redraw } from "../ui/dom.js";
import { backLink, titleBar } from "../ui/frame.js";
import { calendarDay, explain, percent, t } from "../words/index.js";
import { boardOf, dailyPlace, followDeal, nextBoard, playButton } from "./boards.js";
import { drawMyDay } from "./ranking.js";
import { againstExpert, resultsTable } from "./results.js";

export function finishedBoardRoom(table, signal) {
  const which = boardOf(table.view);
  const heading = el("h2", { tabindex: -1 }, t("daily.board", which));
  const [verdict, onward, details] = [el("div", { role: "status" }), el("div.row.centred"), el("div.stack")];
  const node = el("div.room", null,
    titleBar(t("daily"), backLink(t("daily.back"), dailyPlace(which))),
    noticeBar(signal, { except: table.id }),
    el("div.room-panels", null, el("section.panel.stack", null,
      el("div.verdict", null, el("p.note", null, `${titleOf(which.variant)} · ${calendarDay(which.day)}`), heading, verdict),
      onward,
      details,
    )),
  );
  document.title = "Whist";

  function draw(deal) {
    const [board, next] = [deal.boards.find(({ number }) => number === which.number), nextBoard(deal)];
    redraw(onward, next && playButton(deal, next, { class: "primary" }), link(t("standings"), dailyPlace(deal), { class: !next && "primary" }));
    if (!board.result) return;
    redraw(verdict, el("p", null, el("strong", null, againstExpert(board))), el("p", null, t("daily.field", { percent: percent(board.result.percent), count: board.players })));
    redraw(details,
      resultsTable(deal, board, [board.result, board.expert].filter(Boolean)),
      el("div.row.centred", null, link(t("daily.results.all"), dailyPlace(deal, { board: board.number }), { class: "small" })),
      el("hr"),
      drawMyDay(deal),
    );
  }

  followDeal(which, signal, draw).catch((error) => redraw(verdict, el("p.failure", null, explain(error))));
  return { node, update: () => focusIsIdle() && heading.focus({ preventScroll: true }) };
}
