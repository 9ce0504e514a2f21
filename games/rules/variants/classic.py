from games.rules.bidding import Contract
from games.rules.cards import Card, Trump
from games.rules.options import Partners, Rules, TrumpRule
from games.rules.seats import Tally
from games.rules.texts import gettext_noop
from games.rules.variants.base import Variant, over_book


class Classic(Variant):
    name = "classic"
    title = gettext_noop("Classic whist")
    defaults = Rules(
        partners=Partners.CUT,
        target=5,
        trump=TrumpRule.TURNED,
        trump_order=(Trump.S, Trump.D, Trump.C, Trump.H),
        open_tricks=False,
    )
    has_trumps = True

    def trump(self, rules: Rules, hand_number: int, last_card: Card) -> tuple[Trump, Card | None]:
        if order := rules.trump_order:
            return order[(hand_number - 1) % len(order)], None
        return Trump(last_card.suit), last_card

    def points(self, rules: Rules, contract: Contract | None, tricks: Tally) -> Tally:
        return over_book(tricks)
