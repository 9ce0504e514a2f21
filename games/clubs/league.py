"""What an evening is worth, and the league table that follows, as pure functions.

Figures are whole hundredths, so that the figures that members see add up exactly.
"""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from enum import StrEnum
from fractions import Fraction
from math import floor

from msgspec import Struct

from games.rules.seats import Team
from games.tournaments.formats import standings
from games.tournaments.formats.catalogue import FORMATS
from games.tournaments.formats.plan import Plan
from games.tournaments.formats.records import Field, History, has_results

AVERAGE_PERCENT = 50


class LeagueRanking(StrEnum):
    """What a league table ranks by: the sum or the mean of each member's percentages, or the sum of place points."""

    TOTAL = "total"
    AVERAGE = "average"
    PLACES = "places"


class Worth(Struct, frozen=True):
    """One entry's evening."""

    rank: int
    shared: bool
    out_of: int
    score: float
    percent: int
    place_points: int


class Line(Struct, frozen=True):
    """One member's line in a league table. Only those who qualify have a rank."""

    member_id: str
    score: int
    evenings: int
    rank: int | None
    shared: bool


def worth_of_evening(plan: Plan, field: Field, history: History) -> dict[int, Worth]:
    """Rate each entry of people that played enough of a finished tournament, whatever its length and size."""
    if not (field.cards or has_results(history)):
        return {}
    counted = set(field.everyone) - field.bots - standings.played_too_little(plan, field, history, final=True).keys()
    overall = standings.standings(plan, field, history, final=True)
    held = standings.directions(plan, field, history, final=True)
    worth = {}
    # Each direction of a Mitchell has its own winner.
    for group in [{entry for entry in counted if held.get(entry) is team} for team in Team] if held else [counted]:
        places = standings.places_among(overall, group)
        total = sum(Fraction(str(place.score)) for place in places)
        level = Counter(place.rank for place in places)
        for place in places:
            middle = place.rank + Fraction(level[place.rank] - 1, 2)
            points = percent = 100 * (len(places) + 1 - middle) / len(places)
            # A knockout has places, but no score that says how well a pair played.
            if total > 0 and not FORMATS[plan.format].eliminates:
                percent = AVERAGE_PERCENT * Fraction(str(place.score)) * len(places) / total
            figures = min(max(_rounded(100 * percent), 0), 100 * 100), _rounded(100 * points)
            worth[place.entrant] = Worth(place.rank, place.shared, len(places), place.score, *figures)
    return worth


def evenings_needed(ranking: LeagueRanking, min_evenings: int | None, held: int) -> int:
    """Nobody needs more evenings than have been held. An average of very few says little, so it needs half."""
    usual = (held + 1) // 2 if ranking is LeagueRanking.AVERAGE else 1
    return min(min_evenings or usual, held)


def league_table(
    figures: Mapping[str, Sequence[int]],
    ranking: LeagueRanking,
    *,
    best_of: int | None,
    needed: int,
    unranked: Collection[str],
) -> list[Line]:
    """Rank members by their figures of each evening. Equal scores share a rank, and keep the order of `figures`."""

    def score(own: Sequence[int]) -> int:
        best = sorted(own, reverse=True)[:best_of]
        return _rounded(Fraction(sum(best), len(best))) if ranking is LeagueRanking.AVERAGE else sum(best)

    scores = {member: score(own) for member, own in figures.items()}
    ranked = {member for member, own in figures.items() if len(own) >= needed and member not in unranked}
    level = Counter(scores[member] for member in ranked)
    ranks: dict[int, int] = {}
    return [
        Line(m, scores[m], len(figures[m]), ranks.setdefault(scores[m], place), level[scores[m]] > 1)
        if m in ranked
        else Line(m, scores[m], len(figures[m]), None, False)
        for place, m in enumerate(sorted(scores, key=lambda m: (m not in ranked, -scores[m])), 1)
    ]


def _rounded(value: Fraction) -> int:
    return floor(value + Fraction(1, 2))
