"""Places, and the prize lists that follow from them."""

from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterator, Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from games.rules.seats import Team
from games.rules.texts import gettext_noop
from games.tournaments.formats.attendance import Attendance, attendance
from games.tournaments.formats.catalogue import FORMATS, next_round
from games.tournaments.formats.plan import FormatName, Plan, PrizeKind, rounds_before_half_time
from games.tournaments.formats.records import Field, History, Pairing, ScoreCard, has_results
from games.tournaments.formats.text import Sentence

DIRECTION_TITLES = {Team.NS: gettext_noop("North-South"), Team.EW: gettext_noop("East-West")}
_PRIZE_TITLES = {
    PrizeKind.OVERALL: gettext_noop("Overall"),
    PrizeKind.FIRST_HALF: gettext_noop("First half"),
    PrizeKind.SECOND_HALF: gettext_noop("Second half"),
    PrizeKind.LOWEST: gettext_noop("Lowest score"),
}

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
    kind: PrizeKind = PrizeKind.OVERALL
    direction: Team | None = None
    category: str = ""
    scores: Mapping[int, float] = {}
    """The score on this list of every entry that could have won, by its number."""


def standings(plan: Plan, field: Field, history: History, *, final: bool = False) -> list[Place]:
    """Rank the entries. Tied ones share a rank. `final` says that no more rounds will be played.

    Except in a knockout, those who played too little for a prize come after the rest, and withdrawn ones last.
    """
    marks = _marks(plan, field, history)
    if FORMATS[plan.format].eliminates:
        return _places(marks)
    too_little = played_too_little(plan, field, history, final=final).keys() & set(field.active)
    places: list[Place] = []
    for group in (set(field.active) - too_little, too_little):
        places += _places({entry: mark for entry, mark in marks.items() if entry in group}, first=len(places) + 1)
    return places + _places({entry: marks[entry] for entry in field.withdrawn}, first=len(places) + 1)


def played_too_little(plan: Plan, field: Field, history: History, *, final: bool = False) -> dict[int, Attendance]:
    """Return the entries of people who have missed more than half of their rounds, or will end without playing."""
    if plan.scoring_version == 1:
        return {}
    if plan.self_scored:
        blank = (entry for entry in field.everyone if field.cards.get(entry, ScoreCard()) == ScoreCard())
        return {entry: Attendance(missed=1) for entry in blank} if final else {}
    counts = attendance(plan, field, history, to_come=0 if final else _rounds_to_come(plan, field, history))
    return {entry: count for entry, count in counts.items() if not count.is_enough and entry not in field.bots}


def no_prize_sentences(plan: Plan, field: Field, history: History, *, final: bool = False) -> dict[int, Sentence]:
    """Say, for each entry that can win no prize, why not."""
    why = {e: _shortfall(plan, count) for e, count in played_too_little(plan, field, history, final=final).items()}
    # To withdraw from a knockout is only to lose the next match.
    if plan.scoring_version == 1 or not FORMATS[plan.format].eliminates:
        why |= dict.fromkeys(field.withdrawn, Sentence(gettext_noop("Withdrew.")))
    return why | dict.fromkeys(field.bots, Sentence(gettext_noop("Bots win no prize.")))


def why_no_prize(plan: Plan, field: Field, history: History, *, final: bool = False) -> dict[int, str]:
    """`no_prize_sentences`, in English."""
    return {entry: str(why) for entry, why in no_prize_sentences(plan, field, history, final=final).items()}


def directions(plan: Plan, field: Field, history: History, *, final: bool = False) -> dict[int, Team]:
    """Return each pair's direction in a Mitchell that has a winner for each. Otherwise it is empty."""
    if plan.format is not FormatName.MITCHELL or plan.scoring_version == 1 or not history:
        return {}
    held = dict.fromkeys(field.everyone, Team.EW)
    # A late pair's position is in the next round's lineup.
    if coming := next_round(plan, field, history):
        held |= _directions_in(coming)
    switched = False
    for pairing in history:
        held |= _directions_in(pairing)
        switched |= any(outcome.hands and held[match.ns[0]] is Team.EW for match, outcome in pairing.results())
    return {} if switched or (plan.arrow_switch and not final) else held


