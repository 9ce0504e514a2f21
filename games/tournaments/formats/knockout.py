"""A seeded knockout. The best seeds get the byes, and the first two can meet only in the final."""

from collections.abc import Sequence

from games.rules.texts import gettext_noop
from games.tournaments.formats.base import Format, Measure, Score
from games.tournaments.formats.kept_seats import at_kept_tables
from games.tournaments.formats.plan import Plan
from games.tournaments.formats.records import Field, History, Match, Pairing

Lines = list[int | None]


class Knockout(Format):
    title = gettext_noop("Knockout")
    eliminates = True
    is_seeded = True
    plays_matches = True
    has_fixed_schedule = True

    def total_rounds(self, plan: Plan, field: Field, history: History) -> int:
        if history and history[-1].is_complete and sum(e is not None for e in _lines(field, history)) < 2:
            return len(history)
        return max(1, (len(history[0].lineup if history else field.active) - 1).bit_length())

    def pair(self, plan: Plan, field: Field, history: History) -> Pairing:
        lines = _lines(field, history)
        matches: list[Match] = []
        byes: list[int] = []
        for upper, lower in neighbours(lines):
            if upper is not None and lower is not None:
                matches.append(Match(len(matches) + 1, (upper,), (lower,)))
            else:
                byes.extend(entry for entry in (upper, lower) if entry is not None)
        # North-South are always the upper line of the bracket.
        return at_kept_tables(Pairing(tuple(matches), tuple(byes), tuple(lines)), field, history, may_turn=False)

    def measures(self, plan: Plan) -> tuple[Measure, ...]:
        won = Measure(
            gettext_noop("Rounds won"), gettext_noop("A bye counts. Pairs that go out in the same round share a place.")
        )
        is_in = Measure(gettext_noop("Still in"), gettext_noop("1 for a pair that has neither lost nor withdrawn."))
        return (won,) if plan.scoring_version == 1 else (won, is_in)

    def scores(self, plan: Plan, field: Field, history: History) -> dict[int, Score]:
        through = [set(advancing(pairing)) for pairing in history]
        won = {entry: sum(entry in winners for winners in through) for entry in field.everyone}
        if (winner := last_one_in(field, history)) and (plan.scoring_version > 1 or history[-1].is_complete):
            won[winner] = len(history) + (len(history[-1].lineup) > 2)
        left = set(still_in(field, history))
        return {e: Score(rounds, () if plan.scoring_version == 1 else (int(e in left),)) for e, rounds in won.items()}

    def can_seat(self, entrants: int, history: History) -> bool:
        return not history


def neighbours(lines: Sequence[int | None]) -> list[tuple[int | None, int | None]]:
    return list(zip(lines[::2], lines[1::2], strict=True))


def advancing(pairing: Pairing) -> Lines:
    """Return the winner of each two lines of the bracket, or None where there is none yet."""
    through = set(pairing.byes)
    for match, outcome in pairing.results():
        if winner := outcome.winner():
            through.update(match.side(winner))
    return [next((entry for entry in two if entry in through), None) for two in neighbours(pairing.lineup)]


def still_in(field: Field, history: History) -> list[int]:
    """Return the entries that have neither lost nor withdrawn."""
    if not history:
        return list(field.active)
    undecided = [m for m in history[-1].matches if m.outcome is None or (m.cut_short and not m.outcome.winner())]
    unbeaten = {*advancing(history[-1]), *(entry for match in undecided for entry in match.ns + match.ew)}
    return [entry for entry in field.active if entry in unbeaten]


def last_one_in(field: Field, history: History) -> int | None:
    """Return the pair that has no rival left. It has won, even if the final was never played."""
    left = still_in(field, history)
    return left[0] if history and len(left) == 1 else None


def _lines(field: Field, history: History) -> Lines:
    if history:
        active = set(field.active)
        return [entry if entry in active else None for entry in advancing(history[-1])]
    seeds = [0]
    while len(seeds) < len(field.active):
        seeds = [line for seed in seeds for line in (seed, 2 * len(seeds) - 1 - seed)]
    return [field.active[seed] if seed < len(field.active) else None for seed in seeds]
