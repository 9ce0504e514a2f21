"""Duplicate pairs: each result is compared with those of the others who held the same cards."""

from abc import abstractmethod
from collections.abc import Set
from statistics import fmean

from games.rules.seats import Seat
from games.rules.texts import gettext_noop
from games.tournaments.formats.arrow_switch import with_arrow_switch
from games.tournaments.formats.base import Format, Measure, Score
from games.tournaments.formats.kept_seats import at_kept_tables, in_kept_seats
from games.tournaments.formats.matchpoints import AVERAGE as AVERAGE
from games.tournaments.formats.matchpoints import AWARDED as AWARDED
from games.tournaments.formats.matchpoints import FORFEITED as FORFEITED
from games.tournaments.formats.matchpoints import BoardScore as BoardScore
from games.tournaments.formats.matchpoints import board_scores
from games.tournaments.formats.movements import Placing, balanced_howell, howell, mitchell
from games.tournaments.formats.plan import Plan
from games.tournaments.formats.records import Field, History, Match, Pairing

Lineup = list[int | None]
Seen = set[tuple[int, int | None]]
"""Each entry with each set of boards that it has played."""


class Duplicate(Format):
    uses_boards = True
    max_entries = 100
    has_fixed_schedule = True

    @abstractmethod
    def full_length(self, tables: int) -> int: ...

    @abstractmethod
    def placings(self, tables: int, turn: int) -> list[Placing]: ...

    def layout(self, plan: Plan, tables: int, turn: int) -> list[Placing]:
        """Lay out a round of the movement that this tournament uses, before any arrow switch."""
        return self.placings(tables, turn)

    def opening_lineup(self, lineup: Lineup, field: Field) -> Lineup:
        """Give the positions that stay at one table to the pairs that can't move."""
        return lineup

    def total_rounds(self, plan: Plan, field: Field, history: History) -> int:
        full = self.full_length(max(1, len(_last_lineup(field, history)) // 2))
        return min(full, plan.rounds or full)

    def pair(self, plan: Plan, field: Field, history: History) -> Pairing:
        lineup, seen = _last_lineup(field, history), _seen(history)
        if not history:
            lineup = self.opening_lineup(lineup, field)
        if late := [entry for entry in field.active if entry not in lineup]:
            turns = range(len(history), self.total_rounds(plan, field, history))
            _seat_late_pairs(lineup, late, field, seen, [self._round(plan, lineup, turn) for turn in turns])
        present = set(field.available)
        placings = enumerate(self._round(plan, lineup, len(history)), 1)
        matches = [_match(table, placing, lineup, present, seen) for table, placing in placings]
        return field.pairing([match for match in matches if match], lineup)

    def measures(self, plan: Plan) -> tuple[Measure, ...]:
        return (
            Measure(
                gettext_noop("Percent"),
                gettext_noop("Matchpoints (2 for each result beaten, 1 for each equalled) out of those possible."),
            ),
            Measure(gettext_noop("Boards won"), gettext_noop("Boards with more than 50%.")),
            Measure(gettext_noop("Tops"), gettext_noop("Boards on which the pair beat every other result.")),
        )

    def scores(self, plan: Plan, field: Field, history: History) -> dict[int, Score]:
        boards = board_scores(plan, history)
        return {
            entry: Score(
                fmean(board.percent for board in boards[entry]) if boards[entry] else 0,
                (sum(board.percent > AVERAGE for board in boards[entry]), sum(board.is_top for board in boards[entry])),
            )
            for entry in field.everyone
        }

    def scores_in(self, plan: Plan, field: Field, history: History, part: range) -> dict[int, float]:
        """Average the percentages earned in these rounds. Boards travel, so other rounds' results bear on them."""
        boards = board_scores(plan, history)
        earned = {e: [board.percent for board in boards[e] if board.round_index in part] for e in field.everyone}
        return {entry: fmean(percents) for entry, percents in earned.items() if percents}

    def can_seat(self, entrants: int, history: History) -> bool:
        return not history or entrants <= len(history[-1].lineup)

    def _round(self, plan: Plan, lineup: Lineup, turn: int) -> list[Placing]:
        placings = self.layout(plan, len(lineup) // 2, turn)
        return placings if plan.boards_travel else [Placing(p.ns, p.ew, turn) for p in placings]


class Mitchell(Duplicate):
    title = gettext_noop("Duplicate pairs, Mitchell")

    def full_length(self, tables: int) -> int:
        return tables

    def placings(self, tables: int, turn: int) -> list[Placing]:
        return mitchell(tables, turn)

    def opening_lineup(self, lineup: Lineup, field: Field) -> Lineup:
        return in_kept_seats(lineup, field, 2)

    def pair(self, plan: Plan, field: Field, history: History) -> Pairing:
        pairing = super().pair(plan, field, history)
        if not plan.arrow_switch or plan.movement_version == 1:
            return pairing
        return with_arrow_switch(pairing, history, self.total_rounds(plan, field, history), plan.boards_travel)


class Howell(Duplicate):
    title = gettext_noop("Duplicate pairs, Howell")

    def full_length(self, tables: int) -> int:
        return 2 * tables - 1

    def placings(self, tables: int, turn: int) -> list[Placing]:
        return howell(tables, turn)

    def opening_lineup(self, lineup: Lineup, field: Field) -> Lineup:
        # Only the last position stays, and an odd number of pairs leaves it empty.
        stays = min(field.kept_tables.keys() & set(field.active), default=None)
        return [*(entry for entry in lineup if entry != stays), stays] if stays and lineup[-1] else lineup

    def pair(self, plan: Plan, field: Field, history: History) -> Pairing:
        # The directions decide who holds which cards, so no table is turned.
        return at_kept_tables(super().pair(plan, field, history), field, history, may_turn=False)

    def layout(self, plan: Plan, tables: int, turn: int) -> list[Placing]:
        if plan.movement_version == 1:
            return self.placings(tables, turn)
        return balanced_howell(tables, turn, boards_travel=plan.boards_travel)


def board_numbers(plan: Plan, board_set: int) -> range:
    return range((board_set - 1) * plan.hands_per_round + 1, board_set * plan.hands_per_round + 1)


def usual_dealer(board_number: int) -> Seat:
    """Return the dealer marked on a real board: North on board 1, East on board 2, and so on."""
    return Seat.N.after(board_number - 1)


def _last_lineup(field: Field, history: History) -> Lineup:
    if history:
        return list(history[-1].lineup)
    return [*field.active, None] if len(field.active) % 2 else list(field.active)


def _seen(history: History) -> Seen:
    return {(entry, m.board_set) for pairing in history for m in pairing.matches for entry in m.ns + m.ew}


def _match(table: int, placing: Placing, lineup: Lineup, present: Set[int], seen: Seen) -> Match | None:
    ns, ew, board_set = lineup[placing.ns], lineup[placing.ew], placing.board_set + 1
    if ns is None or ew is None or not {ns, ew} <= present:
        return None
    # Only a pair that left and came back in another position can be sent to boards that it knows.
    return None if {(ns, board_set), (ew, board_set)} & seen else Match(table, (ns,), (ew,), board_set)


def _seat_late_pairs(lineup: Lineup, late: list[int], field: Field, seen: Seen, rounds: list[list[Placing]]) -> None:
    """Put each in the vacant position where it plays most, and then soonest. On a tie, the empty one is taken first."""
    vacant = sorted((i for i, e in enumerate(lineup) if e not in field.active), key=lambda i: lineup[i] is not None)
    by_position = [{position: p for p in placings for position in (p.ns, p.ew)} for placings in rounds]
    present_now, present_later = set(field.available), set(field.active)
    for entry in late[: len(vacant)]:
        choices = []
        for position in vacant:
            tried = [*lineup[:position], entry, *lineup[position + 1 :]]
            plays = [
                bool(_match(0, placings[position], tried, present_later if ahead else present_now, seen))
                for ahead, placings in enumerate(by_position)
            ]
            choices.append((sum(plays), plays))
        lineup[vacant.pop(choices.index(max(choices)))] = entry
