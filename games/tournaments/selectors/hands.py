"""Writes a match's hands in words, for the pages and the log."""

from games.rules.bidding import Bid
from games.tournaments.formats.records import HandScore
from games.tournaments.selectors.views import MatchHandView


def hand_summary(hand: HandScore | MatchHandView) -> str:
    """Give the bid, if there was one, and then North-South's and East-West's tricks."""
    tricks = f"{hand.tricks.ns}–{hand.tricks.ew}"
    if hand.contract is Bid.GRAND:
        return f"grand by {hand.bidder} {tricks}"
    return f"pass {tricks}" if hand.contract else tricks
