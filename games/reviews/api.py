"""Reviews and hints."""

from games.reviews import hints, services
from games.reviews.views import HandReview, Hint
from games.tables import store
from whist_service.kernel.api.operations import operation
from whist_service.kernel.callers import Caller, Scope
from whist_service.kernel.errors import Code
from whist_service.kernel.ids import Id


@operation("GET", "/tables/{table_id}/hands/{number}/review", Scope.READ)
def hand_review(caller: Caller, table_id: Id, number: int) -> HandReview:
    """Get the plays of a scored hand that cost a trick, and the better cards. The first request starts the analysis."""
    return services.request_review(table_id=table_id, number=number, user_id=caller.user_id)


@operation("GET", "/tables/{table_id}/hint", Scope.READ, errors=(Code.NOT_SEATED, Code.WRONG_PHASE, Code.NOT_YOUR_TURN))
def hint(caller: Caller, table_id: Id) -> Hint:
    """Get a suggestion for my turn, at a table that was created with `hints`."""
    return hints.hint_for(store.load(table_id), caller.user_id)
