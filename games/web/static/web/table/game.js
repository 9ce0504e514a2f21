// The game in play.

import { drawCard } from "../cards/card.js";
import { boardOf, dailyPlace } from "../daily/boards.js";
import { describeTable } from "../lobby/listings.js";
import { claimGame } from "../lobby/new-games.js";
import { SEATS, chairOf, tallyText, teamName, teams } from "../players.js";
import { pushSwitch } from "../push.js";
import { explainHouseRules, gameTitle } from "../rules/describe.js";
import { variantNamed } from "../rules/variants.js";
import { tournamentOf } from "../tournament/follow.js";
import { button, iconButton, openDialog, rememberedChoice } from "../ui/controls.js";
import { el, redraw } from "../ui/dom.js";
import { backLink, languageButtons, openHelp } from "../ui/frame.js";
import { report, toast } from "../ui/messages.js";
import { cardName, t } from "../words/index.js";
import { drawTurnedUp } from "./bids.js";
import { myMoves } from "./moves.js";
import { narrate } from "./narration.js";
import { noticeBar } from "./notice-bar.js";
import { keepBotsToMyPace, setBotsPace } from "./pace.js";
import { drawGameWon, drawHandScored } from "./scoring.js";
import { drawSeat, showClock } from "./seats.js";
import { drawGoal, goalName, openSheet } from "./sheet.js";
import { drawTakenTrick, trickOnTable } from "./trick.js";

const TICK_MS = 250;
const PANELS = { bids_turned_up: drawTurnedUp, hand_scored: drawHandScored, game_won: drawGameWon };

export function game(table, signal) {
  const facts = el("dl.facts");
  const seats = el("div.contents");
  const asides = el("div.contents");
  const outcome = el("div.outcome.panel");
  const trick = trickOnTable();
  const moves = myMoves(table);
  const speak = narrate(table, signal);
  const tools = el("div.tools", null, iconButton("sheet", t("sheet"), () => openSheet(table)), iconButton("menu", t("menu"), () => openMenu(table)));
  const board = boardOf(table.view);
  const back = board ? backLink(t("daily.back"), dailyPlace(board)) : backLink();
  const node = el("div.game", null,
    el("header.bar", null, el("div.tools", null, back), el("h1.unseen", null, gameTitle(table.view)), facts, tools),
    noticeBar(signal, { kinds: [], except: table.id }),
    el("div.felt", null, seats, trick.node, asides, outcome),
    moves.node,
  );
  let taker = null;

  function tick() {
    showClock(seats, table.view);
    speak();
  }

  function update() {
    const { view, lingering } = table;
    if (taker && !view.hand.trick.length) trick.sweep(view, taker);
    taker = lingering?.type === "trick_won" ? lingering.seat : null;
    trick.show(view, view.hand.trick, taker);
    redraw(facts, drawFacts(view));
    redraw(seats, SEATS.map((seat) => drawSeat(table, seat)));
    redraw(asides, drawAsides(view));
    redraw(outcome, PANELS[lingering?.type]?.(view, lingering));
    moves.update();
    tick();
  }

  function tellOfTimeout({ detail: { by, seat, card, my_bid, bid = my_bid } }) {
    if (by !== "timeout" || seat !== table.view.my_seat || chairOf(table.view, seat).away) return;
    toast(t("stand_in.now", { move: card ? cardName(card) : t(bid ? `bid.${bid}` : "card.hidden") }));
  }

  claimGame(table.id);
  keepBotsToMyPace(table).catch(report);
  table.addEventListener("event", tellOfTimeout, { signal });
  const timer = setInterval(tick, TICK_MS);
  signal.addEventListener("abort", () => clearInterval(timer));
  return { node, update };
}

function drawFacts(view) {
  const { hand, rules } = view;
  const [us, them] = teams(view);
  const fact = (name, ...value) => el("div", null, el("dt", null, name), el("dd", null, value));
  const pair = (tally) => [
    el("span", { "aria-hidden": "true" }, el("span.us", null, tally[us]), " – ", el("span.them", null, tally[them])),
    el("span.unseen", null, tallyText(view, tally)),
  ];
  const goal = fact(goalName(view), variantNamed(view.variant).has_bidding && !hand.contract ? "…" : drawGoal(hand));
  const board = boardOf(view);
  if (board) return [goal, fact(t("tricks"), pair(hand.tricks)), fact(t("daily"), t("daily.board", board))];
  const scoreName = rules.target ? t("score.target", rules) : t("score.hands", { number: hand.number, count: rules.hands });
  return [goal, fact(t("tricks"), pair(hand.tricks)), fact(scoreName, pair(view.score)), rules.rubber && fact(t("rubber.games"), pair(view.games))];
}

function drawAsides(view) {
  const { last_trick, turned_card } = view.hand;
  const aside = (name, content) => el("figure.aside", { class: name }, el("figcaption", null, t(`aside.${name}`)), content);
  return [last_trick && aside("last", drawTakenTrick(view, last_trick)), turned_card && aside("turned", drawCard(turned_card))];
}

function openMenu(table) {
  function confirmConcession() {
    menu.close();
    const concede = () => table.live.send("concede").then(() => asking.close());
    const isBoard = boardOf(table.view);
    const asking = openDialog(t(isBoard ? "daily.concede.title" : table.view.rules.rubber ? "rubber.concede.title" : "concede.title"),
      el("p", null, t(isBoard ? "daily.concede" : "concede.note")),
      el("div.row", null, button(t("concede"), concede, { class: "primary" }), button(t("concede.not"), () => asking.close())),
    );
  }
  const mayConcede = table.view.my_seat && !tournamentOf(table.view); // In a tournament, every trick counts.
  const paceChoice = rememberedChoice("pace");
  paceChoice.addEventListener("change", () => setBotsPace(table).catch(report));
  const menu = openDialog(t("menu"),
    el("p.note", null, describeTable(table.view)),
    explainHouseRules(table.view),
    paceChoice,
    table.view.my_seat && pushSwitch(),
    el("div.row", null, button(t("help"), openHelp), languageButtons(), mayConcede && button(t("concede"), confirmConcession)),
  );
}
