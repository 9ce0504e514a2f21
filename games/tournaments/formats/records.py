"""The values that formats work on: the field of entries, and the rounds played so far."""

from collections.abc import Iterator, Mapping, Sequence

from msgspec import Struct

from games.rules.bidding import Bid
from games.rules.seats import NOTHING, Seat, Tally, Team

Side = tuple[int, ...]
"""One pair, or two individuals: North then South, or East then West."""


class HandScore(Struct, frozen=True, omit_defaults=True):
    tricks: Tally
    points: Tally
    contract: Bid | None = None
    bidder: Seat | None = None
    covers: int = 1
    """More than 1 where a drive's match was scored as one total of tricks."""
    honours: Tally = NOTHING
    """The part of `points` that is for honours."""


class Outcome(Struct, frozen=True):
    """A match's result. With no hands it is a walkover or, if nobody forfeits, a match that was not played."""

    hands: tuple[HandScore, ...] = ()
    forfeit: Team | None = None

    @property
    def tricks(self) -> Tally:
        return Tally(sum(hand.tricks.ns for hand in self.hands), sum(hand.tricks.ew for hand in self.hands))

    @property
    def points(self) -> Tally:
        return Tally(sum(hand.points.ns for hand in self.hands), sum(hand.points.ew for hand in self.hands))

    @property
    def hands_played(self) -> int:
        return sum(hand.covers for hand in self.hands)

    def tally(self, *, by_tricks: bool) -> Tally:
        return self.tricks if by_tricks else self.points

    def winner(self, *, by_tricks: bool = False) -> Team | None:
        return self.forfeit.other if self.forfeit else self.tally(by_tricks=by_tricks).leader


class Match(Struct, frozen=True):
    """Two sides at one table in one round. `models.Match` stores it."""

    table: int
    ns: Side
    ew: Side
    board_set: int | None = None
    outcome: Outcome | None = None
    cut_short: bool = False
    """The tournament ended during this match, so only the hands that it had scored count."""
    absent: tuple[int, ...] = ()
    """The entries whose cards bots played, because their people were away."""

    def side(self, team: Team) -> Side:
        return self.ns if team is Team.NS else self.ew


class Pairing(Struct, frozen=True):
    """The matches and byes of one round."""

    meetings: tuple[Match, ...]
    """Read it as `matches`. The field keeps the name that release 1.0 gave it."""
    byes: tuple[int, ...] = ()
    lineup: tuple[int | None, ...] = ()
    """Who holds each position of a movement or line of a bracket."""
    excused: tuple[int, ...] = ()
    """Those among `byes` who asked for theirs."""

    @property
    def matches(self) -> tuple[Match, ...]:
        return self.meetings

    @property
    def seated(self) -> list[int]:
        return [entry for match in self.matches for entry in match.ns + match.ew]

    @property
    def is_complete(self) -> bool:
        return all(match.outcome is not None for match in self.matches)

    def results(self) -> Iterator[tuple[Match, Outcome]]:
        """Yield the matches that count. One that was cut short before it scored a hand does not."""
        return ((m, m.outcome) for m in self.matches if m.outcome and (m.outcome.hands or not m.cut_short))


History = Sequence[Pairing]


def has_results(history: History) -> bool:
    return any(True for pairing in history for _ in pairing.results())


class ScoreCard(Struct, frozen=True):
    """The totals on a player's own score card. The sit-out credit can add a half."""

    half_time: float | None = None
    final: float | None = None


class Field(Struct, frozen=True):
    """The entries of a tournament, by number."""

    active: tuple[int, ...]
    """Best seed first."""
    withdrawn: tuple[int, ...] = ()
    excused: frozenset[int] = frozenset()
    """Active entries that the organiser has given a bye in the round to be paired."""
    penalties: Mapping[int, float] = {}
    cards: Mapping[int, ScoreCard] = {}
    bots: frozenset[int] = frozenset()
    kept_tables: Mapping[int, int] = {}
    """The table of each active entry that can't move. No two have the same."""

    @property
    def everyone(self) -> tuple[int, ...]:
        return self.active + self.withdrawn

    @property
    def available(self) -> list[int]:
        return [entry for entry in self.active if entry not in self.excused]

    def pairing(self, meetings: Sequence[Match], lineup: Sequence[int | None] = ()) -> Pairing:
        """Build a round from its matches, giving a bye to every active entry that has no seat."""
        seated = {entry for match in meetings for entry in match.ns + match.ew}
        byes = tuple(entry for entry in self.active if entry not in seated)
        return Pairing(tuple(meetings), byes, tuple(lineup), tuple(entry for entry in byes if entry in self.excused))


# Names from release 1.0.
Meeting = Match
