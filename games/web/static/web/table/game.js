// The game in play.

import { drawCard } from "../cards/card.js";
import { describeTable } from "../lobby/listings.js";
import { claimGame } from "../lobby/new-games.js";
import { SEATS, chairOf, tallyText, teamName, teams } from "../players.js";
import { pushSwitch } from "../push.js";
import { tournamentOf } from "../tournament/follow.js";
import { button, iconButton, openDialog, rememberedChoice } from "../ui/controls.js";
import { el, redraw } from "../ui/dom.js";
import { backLink, languageButtons, openHelp } from "../ui/frame.js";
import { report, toast } from "../ui/messages.js";
import { cardName, t } from "../words/index.js";
import { myMoves } from "./moves.js";
import { narrate } from "./narration.js";
import { noticeBar } from "./notice-bar.js";
import { keepBotsToMyPace, setBotsPace } from "./pace.js";
import { drawSeat, showClock } from "./seats.js";
import { drawGoal, grandNote, openSheet } from "./sheet.js";
import { drawTakenTrick, trickOnTable } from "./trick.js";

const TICK_MS = 250;

export function game(table, signal) {
  const facts = el("dl.facts");
  const seats = el("div.contents");
  const asides = el("div.contents");
  const outcome = el("div.outcome.panel");
  const trick = trickOnTable();
  const moves = myMoves(table);
  const speak = narrate(table, signal);
  const tools = el("div.tools", null, iconButton("sheet", t("sheet"), () => openSheet(table)), iconButton("menu", t("menu"), () => openMenu(table)));
  const node = el("div.game", null,
    el("header.bar", null, el("div.tools", null, backLink()), el("h1.unseen", null, t(`variant.${table.view.variant}.full`)), facts, tools),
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
    redraw(outcome, lingering?.type === "hand_scored" && drawOutcome(view, lingering));
    moves.update();
    tick();
  }

  function tellOfTimeout({ detail: { by, seat, card, bid } }) {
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
  const goal = view.variant === "classic" ? fact(t("trump"), drawGoal(hand)) : fact(t("contract"), hand.contract ? drawGoal(hand) : "…");
  const scoreName = rules.target ? t("score.target", rules) : t("score.hands", { number: hand.number, count: rules.hands });
  return [goal, fact(t("tricks"), pair(hand.tricks)), fact(scoreName, pair(view.score))];
}

function drawAsides(view) {
  const { last_trick, turned_card } = view.hand;
  const aside = (name, content) => el("figure.aside", { class: name }, el("figcaption", null, t(`aside.${name}`)), content);
  return [last_trick && aside("last", drawTakenTrick(view, last_trick)), turned_card && aside("turned", drawCard(turned_card))];
}

function drawOutcome(view, { tricks, points }) {
  const team = teams(view).find((each) => points[each] > 0);
  const bidder = view.hand.bids.find(({ bid }) => bid === "grand")?.seat;
  return [
    el("h2", null, team ? t("outcome", { team: teamName(view, team), count: points[team] }) : t("outcome.none")),
    el("p.note", null, `${t("tricks")}: ${tallyText(view, tricks)}`),
    bidder && el("p.note", null, grandNote(view, { bidder, tricks })),
  ];
}

function openMenu(table) {
  function confirmConcession() {
    menu.close();
    const concede = () => table.live.send("concede").then(() => asking.close());
    const asking = openDialog(t("concede.title"),
      el("p", null, t("concede.note")),
      el("div.row", null, button(t("concede"), concede, { class: "primary" }), button(t("concede.not"), () => asking.close())),
    );
  }
  const mayConcede = table.view.my_seat && !tournamentOf(table.view); // In a tournament, every trick counts.
  const paceChoice = rememberedChoice("pace");
  paceChoice.addEventListener("change", () => setBotsPace(table).catch(report));
  const menu = openDialog(t("menu"),
    el("p.note", null, describeTable(table.view)),
    paceChoice,
    table.view.my_seat && pushSwitch(),
    el("div.row", null, button(t("help"), openHelp), languageButtons(), mayConcede && button(t("concede"), confirmConcession)),
  );
}
