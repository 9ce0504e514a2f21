"""What every format supplies."""

from abc import ABC, abstractmethod
from typing import ClassVar

from msgspec import Struct

from games.tournaments.formats.plan import Plan
from games.tournaments.formats.records import Field, History, Pairing

MAX_ENTRANTS = 2000


class Measure(Struct, frozen=True):
    """A column of the standings. More is always better."""

    name: str
    explanation: str


class Score(Struct, frozen=True):
    total: float
    tie_breaks: tuple[float, ...] = ()


class Format(ABC):
    title: ClassVar[str]
    most_entrants: ClassVar[int] = MAX_ENTRANTS
    takes_individuals: ClassVar[bool] = False
    uses_boards: ClassVar[bool] = False
    eliminates: ClassVar[bool] = False
    is_seeded: ClassVar[bool] = False
    plays_matches: ClassVar[bool] = False
    """Whether a table is won or lost outright, so that a pair that leaves forfeits it."""
    has_fixed_schedule: ClassVar[bool] = False
    """Whether the first round lays down the later ones."""

    @abstractmethod
    def total_rounds(self, plan: Plan, field: Field, history: History) -> int:
        """How many rounds there will be, as things stand."""

    @abstractmethod
    def pair(self, plan: Plan, field: Field, history: History) -> Pairing:
        """The next round. Every round of `history` is complete."""

    @abstractmethod
    def measures(self, plan: Plan) -> tuple[Measure, ...]:
        """The score, and then each tie-break in the order in which it applies."""

    @abstractmethod
    def scores(self, plan: Plan, field: Field, history: History) -> dict[int, Score]:
        """Before penalties, for everyone in the field."""

    def decides_by_tricks(self, plan: Plan) -> bool:
        """Whether tricks, rather than points, win a table."""
        return False

    def can_seat(self, entrants: int, history: History) -> bool:
        """Whether so many entrants in all could be seated, late ones among them."""
        return True

    def ranking(self, plan: Plan, field: Field, history: History) -> dict[int, Score]:
        """Scores after penalties, best first. Those who are level stay in the order of their seeds."""
        scores = {
            # Rounded, so that sums of the same fractions in another order are level.
            entrant: Score(
                round(score.total - field.penalties.get(entrant, 0), 6), tuple(round(t, 6) for t in score.tie_breaks)
            )
            for entrant, score in self.scores(plan, field, history).items()
        }
        order = sorted(field.everyone, key=lambda e: (scores[e].total, scores[e].tie_breaks), reverse=True)
        return {entrant: scores[entrant] for entrant in order}


# Names from release 1.0.
MOST_ENTRANTS = MAX_ENTRANTS
