// Bids at the table, open or secret.

import { SEATS, about, nameOf } from "../players.js";
import { el } from "../ui/dom.js";
import { t } from "../words/index.js";

export const bidsAreSecret = ({ rules }) => rules.bidding === "secret";

const inBiddingOrder = (dealer) => SEATS.map((_, index) => SEATS[(SEATS.indexOf(dealer) + 1 + index) % 4]);

export const sayBid = (view, { seat, bid }) => about(view, seat, "said.bid", { bid: t(`bid.${bid}`) });

/** What lies before a seat: a bid that is face up, my own secret bid, or the back of someone else's. */
export function bidTag(view, seat) {
  const { bids, contract, dealer, my_bid, tricks } = view.hand;
  const bid = bids.find((call) => call.seat === seat)?.bid;
  // Secret bids are turned up all at once, so the passes stay in sight for the first trick.
  const showsPasses = !contract || (bidsAreSecret(view) && tricks.ns + tricks.ew === 0);
  if (bid) return (showsPasses || bid === "grand") && el("span.tag.bid", null, t(`bid.${bid}`));
  if (seat === view.my_seat && my_bid) return el("span.tag.secret", null, t("bid.secret.mine", { bid: t(`bid.${my_bid}`) }));
  const order = inBiddingOrder(dealer);
  const hasBid = view.turn?.kind === "bid" && order.indexOf(seat) < order.indexOf(view.turn.seat);
  return hasBid && el("span.tag.secret", null, t("bid.secret"));
}

export function drawTurnedUp(view, { bids }) {
  const line = (seat, index) => el("li", null,
    el("span", null, seat === view.my_seat ? t("you.title") : nameOf(view, seat)),
    bids[index] ? el("strong", null, t(`bid.${bids[index].bid}`)) : el("span.note", null, t("bid.face_down")),
  );
  return [el("h2", null, t("bid.turned_up")), el("ol.turned-up", null, inBiddingOrder(view.hand.dealer).map(line))];
}

/** A scored hand has every bid, and so also the secret ones that came after the first grand. */
export function describeBids(view, { bids, bidder }) {
  const count = bidder ? bids.findIndex(({ seat }) => seat === bidder) + 1 : bids.length;
  const say = (calls) => calls.map((call) => sayBid(view, call));
  return [...say(bids.slice(0, count)), ...(count < bids.length ? [t("bid.not_turned_up"), ...say(bids.slice(count))] : [])];
}
