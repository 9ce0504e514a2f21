"""Writes a match's hands in words, for the pages and the log."""

from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from games.rules.bidding import Bid
from games.rules.seats import SEATS
from games.tournaments.formats.records import HandScore
from games.tournaments.selectors.views import MatchHandView


def hand_summary(hand: HandScore | MatchHandView) -> str:
    """Give the bid, if there was one, then North-South's and East-West's tricks, and then any honours."""
    tricks = f"{hand.tricks.ns}–{hand.tricks.ew}"
    if hand.contract is Bid.GRAND:
        seats = dict(zip(SEATS, pgettext("the seats' letters", "N E S W").split(), strict=True))
        return _("grand by %(seat)s %(tricks)s") % {"seat": seats[hand.bidder] if hand.bidder else "", "tricks": tricks}
    if hand.honours.total:
        told = {"tricks": tricks, "points": hand.honours.total, "side": _("N-S") if hand.honours.ns else _("E-W")}
        return _("%(tricks)s, honours %(points)d to %(side)s") % told
    return _("pass %(tricks)s") % {"tricks": tricks} if hand.contract else tricks