def places_among(places: Sequence[Place], entries: Collection[int]) -> list[Place]:
    """Rank some of the entries among themselves, in the order of the standings."""
    return _ranked([(place.rank, place) for place in places if place.entrant in entries])


def halves(plan: Plan, field: Field, history: History) -> tuple[dict[int, float], dict[int, float]]:
    """Return the scores before and after half-time, without penalties."""
    if plan.self_scored:
        first = {e: card.half_time for e, card in field.cards.items() if card.half_time is not None}
        second = {e: card.final - first[e] for e, card in field.cards.items() if card.final is not None and e in first}
        return first, second

    def scored(part: range) -> dict[int, float]:
        if not has_results(history[part.start : part.stop]):
            return {}
        return {e: round(score, 6) for e, score in FORMATS[plan.format].scores_in(plan, field, history, part).items()}

    before, after = _rounds_of_halves(plan, field, history)
    return scored(before), scored(after)


def prize_lists(
    plan: Plan,
    field: Field,
    history: History,
    *,
    categories: Mapping[int, str],
    barred: Collection[int] = (),
    depth: int,
    final: bool = False,
) -> list[Prize]:
    """Build the prize lists, `depth` places deep with ties, for all but `barred` and those in `why_no_prize`."""
    eligible = set(field.everyone).difference(barred, no_prize_sentences(plan, field, history, final=final))
    held = directions(plan, field, history, final=final)
    prizes: list[Prize] = []
    have_won: set[int] = set()
    for kind, category, marks in _contests(plan, field, history, categories, final):
        fields = _fields(eligible, held)
        if kind is PrizeKind.OVERALL and plan.scoring_version == 1 and plan.format is FormatName.MITCHELL and history:
            fields |= _fields(eligible, _directions_in(history[-1]))
        for direction, rivals in fields.items() if kind in plan.prize_kinds else ():
            among = {entry: mark for entry, mark in marks.items() if entry in rivals}
            if places := _winners(kind, {e: mark for e, mark in among.items() if e not in have_won}, depth):
                scores = {entry: mark[0] for entry, mark in among.items()}
                prizes.append(Prize(prize_title(kind, direction, category), places, kind, direction, category, scores))
            if plan.one_prize_each:
                have_won.update(place.entrant for place in places)
    return prizes


def prize_title(kind: PrizeKind, direction: Team | None, category: str, translate: Callable[[str], str] = str) -> str:
    title = category if kind is PrizeKind.CATEGORY else translate(_PRIZE_TITLES[kind])
    if direction is None:
        return title
    side = translate(DIRECTION_TITLES[direction])
    return side if kind is PrizeKind.OVERALL else f"{title}, {side}"


def _contests(
    plan: Plan, field: Field, history: History, categories: Mapping[int, str], final: bool
) -> Iterator[tuple[PrizeKind, str, Marks]]:
    """Yield each list's kind and category, and the marks that decide it."""
    marks = _marks(plan, field, history)
    yield PrizeKind.OVERALL, "", marks
    for title, among in _categories(categories):
        yield PrizeKind.CATEGORY, title, {entry: mark for entry, mark in marks.items() if entry in among}
    kinds, parts = (PrizeKind.FIRST_HALF, PrizeKind.SECOND_HALF), _rounds_of_halves(plan, field, history)
    for kind, half, part in zip(kinds, halves(plan, field, history), parts, strict=True):
        missed = _missed_half(plan, field, history, part, final)
        yield kind, "", {entry: (score,) for entry, score in half.items() if entry not in missed}
    if not FORMATS[plan.format].eliminates:
        stayed = _in_every_round(plan, field, history)
        yield PrizeKind.LOWEST, "", {entry: mark[:1] for entry, mark in marks.items() if entry in stayed}


def _winners(kind: PrizeKind, marks: Marks, depth: int) -> list[Place]:
    if kind is PrizeKind.LOWEST:
        return _lowest(marks)
    return [place for place in _places(marks) if place.rank <= depth]


