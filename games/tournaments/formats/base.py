"""The base class of all tournament formats."""

from abc import ABC, abstractmethod
from typing import ClassVar

from msgspec import Struct

from games.tournaments.formats.plan import Plan
from games.tournaments.formats.records import Field, History, Pairing

MAX_ENTRIES = 2000


class Measure(Struct, frozen=True):
    """A column of the standings. More is always better."""

    name: str
    explanation: str


class Score(Struct, frozen=True):
    total: float
    tie_breaks: tuple[float, ...] = ()


class Format(ABC):
    title: ClassVar[str]
    max_entries: ClassVar[int] = MAX_ENTRIES
    takes_individuals: ClassVar[bool] = False
    uses_boards: ClassVar[bool] = False
    eliminates: ClassVar[bool] = False
    is_seeded: ClassVar[bool] = False
    plays_matches: ClassVar[bool] = False
    """Whether a match is won or lost outright, so that a pair that leaves forfeits it."""
    has_fixed_schedule: ClassVar[bool] = False
    """Whether the first round fixes the pairings of all later ones."""

    @abstractmethod
    def total_rounds(self, plan: Plan, field: Field, history: History) -> int:
        """Return how many rounds there will be, as things stand."""

    @abstractmethod
    def pair(self, plan: Plan, field: Field, history: History) -> Pairing:
        """Pair the next round. Every round in `history` is complete."""

    @abstractmethod
    def measures(self, plan: Plan) -> tuple[Measure, ...]:
        """Describe the score, then each tie-break in the order in which it applies."""

    @abstractmethod
    def scores(self, plan: Plan, field: Field, history: History) -> dict[int, Score]:
        """Score every entry in the field, before penalties."""

    def scores_in(self, plan: Plan, field: Field, history: History, part: range) -> dict[int, float]:
        """Return what each entry earned in some of the rounds, counted from 0, before penalties."""
        rounds = history[part.start : part.stop]
        return {entry: score.total for entry, score in self.scores(plan, field, rounds).items()}

    def decides_by_tricks(self, plan: Plan) -> bool:
        """Whether a match is won on tricks rather than points."""
        return False

    def can_seat(self, entrants: int, history: History) -> bool:
        """Whether the format can seat this many entries, late ones included."""
        return True

    def ranking(self, plan: Plan, field: Field, history: History) -> dict[int, Score]:
        """Return the scores after penalties, best first. Tied entries stay in seed order."""
        scores = {
            # Rounded, so that sums of the same fractions in another order are level.
            entry: Score(
                round(score.total - field.penalties.get(entry, 0), 6), tuple(round(t, 6) for t in score.tie_breaks)
            )
            for entry, score in self.scores(plan, field, history).items()
        }
        order = sorted(field.everyone, key=lambda e: (scores[e].total, scores[e].tie_breaks), reverse=True)
        return {entry: scores[entry] for entry in order}

    # Names from release 1.0.
    most_entrants: ClassVar[int] = max_entries

    def __init_subclass__(cls, **kwargs: object) -> None:
        """Let a subclass set its limit under either name."""
        super().__init_subclass__(**kwargs)
        names = ("max_entries", "most_entrants")
        cls.max_entries = cls.most_entrants = next(vars(c)[n] for c in cls.__mro__ for n in names if n in vars(c))


# Names from release 1.0.
MOST_ENTRANTS = MAX_ENTRIES
