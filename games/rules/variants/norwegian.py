from collections.abc import Sequence

from games.rules.bidding import Bid, Call, Contract
from games.rules.options import Bidding, Partners, Preset, Rules
from games.rules.seats import SEATS, Tally
from games.rules.texts import gettext_noop
from games.rules.variants.base import BOOK, Variant, over_book

DOUBLE = 2


class Norwegian(Variant):
    name = "norwegian"
    title = gettext_noop("Norwegian whist")
    defaults = Rules(
        partners=Partners.SEATS,
        target=13,
        pass_book=BOOK,
        open_tricks=False,
        bidding=Bidding.OPEN,
        failed_grand=DOUBLE,
    )
    presets = (
        Preset("minnesota", gettext_noop("Minnesota whist"), Rules(target=13, pass_book=7, bidding=Bidding.SECRET)),
    )
    has_bidding = True
    most_tricks_always_win = False

    def bids_are_secret(self, rules: Rules) -> bool:
        return rules.bidding is Bidding.SECRET

    def turned_up(self, secret_bids: Sequence[Call]) -> tuple[Call, ...]:
        if len(secret_bids) < len(SEATS):
            return ()
        grands = (count for count, call in enumerate(secret_bids, 1) if call.bid is Bid.GRAND)
        return tuple(secret_bids[: next(grands, len(SEATS))])

    def contract(self, bids: Sequence[Call]) -> Contract | None:
        last = bids[-1]
        if last.bid is Bid.GRAND:
            return Contract(Bid.GRAND, bidder=last.seat, leader=last.seat.right)
        if len(bids) == len(SEATS):
            return Contract(Bid.PASS, bidder=None, leader=last.seat.left)
        return None

    def points(self, rules: Rules, contract: Contract | None, tricks: Tally) -> Tally:
        if contract is None or contract.bidder is None:
            book = rules.pass_book or BOOK
            return Tally(max(0, book - tricks.ns), max(0, book - tricks.ew))
        odd_tricks, defenders = over_book(tricks), contract.bidder.team.other
        if odd_tricks[defenders]:
            return Tally.of(defenders, odd_tricks[defenders] * (rules.failed_grand or DOUBLE))
        return odd_tricks
