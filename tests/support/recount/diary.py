"""What happened at a tournament, as somebody in the room would note it."""

from collections import Counter
from dataclasses import dataclass, field
from fractions import Fraction

OTHER = {"NS": "EW", "EW": "NS"}


@dataclass(frozen=True)
class Hand:
    ns_tricks: int
    grand_by: str | None = None
    """The side that bid grand."""

    def tricks(self, side):
        return self.ns_tricks if side == "NS" else 13 - self.ns_tricks


@dataclass(frozen=True)
class Result:
    """With no hands, no walkover and no cut, the match was ruled as not played."""

    hands: tuple[Hand, ...] = ()
    walkover_for: str | None = None
    cut_short: bool = False

    @property
    def is_void(self):
        return self.cut_short and not self.hands


@dataclass
class Table:
    number: int
    seats: dict[str, int]
    boards: list[int]
    result: Result | None = None
    own_moves: Counter = field(default_factory=Counter)
    bot_moves: Counter = field(default_factory=Counter)

    def entries(self, side):
        return {self.seats[seat] for seat in side}

    def side_of(self, entry):
        return next((side for side in OTHER if entry in self.entries(side)), None)

    def opponent_of(self, pair):
        return self.seats[OTHER[self.side_of(pair)][0]]

    def was_absent(self, entry):
        return all(self.own_moves[seat] < self.bot_moves[seat] for seat in self.seats if self.seats[seat] == entry)


@dataclass
class Round:
    number: int
    tables: list[Table]
    byes: set[int]
    asked_for_bye: set[int]
    left_out: bool = False

    def table_of(self, entry):
        return next((table for table in self.tables if table.side_of(entry)), None)

    @property
    def open_tables(self):
        return [table for table in self.tables if table.result is None]


@dataclass
class Entry:
    category: str = ""
    is_bot: bool = False
    is_late: bool = False
    withdrawn: bool = False
    has_left: bool = False
    """Whether it withdrew at any time."""
    penalty: Fraction = Fraction(0)
    direction: str | None = None
    """In a Mitchell, the direction that it was given."""


@dataclass
class Diary:
    format: str
    variant: str
    venue: str
    hands_per_round: int
    prize_places: int
    pass_book: int = 6
    sit_out_credit: float | None = None
    arrow_switch: bool = False
    ranks_by: str = "wins"
    one_prize_each: bool = False
    no_prizes_for: frozenset[str] = frozenset()
    """The kinds of list that the organiser has switched off."""
    planned_rounds: int = 0
    first_planned_rounds: int = 0
    """As announced at the first draw. It fixes half-time."""
    finished: bool = False
    entries: dict[int, Entry] = field(default_factory=dict)
    rounds: list[Round] = field(default_factory=list)

    @property
    def is_duplicate(self):
        return self.format in ("mitchell", "howell")

    @property
    def counted_rounds(self):
        return [each for each in self.rounds if self.counts(each)]

    def counts(self, played):
        if played.left_out or (played.open_tables and self.is_duplicate and self.venue == "online"):
            return False
        return not played.tables or any(table.result and not table.result.is_void for table in played.tables)

    def points(self, hand, side):
        tricks = hand.tricks(side)
        if self.variant == "norwegian" and hand.grand_by is None:
            return max(0, self.pass_book - tricks)
        return max(0, tricks - 6) * (2 if hand.grand_by == OTHER[side] else 1)

    def game_points(self, result, side):
        return sum(self.points(hand, side) for hand in result.hands)

    def earned(self, result, side):
        """Tricks or points, whichever decides a match."""
        if self.format == "drive" and self.variant == "classic":
            return sum(hand.tricks(side) for hand in result.hands)
        return self.game_points(result, side)

    def winner(self, result):
        lead = self.earned(result, "NS") - self.earned(result, "EW")
        return result.walkover_for or ("NS" if lead > 0 else "EW" if lead < 0 else None)
