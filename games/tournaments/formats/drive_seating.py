"""Who moves where in a progressive drive, and who sits out."""

from collections import Counter
from collections.abc import Mapping

from games.rules.seats import Team
from games.tournaments.formats.kept_seats import homes, in_kept_seats
from games.tournaments.formats.plan import Direction, Movers, OnTie, Plan
from games.tournaments.formats.records import Field, History, Match, Pairing

Chairs = list[int | None]
"""One table: North-South and then East-West, so N, S, E, W for individuals."""


def seat_next_round(plan: Plan, field: Field, history: History) -> Pairing:
    """Pair a drive's next round. Entries that come in take the seats of those that sit out or have left."""
    per_table = plan.entries_per_table
    playing = _without_sit_outs(plan, field, history)
    chairs = [chair for table in _after_moving(plan, field, history) for chair in table][: len(playing)]
    chairs += [None] * (len(playing) - len(chairs))
    staying = set(chairs) & set(playing)
    incoming = (entry for entry in playing if entry not in staying)
    seated = [chair if chair is not None and chair in staying else next(incoming) for chair in chairs]
    seated, half = in_kept_seats(seated, field, per_table), per_table // 2
    return field.pairing(
        [
            Match(table, tuple(seated[start : start + half]), tuple(seated[start + half : start + per_table]))
            for table, start in enumerate(range(0, len(seated), per_table), 1)
        ]
    )


def _without_sit_outs(plan: Plan, field: Field, history: History) -> list[int]:
    """Drop those who sit out: the longest without a break, then the fewest byes, then the last entered or drawn.

    Someone who can't move would have to give up their chair, so they play on.
    """
    available = field.available
    order = {entry: place if plan.shuffled else entry for place, entry in enumerate(available)}
    run: dict[int, int] = {}
    for pairing in history:
        run = {entry: run.get(entry, 0) + 1 for entry in pairing.seated}
    rests = Counter(entry for pairing in history for entry in pairing.byes)
    queue = sorted(
        available, key=lambda e: (e not in field.kept_tables, run.get(e, 0), -rests[e], order[e]), reverse=True
    )
    sitting_out = set(queue[: len(available) % plan.entries_per_table])
    return [entry for entry in available if entry not in sitting_out]


def _after_moving(plan: Plan, field: Field, history: History) -> list[Chairs]:
    matches = history[-1].matches if history else ()
    kept = homes(field, len(matches))
    moving = [_facing_a_kept_seat(match, kept) or _moving_team(plan, match, history) for match in matches]
    leavers = [match.side(team) for match, team in zip(matches, moving, strict=True)]
    tables: list[Chairs] = []
    for index, (match, team) in enumerate(zip(matches, moving, strict=True)):
        below, above = leavers[index - 1], leavers[(index + 1) % len(leavers)]
        stay = match.side(team.other)
        arrive = above if plan.direction is Direction.DOWN else below
        if plan.direction is Direction.APART:
            arrive = (below[0], above[1])
        if plan.individuals and plan.partners_split:
            # North or East keeps the chair, and their old partner becomes an opponent.
            stay, arrive = (stay[0], arrive[0]), (arrive[1], stay[1])
        tables.append([*stay, *arrive] if team is Team.EW else [*arrive, *stay])
    return tables


def _facing_a_kept_seat(match: Match, kept: Mapping[int, int]) -> Team | None:
    """Return the side that moves whatever the score, because one of its opponents can't."""
    return next((team.other for team in Team for entry in match.side(team) if kept.get(entry) == match.table), None)


def _moving_team(plan: Plan, match: Match, history: History) -> Team:
    if match.outcome and (winner := match.outcome.winner(by_tricks=plan.counts_tricks)):
        return winner if plan.movers is Movers.WINNERS else winner.other
    if plan.on_tie in (OnTie.NS, OnTie.EW):
        return Team.NS if plan.on_tie is OnTie.NS else Team.EW
    ns, ew = (sum(_rounds_at(match.table, entry, history) for entry in match.side(team)) for team in Team)
    return Team.NS if (ns > ew if plan.on_tie is OnTie.LONGEST_SEATED else ns < ew) else Team.EW


def _rounds_at(table: int, entry: int, history: History) -> int:
    for rounds, pairing in enumerate(reversed(history)):
        if not any(entry in match.ns + match.ew for match in pairing.matches[table - 1 : table]):
            return rounds
    return len(history)
