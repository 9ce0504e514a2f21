"""Making a table, and filling it."""

from accounts.services import user_of
from games.rules.options import Rules
from games.rules.seats import Seat
from games.rules.setup import with_preset
from games.rules.terms import BotLevel
from games.tables.api.inputs import (
    BotDelay,
    Deals,
    Entropy,
    Hints,
    InviteCode,
    NoClock,
    Rated,
    RulesPreset,
    TableVariant,
    TurnSeconds,
)
from games.tables.changes import rules_refusals
from games.tables.selectors import view_for
from games.tables.services import seating
from games.tables.table import DEFAULT_BOT_DELAY_MS, DEFAULT_TURN_SECONDS, Setup, Visibility
from games.tables.views import TableView
from whist_service.kernel.api.operations import operation
from whist_service.kernel.callers import Caller, Scope
from whist_service.kernel.errors import Code
from whist_service.kernel.ids import Id

SITTING_ERRORS = (Code.WRONG_PHASE, Code.SEAT_TAKEN, Code.TABLE_FULL, Code.ALREADY_SEATED)
# One hand, with no clock to run out while its player fills in a form.
_FIRST_TABLE = {"variant": "classic", "rules": {"hands": 1}, "turn_seconds": None, "bot_delay_ms": 0}


@operation("POST", "/tables", Scope.PLAY, status=201, example=_FIRST_TABLE)
def create_table(
    caller: Caller,
    variant: TableVariant,
    rules: Rules | None = None,
    seat: Seat = Seat.N,
    visibility: Visibility = Visibility.PRIVATE,
    turn_seconds: TurnSeconds | None = DEFAULT_TURN_SECONDS,
    bot_delay_ms: BotDelay = DEFAULT_BOT_DELAY_MS,
    deals: Deals | None = None,
    rated: Rated = True,
    hints: Hints = False,
    no_clock: NoClock = False,
    rules_preset: RulesPreset | None = None,
) -> TableView:
    """Make a table, and sit at it."""
    maker = user_of(caller)
    with rules_refusals():
        rules = with_preset(variant, rules_preset, rules, has_deals=bool(deals))
    setup = Setup(visibility, None if no_clock else turn_seconds, bot_delay_ms, wants_rating=rated, hints=hints)
    table = seating.create_table(
        variant=variant, players={seat: maker}, maker=maker, rules=rules, setup=setup, deals=deals or ()
    )
    return view_for(table, caller.user_id)


@operation("POST", "/tables/{table_id}/join", Scope.PLAY, errors=SITTING_ERRORS)
def join_table(
    caller: Caller,
    table_id: Id,
    seat: Seat | None = None,
    invite_code: InviteCode | None = None,
    entropy: Entropy | None = None,
) -> TableView:
    """Take a seat. A private table needs its invite code."""
    table = seating.join(table_id=table_id, user=user_of(caller), seat=seat, invite_code=invite_code, entropy=entropy)
    return view_for(table, caller.user_id)


@operation(
    "POST",
    "/tables/{table_id}/bots",
    Scope.PLAY,
    errors=(Code.NOT_SEATED, Code.WRONG_PHASE, Code.SEAT_TAKEN, Code.TABLE_FULL),
    example={"level": "club"},
)
def add_bots(caller: Caller, table_id: Id, level: BotLevel = BotLevel.CLUB, seat: Seat | None = None) -> TableView:
    """Seat a bot. Without `seat`, bots fill every empty seat. Only the host may."""
    return view_for(seating.add_bots(table_id=table_id, user_id=caller.user_id, level=level, seat=seat), caller.user_id)


@operation("POST", "/tables/{table_id}/leave", Scope.PLAY, errors=(Code.NOT_SEATED, Code.WRONG_PHASE))
def leave_table(caller: Caller, table_id: Id) -> None:
    """Give up my seat before the start.

    If I am the host, the next player becomes host. With no player left, it is abandoned.
    """
    seating.leave(table_id=table_id, user_id=caller.user_id)


@operation(
    "POST",
    "/tables/{table_id}/seat",
    Scope.PLAY,
    errors=(Code.NOT_SEATED, Code.WRONG_PHASE, Code.SEAT_TAKEN),
    example={"seat": "S"},
)
def change_seat(caller: Caller, table_id: Id, seat: Seat) -> TableView:
    """Move to an empty seat or a bot's, before the start. The host may also swap with a player."""
    return view_for(seating.change_seat(table_id=table_id, user_id=caller.user_id, seat=seat), caller.user_id)


@operation(
    "POST", "/tables/{table_id}/remove", Scope.PLAY, errors=(Code.NOT_SEATED, Code.WRONG_PHASE), example={"seat": "W"}
)
def remove_player(caller: Caller, table_id: Id, seat: Seat) -> TableView:
    """Remove a player or a bot before the start. Only the host may."""
    return view_for(seating.remove(table_id=table_id, user_id=caller.user_id, seat=seat), caller.user_id)


@operation("POST", "/tables/{table_id}/start", Scope.PLAY, errors=(Code.NOT_SEATED, Code.WRONG_PHASE))
def start_game(caller: Caller, table_id: Id, entropy: Entropy | None = None) -> TableView:
    """Deal the first hand, once four are seated. Only the host may."""
    return view_for(seating.start(table_id=table_id, user_id=caller.user_id, entropy=entropy), caller.user_id)
