"""The rating system: openskill's Plackett-Luce model, and the whole number that players see."""

from collections.abc import Mapping
from typing import NamedTuple

from games.rules.seats import SEATS, Seat, Team

PROVISIONAL_GAMES = 10


class Belief(NamedTuple):
    """The estimate of a player's skill, and its standard deviation."""

    mu: float
    sigma: float

    @property
    def rating(self) -> int:
        """The number that players see. It is a cautious estimate, so that one lucky game tops no leaderboard."""
        return round(1000 + 40 * (self.mu - 3 * self.sigma))

    def towards(self, other: "Belief", share: float) -> "Belief":
        if share == 1:
            return other  # To the last bit, which the sums below may not give.
        return Belief(self.mu + share * (other.mu - self.mu), self.sigma + share * (other.sigma - self.sigma))

    def at_most(self, rating: int) -> "Belief":
        """Lowers `mu` as far as it takes."""
        return self if self.rating <= rating else Belief((rating - 1000) / 40 + 3 * self.sigma, self.sigma)


NEWCOMER = Belief(25.0, 25 / 3)


def after_game(before: Mapping[Seat, Belief], winner: Team | None) -> dict[Seat, Belief]:
    from openskill.models import PlackettLuce

    # Spelt out, so that a new default in the library can't move a rebuilt rating.
    model = PlackettLuce(mu=NEWCOMER.mu, sigma=NEWCOMER.sigma, beta=25 / 6, tau=25 / 300, kappa=0.0001)
    sides = [[seat for seat in SEATS if seat.team is team] for team in Team]
    rated = model.rate(
        [[model.rating(*before[seat]) for seat in side] for side in sides],
        ranks=[2 if winner is team.other else 1 for team in Team],
    )
    return {
        seat: Belief(player.mu, player.sigma)
        for side, players in zip(sides, rated, strict=True)
        for seat, player in zip(side, players, strict=True)
    }
