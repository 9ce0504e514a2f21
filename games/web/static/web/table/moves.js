// My side of the table: what I am asked to do, and doing it.

import { about, chairOf, isMyTurn, nameOf } from "../players.js";
import { whist } from "../service.js";
import { button } from "../ui/controls.js";
import { el, focusIsIdle, redraw } from "../ui/dom.js";
import { announce, report, reportOutage, toast } from "../ui/messages.js";
import { cardName, explainHint, t } from "../words/index.js";
import { bidsAreSecret } from "./bids.js";
import { heldCards } from "./hand.js";

export function myMoves(table) {
  const prompt = el("div.prompt");
  const cards = heldCards(play);
  let sent = null;
  let hint = null;
  const ifCurrent = (move) => (move && move.turn === table.view.turn?.number ? move : null);

  /** The move names the turn on show, which may be behind the real one. */
  async function act(move) {
    if (!isMyTurn(table.view) || ifCurrent(sent)) return;
    const action = (sent = { ...move, turn: table.view.turn.number });
    update();
    try {
      const options = { turn: action.turn, onRetry: reportOutage };
      await (move.card ? table.live.play(move.card, options) : table.live.bid(move.bid, options));
    } catch (error) {
      if (sent === action) sent = null;
      report(error);
      if (!table.signal.aborted && table.view.hand) update();
    }
  }

  function play(card) {
    const { hand, turn } = table.view;
    if (hand.legal_cards.includes(card)) act({ card });
    else if (hand.legal_cards.length) toast(t("follow", { suit: t(`suit.${hand.trick[0].card[0]}`) }));
    else announce(t(isMyTurn(table.view) && turn.kind === "bid" ? "turn.bid.me" : "error.not_your_turn"));
  }

  async function askForHint() {
    hint = await whist.request("GET /tables/{table_id}/hint", { table_id: table.id });
    if (!ifCurrent(hint)) return;
    update();
    announce(hintText());
    cards.focus(hint.card);
  }

  function hintText() {
    const move = hint.card ? cardName(hint.card) : t(`bid.${hint.bid}`);
    return `${t("hint.is", { move })} ${explainHint(hint)}`;
  }

  function drawPrompt() {
    const { view } = table;
    const say = (text) => el("p", null, text);
    if (view.paused) return say(t("paused"));
    if (view.my_seat && chairOf(view, view.my_seat).away) {
      return [say(t("away.me")), button(t("away.back"), () => table.live.send("resume"), { class: "primary" })];
    }
    if (table.lingering?.type === "trick_won") return say(about(view, table.lingering.seat, "said.trick"));
    if (!view.turn) return null;
    if (!isMyTurn(view)) return say(t("turn.other", { name: nameOf(view, view.turn.seat) }));
    const bid = (name) => button(t(`bid.${name}`), () => act({ bid: name }), { class: "primary", title: t(`goal.${name}`) });
    return [
      say(ifCurrent(hint) ? hintText() : request(view)),
      view.turn.kind === "bid" && [bid("pass"), bid("grand")],
      view.hints && !ifCurrent(hint) && button(t("hint"), askForHint, { class: "small" }),
    ];
  }

  function update() {
    const { view } = table;
    redraw(prompt, drawPrompt());
    prompt.classList.toggle("mine", isMyTurn(view));
    if (focusIsIdle()) prompt.querySelector(".primary")?.focus();
    cards.show(view.hand, { sent: ifCurrent(sent)?.card, hinted: ifCurrent(hint)?.card });
  }

  return { node: el("div.near", null, prompt, table.view.my_seat && cards.node), update };
}

/** What my turn asks of me. */
export function request(view) {
  const { turn, hand } = view;
  if (turn.kind === "bid") return t(bidsAreSecret(view) ? "turn.secret_bid.me" : "turn.bid.me");
  const what = t(hand.trick.length ? "turn.play.me" : "turn.lead.me");
  return hand.contract ? `${what} ${t(`goal.${hand.contract}`)}` : what;
}