def _shortfall(plan: Plan, count: Attendance) -> Sentence:
    numbers = {"missed": count.missed, "rounds": count.rounds}
    if plan.self_scored:
        return Sentence(gettext_noop("Handed in no score."))
    if count.left_to_bots and count.left_to_bots == count.missed:
        if count.rounds == 1:
            return Sentence(gettext_noop("Bots played their cards in 1 of 1 round."))
        return Sentence(gettext_noop("Bots played their cards in %(missed)s of %(rounds)s rounds."), numbers)
    if count.played + count.to_come:
        return Sentence(gettext_noop("Missed %(missed)s of %(rounds)s rounds."), numbers)
    return Sentence(gettext_noop("Did not play."))


def _fields(entries: set[int], held: Mapping[int, Team]) -> dict[Team | None, set[int]]:
    """Split the entries in two if pairs hold a direction, since the two never have the same cards."""
    if not held:
        return {None: entries}
    return {team: {entry for entry in entries if held.get(entry) is team} for team in Team}


def _directions_in(pairing: Pairing) -> dict[int, Team]:
    return {entry: Team.EW if place % 2 else Team.NS for place, entry in enumerate(pairing.lineup) if entry}


def _categories(categories: Mapping[int, str]) -> Iterator[tuple[str, set[int]]]:
    spellings = {name.casefold(): name for name in sorted(categories.values(), reverse=True) if name}
    for key, title in sorted(spellings.items()):
        yield title, {entry for entry, name in categories.items() if name.casefold() == key}


def _rounds_to_come(plan: Plan, field: Field, history: History) -> int:
    return max(0, FORMATS[plan.format].total_rounds(plan, field, history) - len(history))


def _rounds_of_halves(plan: Plan, field: Field, history: History) -> tuple[range, range]:
    """Split the rounds planned for round 1's entries, so that nothing later changes who won the first half."""
    system = FORMATS[plan.format]
    planned = rounds = len(history) + _rounds_to_come(plan, field, history)
    if history and plan.scoring_version > 1:
        planned = system.total_rounds(plan, Field((*history[0].seated, *history[0].byes)), [])
    if system.eliminates or planned < 2:
        return range(0), range(0)
    return range(rounds_before_half_time(planned)), range(rounds_before_half_time(planned), rounds)


def _missed_half(plan: Plan, field: Field, history: History, part: range, final: bool) -> set[int]:
    if plan.scoring_version == 1:
        return set()
    rounds = history[part.start : part.stop]
    counts = attendance(plan, field, rounds, to_come=0 if final else len(part) - len(rounds))
    return {entry for entry, count in counts.items() if not count.is_enough}


def _marks(plan: Plan, field: Field, history: History) -> Marks:
    ranking = FORMATS[plan.format].ranking(plan, field, history)
    return {entry: (score.total, *score.tie_breaks) for entry, score in ranking.items()}


def _places(marks: Marks, first: int = 1) -> list[Place]:
    best_first = sorted(marks.items(), key=lambda item: item[1], reverse=True)
    return _ranked([(mark, Place(entry, 0, False, mark[0], mark[1:])) for entry, mark in best_first], first)


def _ranked(in_order: Sequence[tuple[Hashable, Place]], first: int = 1) -> list[Place]:
    """Number places from `first`. Those with the same key share a rank."""
    level = Counter(key for key, _ in in_order)
    ranks: dict[Hashable, int] = {}
    return [
        replace(place, rank=ranks.setdefault(key, rank), shared=level[key] > 1)
        for rank, (key, place) in enumerate(in_order, first)
    ]


def _in_every_round(plan: Plan, field: Field, history: History) -> set[int]:
    """Return the entries whose scores are whole. Only they can win the prize for the lowest score."""
    there = set(field.active).intersection(*({*pairing.seated, *pairing.byes} for pairing in history))
    if plan.self_scored:
        return there & {entry for entry, card in field.cards.items() if card.final is not None}
    if plan.scoring_version == 1:
        return there
    counts = attendance(plan, field, history, to_come=0)
    return {e for e in there if counts[e].played and not (counts[e].missed or counts[e].has_unfinished_match)}


def _lowest(marks: Marks) -> list[Place]:
    least = min(marks.values(), default=())
    return _places({entry: mark for entry, mark in marks.items() if mark == least})
