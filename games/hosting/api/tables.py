"""The tables that an app's server hosts. It reads and follows one by the routes that a spectator uses."""

from typing import Annotated

from msgspec import Meta, Struct

from games.hosting import selectors, services
from games.rules.options import Rules
from games.rules.seats import SEATS
from games.rules.setup import with_preset
from games.rules.terms import BotLevel, Status
from games.tables import store
from games.tables.api.inputs import (
    BotDelay,
    Deals,
    Entropy,
    Hints,
    NoClock,
    Rated,
    RulesPreset,
    TableVariant,
    TurnSeconds,
)
from games.tables.changes import rules_refusals
from games.tables.selectors import view_for
from games.tables.table import DEFAULT_BOT_DELAY_MS, DEFAULT_TURN_SECONDS, Setup, Visibility
from games.tables.views import TableView
from whist_service.kernel.api.operations import operation
from whist_service.kernel.callers import Caller
from whist_service.kernel.ids import Id
from whist_service.kernel.paging import DEFAULT_LIMIT, Cursor, Limit, Page, paginate

Metadata = Annotated[dict[str, str], Meta(description="Text that only my server sees, here and in `table_finished`.")]
CallsOff = Annotated[bool, Meta(description="Call the game off, unrated, if a player misses their first turn.")]


class SeatedPlayers(Struct, frozen=True, forbid_unknown_fields=True):
    """The user id for each seat. A bot takes a seat that is left out."""

    N: Id | None = None
    E: Id | None = None
    S: Id | None = None
    W: Id | None = None


@operation(
    "POST",
    "/app/tables",
    None,
    servers="only",
    status=201,
    example={"variant": "classic", "players": {"N": "<a player's id>"}, "metadata": {"match": "final"}},
)
def create_app_table(
    caller: Caller,
    variant: TableVariant,
    players: SeatedPlayers,
    metadata: Metadata | None = None,
    rules: Rules | None = None,
    visibility: Visibility = Visibility.PRIVATE,
    turn_seconds: TurnSeconds | None = DEFAULT_TURN_SECONDS,
    bot_level: BotLevel = BotLevel.CLUB,
    bot_delay_ms: BotDelay = DEFAULT_BOT_DELAY_MS,
    deals: Deals | None = None,
    rated: Rated = True,
    hints: Hints = False,
    calls_off_no_shows: CallsOff = False,
    entropy: Entropy | None = None,
    no_clock: NoClock = False,
    rules_preset: RulesPreset | None = None,
) -> TableView:
    """Seat players and start their game. When it ends, my app's webhook gets `table_finished`.

    Each player must be one whom my app made, or an account that has granted it `play`.
    """
    with rules_refusals():
        rules = with_preset(variant, rules_preset, rules, has_deals=bool(deals))
    clock = None if no_clock else turn_seconds
    setup = Setup(visibility, clock, bot_delay_ms, rated, hints, calls_off_no_shows=calls_off_no_shows)
    table = services.create_table(
        app_id=caller.app_id,
        variant=variant,
        user_ids={seat: user_id for seat in SEATS if (user_id := getattr(players, seat)) is not None},
        bot_level=bot_level,
        rules=rules,
        setup=setup,
        metadata=metadata or {},
        deals=deals or (),
        entropy=entropy,
    )
    return view_for(table, caller.principal)


@operation("GET", "/app/tables", None, servers="only")
def app_tables(
    caller: Caller, status: Status | None = None, cursor: Cursor | None = None, limit: Limit = DEFAULT_LIMIT
) -> Page[TableView]:
    """List the tables that my server made, newest first."""
    rows = selectors.tables_of(caller.app_id, status)
    return paginate(
        rows, "-created_at", cursor, limit, lambda row: view_for(store.from_row(row.table), caller.principal)
    )


@operation("POST", "/app/tables/{table_id}/abandon", None, servers="only")
def abandon_app_table(caller: Caller, table_id: Id) -> TableView:
    """End a game that my server made, with no winner and no rating. One that is over already stays as it is."""
    return view_for(services.abandon(app_id=caller.app_id, table_id=table_id), caller.principal)
