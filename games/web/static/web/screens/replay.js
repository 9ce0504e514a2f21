// A scored hand, card by card, beside its review.

import { dailyPlace } from "../daily/boards.js";
import { SEATS, about, tallyText, teamOf } from "../players.js";
import { drawHolding } from "../replay/holdings.js";
import { reviewPanel, verdictOn } from "../replay/review.js";
import { whist } from "../service.js";
import { describeBids } from "../table/bids.js";
import { noticeBar } from "../table/notice-bar.js";
import { scoreNotes } from "../table/scoring.js";
import { drawGoal } from "../table/sheet.js";
import { trickOnTable } from "../table/trick.js";
import { iconButton } from "../ui/controls.js";
import { el, redraw } from "../ui/dom.js";
import { backLink, titleBar } from "../ui/frame.js";
import { cardName, t } from "../words/index.js";

export async function showReplay(root, place, signal) {
  const whichHand = { table_id: place.table, number: place.hand };
  const [view, hand] = await Promise.all([
    whist.request("GET /tables/{id}", { id: place.table }),
    whist.request("GET /tables/{table_id}/hands/{number}", whichHand),
  ]);
  const title = [`${t("hand")} ${hand.number} · `, drawGoal(hand)];
  drawReplay(root, signal, { view, hand, whichHand, bar: titleBar(title, backLink(t("replay.leave"), { table: view.id })) });
}

/** How another player, or the expert, played a daily board. It is shown at my own table for that board, with them in my seat. */
export async function showDailyReplay(root, { variant, day, board, result, by }, signal) {
  const [deal, hand, { name }] = await Promise.all([
    whist.request("GET /daily/{variant}", { variant, day }),
    whist.request("GET /daily/results/{result_id}/hand", { result_id: result }),
    by ? whist.request("GET /players/{user_id}", { user_id: by }) : { name: t("daily.expert") },
  ]);
  const mine = await whist.request("GET /tables/{id}", { id: deal.boards[board - 1]?.table_id });
  const view = { ...mine, my_seat: null, seats: mine.seats.map((chair) => (chair.seat === mine.my_seat ? { ...chair, name } : chair)) };
  const title = [`${t("daily.board", { number: board })} · `, drawGoal(hand)];
  drawReplay(root, signal, { view, hand, bar: titleBar(title, backLink(t("daily.results"), dailyPlace(deal, { board }))) });
}

/** With `whichHand`, that hand's review stands beside it. */
function drawReplay(root, signal, { view, hand, whichHand, bar }) {
  const holdings = el("div.contents");
  const trick = trickOnTable();
  const caption = el("p.caption", { "aria-live": "polite" });
  const slider = el("input", { type: "range", min: 0, max: hand.plays.length, value: 0, "aria-label": t("replay.played"), oninput: draw });
  const review = whichHand && reviewPanel(whichHand, view, { signal, onReady: draw, onChoose: (mistake) => showStep(mistake.index + 1) });

  function showStep(played) {
    slider.value = played;
    draw();
  }

  function draw() {
    const played = slider.valueAsNumber;
    const finished = hand.trick_winners.slice(0, Math.floor(played / 4));
    const onTable = hand.plays.slice(Math.max(0, Math.ceil(played / 4) - 1) * 4, played);
    const mistake = review?.mistakes().find(({ index }) => index === played - 1);
    trick.show(view, onTable, onTable.length === 4 && finished.at(-1));
    redraw(holdings, SEATS.map((seat) => drawHolding(view, hand, seat, played, mistake)));
    redraw(caption, played ? describePlay(view, hand.plays[played - 1], finished) : describeDeal(view, hand), mistake && el("strong", null, verdictOn(mistake)));
  }

  const step = (name, to) => iconButton(name, t(`replay.${name}`), () => showStep(to(slider.valueAsNumber)));
  const steps = el("div.steps", null,
    step("back-trick", (played) => Math.ceil(played / 4) * 4 - 4),
    step("back", (played) => played - 1),
    slider,
    step("next", (played) => played + 1),
    step("next-trick", (played) => Math.floor(played / 4) * 4 + 4),
  );
  root.append(el("div.room.replay", null,
    bar,
    noticeBar(signal),
    el("div.room-panels", null, el("section.board.stack", null, el("div.layout", null, holdings, trick.node), steps, caption), review?.node),
  ));
  draw();
}

function describeDeal(view, hand) {
  return [
    [about(view, hand.dealer, "said.dealer"), ...describeBids(view, hand)].join(" "),
    el("span.note", null, [`${t("points")}: ${tallyText(view, hand.points)}.`, ...scoreNotes(view, hand)].join(" ")),
  ];
}

function describePlay(view, { seat, card, by }, winners) {
  const taken = (team) => winners.filter((winner) => teamOf(winner) === team).length;
  return [
    about(view, seat, by === "timeout" ? "stand_in.card" : "said.card", { card: cardName(card) }),
    el("span.note", null, `${t("tricks")}: ${tallyText(view, { ns: taken("ns"), ew: taken("ew") })}.`),
  ];
}
