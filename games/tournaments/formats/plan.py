"""The tournament settings that affect pairing and scoring."""

from enum import StrEnum

from msgspec import Struct

MOVEMENT_VERSION = 2
SCORING_VERSION = 2


class FormatName(StrEnum):
    DRIVE = "drive"
    SWISS = "swiss"
    ROUND_ROBIN = "round_robin"
    KNOCKOUT = "knockout"
    MITCHELL = "mitchell"
    HOWELL = "howell"


class Movers(StrEnum):
    WINNERS = "winners"
    LOSERS = "losers"


class Direction(StrEnum):
    """Where movers go. `up` is the next higher table, and from the last to the first. `apart` splits partners."""

    UP = "up"
    DOWN = "down"
    APART = "apart"


class OnTie(StrEnum):
    """Who moves after a tie. Where both sides have sat equally long, East-West do."""

    LONGEST_SEATED = "longest_seated"
    NEWCOMERS = "newcomers"
    NS = "ns"
    EW = "ew"


class RanksBy(StrEnum):
    """What a Swiss ranks and pairs by: matches won, or game points scored."""

    WINS = "wins"
    POINTS = "points"


class PrizeKind(StrEnum):
    """What a prize list is for. The lists come in this order."""

    OVERALL = "overall"
    CATEGORY = "category"
    FIRST_HALF = "first_half"
    SECOND_HALF = "second_half"
    LOWEST = "lowest"


class Plan(Struct, frozen=True, kw_only=True):
    format: FormatName
    individuals: bool = False
    rounds: int | None = None
    """None leaves the number to the format."""
    hands_per_round: int = 1
    counts_tricks: bool = True
    """Whether a drive totals tricks, or else points."""
    movers: Movers = Movers.WINNERS
    direction: Direction = Direction.UP
    partners_split: bool = True
    on_tie: OnTie = OnTie.LONGEST_SEATED
    sit_out_credit: float | None = None
    """The credit for each hand sat out. None gives the average of all tables in that round."""
    self_scored: bool = False
    boards_travel: bool = True
    """Real boards go from table to table. Otherwise all tables play the same ones at once."""
    arrow_switch: bool = False
    """Whether a Mitchell's pairs change direction in its last rounds, so that it has one winner."""
    shuffled: bool = False
    """Whether the order of the field was drawn by lot, so that the order of entry decides nothing."""
    ranks_by: RanksBy = RanksBy.WINS
    prize_kinds: frozenset[PrizeKind] = frozenset(PrizeKind)
    one_prize_each: bool = False
    """Whether an entry that has won on one prize list is left off the later ones."""
    movement_version: int = MOVEMENT_VERSION
    """1 for a tournament that began under release 1.0, which keeps its movement."""
    scoring_version: int = SCORING_VERSION
    """1 for a tournament that ended under release 1.0, which keeps its standings."""

    @property
    def entries_per_table(self) -> int:
        return 4 if self.individuals else 2

    # Names from release 1.0.
    entrants_per_table = entries_per_table


def rounds_before_half_time(rounds: int) -> int:
    """Count the rounds of the first half, which gets the extra round of an odd number."""
    return (rounds + 1) // 2
