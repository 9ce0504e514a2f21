"""Reading tables."""

from games.rules.scored_hands import ScoredHand
from games.rules.terms import Status
from games.rules.variants import VARIANTS
from games.tables import access, selectors, store
from games.tables.variants import VariantList, describe
from games.tables.views import TableView
from whist_service.kernel.api.operations import operation
from whist_service.kernel.callers import Caller, Scope
from whist_service.kernel.ids import Id
from whist_service.kernel.paging import DEFAULT_LIMIT, Cursor, Limit, Page


@operation("GET", "/variants", None)
def variants(caller: Caller) -> VariantList:
    """List the games, with the options and presets that a new table's `rules` can take."""
    return VariantList([describe(each) for each in VARIANTS.values()])


@operation("GET", "/tables/{id}", Scope.READ, servers="too")
def table(caller: Caller, id: Id) -> TableView:
    """What I may know of a table."""
    return selectors.view_for(store.load(id), caller.principal)


@operation("GET", "/tables", Scope.READ)
def my_tables(
    caller: Caller,
    status: Status | None = None,
    my_turn: bool | None = None,
    cursor: Cursor | None = None,
    limit: Limit = DEFAULT_LIMIT,
) -> Page[TableView]:
    """The tables that I sit or sat at, newest first. `my_turn` picks those that wait for my move, or the rest."""
    return selectors.tables_of(caller.user_id, status, cursor, limit, my_turn=my_turn)


@operation("GET", "/tables/{table_id}/hands/{number}", Scope.READ, servers="too")
def scored_hand(caller: Caller, table_id: Id, number: int) -> ScoredHand:
    """Every card of a hand, once it is scored."""
    found = store.load(table_id)
    return selectors.hand_record(found, access.reader_of(found, caller.principal), number)
