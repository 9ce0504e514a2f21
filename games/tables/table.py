"""A table in memory: the rules' state, and all that is kept beside the log."""

from collections.abc import Iterable
from datetime import datetime
from enum import StrEnum

from msgspec import Struct
from msgspec.structs import replace

from games.rules.apply import apply, seat_moves
from games.rules.deals import Shoe
from games.rules.events import Event
from games.rules.seats import POSITION, SEATS, Seat
from games.rules.state import State
from games.rules.terms import SeatKind

DEFAULT_TURN_SECONDS = 30
DEFAULT_BOT_DELAY_MS = 600


class Visibility(StrEnum):
    """Anyone may join or watch a public table. A private one needs its invite code."""

    PRIVATE = "private"
    PUBLIC = "public"


class Setup(Struct, frozen=True, omit_defaults=True):
    """How a table is run, apart from the rules of its game. It is stored: a field added later needs a default."""

    visibility: Visibility = Visibility.PRIVATE
    turn_seconds: int | None = DEFAULT_TURN_SECONDS
    bot_delay_ms: int = DEFAULT_BOT_DELAY_MS
    wants_rating: bool = True
    hints: bool = False
    origin: str = ""
    """A label for whichever app made the table, handed back at the game's end. For a server it is its principal."""
    organised: bool = False
    """Someone waits for the result, so the game is played to its end even with everyone away."""
    calls_off_no_shows: bool = False
    sealed: bool = False
    """Another table has yet to play these boards, so only those seated here see any card."""
    paused: bool = False
    """Bots and clocks are stopped."""
    app_id: str = ""
    """The app whose server may watch: the one that made the table, or its tournament."""
    metadata: dict[str, str] = {}
    """Text that only that server sees."""
    daily: bool = False
    """A board of the daily deal. It is played once, and its experts give everyone the same answers."""


class Occupant(Struct, frozen=True, omit_defaults=True):
    """The person in a seat. Events never name one, so deleting an account rewrites none."""

    user_id: str | None
    name: str
    is_guest: bool = False
    is_bot: bool = False
    is_maker: bool = False
    joined_at_seat: Seat | None = None


Roster = tuple[Occupant | None, ...]


class Table(Struct, frozen=True):
    id: str
    version: int
    state: State
    roster: Roster
    setup: Setup
    shoe: Shoe
    invite_code: str
    created_at: datetime
    due_at: datetime | None
    """When the service must next act by itself: see `clocks.Wait`."""
    unsaved: tuple[Event, ...] = ()
    has_old_format: bool = False
    """Its row is in an earlier format, so the next write must be of every column."""

    def occupant(self, seat: Seat) -> Occupant | None:
        return self.roster[POSITION[seat]]

    def seat_of(self, user_id: str | None) -> Seat | None:
        for seat, occupant in zip(SEATS, self.roster, strict=True):
            if occupant is not None and user_id and occupant.user_id == user_id:
                return seat
        return None

    @property
    def user_ids(self) -> list[str]:
        return [occupant.user_id for occupant in self.roster if occupant and occupant.user_id]

    @property
    def is_rated(self) -> bool:
        """Four accounts play for rating unless cards are preset, tricks are open or hints are on."""
        state, setup = self.state, self.setup
        if not setup.wants_rating or setup.hints or state.preset or state.rules.open_tricks:
            return False
        has_guest = any(occupant and occupant.is_guest for occupant in self.roster)
        return not has_guest and all(chair.kind is not SeatKind.BOT for chair in state.chairs)

    def with_events(self, events: Iterable[Event]) -> "Table":
        state, roster, unsaved = self.state, self.roster, self.unsaved
        for event in events:
            state, unsaved = apply(state, event), (*unsaved, event)
            if moves := seat_moves(event):
                seated = {moves.get(seat, seat): occupant for seat, occupant in zip(SEATS, roster, strict=True)}
                roster = tuple(seated[seat] for seat in SEATS)
        return replace(self, state=state, roster=roster, unsaved=unsaved)

    def with_occupant(self, seat: Seat, occupant: Occupant | None) -> "Table":
        roster = tuple(occupant if each is seat else self.occupant(each) for each in SEATS)
        return replace(self, roster=roster)

    def with_setup(self, **changes: object) -> "Table":
        return replace(self, setup=replace(self.setup, **changes))


class LoggedEvent(Struct, frozen=True, array_like=True):
    seq: int
    at: datetime
    event: Event
