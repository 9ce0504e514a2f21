"""Duplicate pairs: each result is compared with those of the others who held the same cards."""

from abc import abstractmethod
from statistics import fmean

from games.rules.seats import Seat
from games.tournaments.formats.base import Format, Measure, Score
from games.tournaments.formats.matchpoints import AVERAGE as AVERAGE
from games.tournaments.formats.matchpoints import AWARDED as AWARDED
from games.tournaments.formats.matchpoints import FORFEITED as FORFEITED
from games.tournaments.formats.matchpoints import BoardScore as BoardScore
from games.tournaments.formats.matchpoints import board_scores
from games.tournaments.formats.movements import Placing, howell, mitchell
from games.tournaments.formats.plan import Plan
from games.tournaments.formats.records import Field, History, Match, Pairing


class Duplicate(Format):
    uses_boards = True
    max_entries = 100
    has_fixed_schedule = True

    @abstractmethod
    def full_length(self, tables: int) -> int: ...

    @abstractmethod
    def placings(self, tables: int, turn: int) -> list[Placing]: ...

    def total_rounds(self, plan: Plan, field: Field, history: History) -> int:
        full = self.full_length(max(1, len(_lineup(field, history)) // 2))
        return min(full, plan.rounds or full)

    def pair(self, plan: Plan, field: Field, history: History) -> Pairing:
        lineup, available = _lineup(field, history), set(field.available)
        # Only a pair that left and came back in another position can be sent to boards that it knows.
        seen = {(e, m.board_set) for pairing in history for m in pairing.matches for e in m.ns + m.ew}
        matches = []
        for table, placing in enumerate(self.placings(len(lineup) // 2, len(history)), 1):
            board_set = 1 + (placing.board_set if plan.boards_travel else len(history))
            ns, ew = lineup[placing.ns], lineup[placing.ew]
            if ns in available and ew in available and not {(ns, board_set), (ew, board_set)} & seen:
                matches.append(Match(table, (ns,), (ew,), board_set))
        return field.pairing(matches, lineup)

    def measures(self, plan: Plan) -> tuple[Measure, ...]:
        return (
            Measure("Percent", "Matchpoints (2 for each result beaten, 1 for each equalled) out of those possible."),
            Measure("Boards won", "Boards with more than 50%."),
            Measure("Tops", "Boards on which the pair beat every other result."),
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


class Mitchell(Duplicate):
    title = "Duplicate pairs, Mitchell"

    def full_length(self, tables: int) -> int:
        return tables

    def placings(self, tables: int, turn: int) -> list[Placing]:
        return mitchell(tables, turn)


class Howell(Duplicate):
    title = "Duplicate pairs, Howell"

    def full_length(self, tables: int) -> int:
        return 2 * tables - 1

    def placings(self, tables: int, turn: int) -> list[Placing]:
        return howell(tables, turn)


def board_numbers(plan: Plan, board_set: int) -> range:
    return range((board_set - 1) * plan.hands_per_round + 1, board_set * plan.hands_per_round + 1)


def usual_dealer(board_number: int) -> Seat:
    """Return the dealer marked on a real board: North on board 1, East on board 2, and so on."""
    return Seat.N.after(board_number - 1)


def _lineup(field: Field, history: History) -> list[int | None]:
    """Return the pair in each position. A late pair takes the empty position, or that of a pair that has left."""
    if not history:
        return [*field.active, None] if len(field.active) % 2 else list(field.active)
    lineup = list(history[-1].lineup)
    vacant = sorted((i for i, e in enumerate(lineup) if e not in field.active), key=lambda i: lineup[i] is not None)
    for position, entry in zip(vacant, [e for e in field.active if e not in lineup], strict=False):
        lineup[position] = entry
    return lineup
