from collections.abc import Sequence

from games.rules.bidding import Bid, Call, Contract
from games.rules.options import Partners, Rules
from games.rules.seats import SEATS, Tally
from games.rules.texts import gettext_noop
from games.rules.variants.base import BOOK, Variant, over_book


class Norwegian(Variant):
    name = "norwegian"
    title = gettext_noop("Norwegian whist")
    defaults = Rules(partners=Partners.SEATS, target=13, pass_book=BOOK, open_tricks=False)
    has_bidding = True
    most_tricks_always_win = False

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
        odd_tricks = over_book(tricks)
        return odd_tricks + Tally.of(contract.bidder.team.other, odd_tricks[contract.bidder.team.other])
