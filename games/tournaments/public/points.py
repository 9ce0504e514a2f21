"""Explains the points on a score card. The figures come from the variant's own rules."""

from django.utils.translation import gettext as _

from games.rules.bidding import Bid, Contract
from games.rules.seats import Seat, Tally
from games.rules.tricks import TRICKS_IN_A_HAND
from games.tournaments.models import Tournament
from games.tournaments.public.wording import honours_rule
from games.tournaments.selectors.wording import measures


def points_table(tournament: Tournament) -> list[tuple[str, list[int]]]:
    """Return a row of a side's tricks, and its points under each contract. It is empty where tricks are the score."""
    if tournament.system.decides_by_tricks(tournament.plan):
        return []
    game, rules, tricks = tournament.game, tournament.rules(), list(range(TRICKS_IN_A_HAND + 1))
    contracts: dict[str, Contract | None] = {_("Points"): None}
    if game.has_bidding:
        contracts = {
            _("Points, all pass"): Contract(Bid.PASS, None, Seat.N),
            _("Points, our grand"): Contract(Bid.GRAND, Seat.N, Seat.W),
            _("Points, their grand"): Contract(Bid.GRAND, Seat.E, Seat.N),
        }
    return [(_("Our tricks"), tricks)] + [
        (label, [game.points(rules, contract, Tally(ours, TRICKS_IN_A_HAND - ours)).ns for ours in tricks])
        for label, contract in contracts.items()
    ]


def what_counts(tournament: Tournament) -> str:
    """Say what scores besides the tricks, and what the format makes of a hand's score."""
    return f"{honours_rule()} {_what_ranks(tournament)}" if tournament.honours else _what_ranks(tournament)


def _what_ranks(tournament: Tournament) -> str:
    system = tournament.system
    if system.decides_by_tricks(tournament.plan):
        return _("Each trick that your side takes scores 1. The highest total wins.")
    if system.uses_boards:
        return _(
            "On each board, your points less the opponents' are compared with the others who held your cards. "
            "You get 2 matchpoints for each that you beat, and 1 for each that you equal."
        )
    if system.eliminates:
        return _("The side with more points wins the match, and goes on.")
    if system.plays_matches:
        score = measures(tournament)[0]
        return _("The side with more points wins the match.") + f" {_(score.name)}: {score.explanation}"
    return _("Add up your side's points. The highest total wins.")
