"""Places, and the prize lists that follow from them."""

from collections import Counter
from collections.abc import Collection, Mapping

from msgspec import Struct

from games.tournaments.formats.catalogue import FORMATS
from games.tournaments.formats.plan import FormatName, Plan, rounds_before_half_time
from games.tournaments.formats.records import Field, History, has_results

Marks = Mapping[int, tuple[float, ...]]
"""A score, and then its tie-breaks, for each entry."""


class Place(Struct, frozen=True):
    entrant: int
    """The entry's number."""
    rank: int
    shared: bool
    score: float
    tie_breaks: tuple[float, ...]


class Prize(Struct, frozen=True):
    title: str
    places: list[Place]


def standings(plan: Plan, field: Field, history: History) -> list[Place]:
    """Rank the entries. Tied ones share a rank, and withdrawn ones come last except in a knockout."""
    marks = _marks(plan, field, history)
    if FORMATS[plan.format].eliminates:
        return _places(marks)
    withdrawn = set(field.withdrawn)
    active = _places({entry: mark for entry, mark in marks.items() if entry not in withdrawn})
    return active + _places({entry: marks[entry] for entry in field.withdrawn}, first=len(active) + 1)


def halves(plan: Plan, field: Field, history: History) -> tuple[dict[int, float], dict[int, float]]:
    """Return the scores before and after half-time, without penalties."""
    if plan.self_scored:
        first = {e: card.half_time for e, card in field.cards.items() if card.half_time is not None}
        second = {e: card.final - first[e] for e, card in field.cards.items() if card.final is not None and e in first}
        return first, second
    system = FORMATS[plan.format]
    rounds = system.total_rounds(plan, field, history)
    if system.eliminates or rounds < 2:
        return {}, {}

    def scored(part: History) -> dict[int, float]:
        if not has_results(part):
            return {}
        return {entry: round(score.total, 6) for entry, score in system.scores(plan, field, part).items()}

    half_time = rounds_before_half_time(rounds)
    return scored(history[:half_time]), scored(history[half_time:])


def prize_lists(
    plan: Plan, field: Field, history: History, *, categories: Mapping[int, str], barred: Collection[int], depth: int
) -> list[Prize]:
    """Build the prize lists, `depth` places deep with ties. Withdrawn and `barred` entries (bots) win nothing."""
    eligible = set(field.active) - set(barred)
    marks = {entry: mark for entry, mark in _marks(plan, field, history).items() if entry in eligible}
    lists: list[tuple[str, Marks]] = [("Overall", marks)]
    if plan.format is FormatName.MITCHELL and history:
        for title, positions in (("North-South", history[-1].lineup[::2]), ("East-West", history[-1].lineup[1::2])):
            lists.append((title, {entry: mark for entry, mark in marks.items() if entry in positions}))
    spellings = {name.casefold(): name for name in sorted(categories.values(), reverse=True) if name}
    for key, title in sorted(spellings.items()):
        lists.append((title, {e: mark for e, mark in marks.items() if categories.get(e, "").casefold() == key}))
    for title, half in zip(("First half", "Second half"), halves(plan, field, history), strict=True):
        lists.append((title, {entry: (score,) for entry, score in half.items() if entry in eligible}))
    prizes = [Prize(title, [place for place in _places(among) if place.rank <= depth]) for title, among in lists]
    if not FORMATS[plan.format].eliminates:
        stayed = _in_every_round(plan, field, history)
        prizes.append(Prize("Lowest score", _lowest({e: mark[0] for e, mark in marks.items() if e in stayed})))
    return [prize for prize in prizes if prize.places]


def _marks(plan: Plan, field: Field, history: History) -> Marks:
    ranking = FORMATS[plan.format].ranking(plan, field, history)
    return {entry: (score.total, *score.tie_breaks) for entry, score in ranking.items()}


def _places(marks: Marks, first: int = 1) -> list[Place]:
    level = Counter(marks.values())
    ranks: dict[tuple[float, ...], int] = {}
    return [
        Place(entry, ranks.setdefault(mark, rank), level[mark] > 1, mark[0], mark[1:])
        for rank, (entry, mark) in enumerate(sorted(marks.items(), key=lambda item: item[1], reverse=True), first)
    ]


def _in_every_round(plan: Plan, field: Field, history: History) -> set[int]:
    """Return the entries that were in every round. Only they can win the prize for the lowest score."""
    there = set(field.active).intersection(*({*pairing.seated, *pairing.byes} for pairing in history))
    if plan.self_scored:
        return there & {entry for entry, card in field.cards.items() if card.final is not None}
    return there


def _lowest(scores: Mapping[int, float]) -> list[Place]:
    least = min(scores.values(), default=0)
    return _places({entry: (score,) for entry, score in scores.items() if score == least})
