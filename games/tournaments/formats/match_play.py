"""Each pair's wins, draws and losses, for Swiss and round robin."""

from collections import defaultdict

from msgspec import Struct

from games.rules.seats import Team
from games.rules.texts import gettext_noop
from games.tournaments.formats.base import Measure
from games.tournaments.formats.records import History

WIN, DRAW, LOSS = 1.0, 0.5, 0.0

DIFFERENCE = Measure(gettext_noop("Difference"), gettext_noop("Game points scored, less those conceded."))
SCORED = Measure(gettext_noop("Scored"), gettext_noop("Game points scored."))


class Played(Struct, frozen=True):
    opponent: int
    earned: float
    scored: int
    conceded: int
    round_index: int = 0


def matches_by_pair(history: History) -> defaultdict[int, list[Played]]:
    played = defaultdict(list)
    for round_index, pairing in enumerate(history):
        for match, outcome in pairing.results():
            winner, points = outcome.winner(), outcome.points
            for team, other in ((Team.NS, Team.EW), (Team.EW, Team.NS)):
                earned = DRAW if winner is None else WIN if winner is team else LOSS
                record = Played(match.side(other)[0], earned, points[team], points[other], round_index)
                played[match.side(team)[0]].append(record)
    return played


def difference_and_scored(matches: list[Played]) -> tuple[int, int]:
    scored = sum(match.scored for match in matches)
    return scored - sum(match.conceded for match in matches), scored
