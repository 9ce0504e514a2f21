"""Operations that add an entry, remove one or leave one."""

from typing import Annotated

from django.db import transaction
from msgspec import Meta
from msgspec.structs import asdict

from accounts.services import user_of
from games.tournaments.api.inputs import NewEntrant, Reason
from games.tournaments.files import EntrantRow
from games.tournaments.formats.base import MAX_ENTRIES
from games.tournaments.selectors.access import get_tournament, organiser_for
from games.tournaments.selectors.overview import own_entries, tournament_view
from games.tournaments.selectors.views import MyEntryView, TournamentView
from games.tournaments.services import adjustments, entries
from whist_service.kernel.api.operations import operation
from whist_service.kernel.callers import Caller, Scope
from whist_service.kernel.errors import Code
from whist_service.kernel.ids import Id


@operation(
    "POST",
    "/tournaments/{tournament_id}/entrants",
    Scope.ORGANISE,
    status=201,
    cost=5,
    slow=True,
    errors=(Code.WRONG_PHASE, Code.ALREADY_SEATED),
    example={"bots": 2},
)
def add_tournament_entrants(
    caller: Caller,
    tournament_id: Id,
    entrants: Annotated[tuple[NewEntrant, ...], Meta(max_length=MAX_ENTRIES)] = (),
    bots: Annotated[int, Meta(ge=0, le=MAX_ENTRIES, description="Entries of bots to add.")] = 0,
    reason: Reason = "",
) -> TournamentView:
    """Add entries as the organiser, all or none. An error names the bad entrant as a line, counted from 1."""
    rows = [EntrantRow(line, **asdict(entrant)) for line, entrant in enumerate(entrants, 1)]
    user = organiser_for(caller, tournament_id)
    with transaction.atomic():
        entries.add_entries(tournament_id=tournament_id, by=user, rows=rows, reason=reason, app_id=caller.app_id)
        if bots:
            entries.add_bots(tournament_id=tournament_id, by=user, count=bots, reason=reason)
    return tournament_view(get_tournament(tournament_id), caller.user_id)


@operation("DELETE", "/tournaments/{tournament_id}/entrants/{entry_id}", Scope.ORGANISE, errors=(Code.WRONG_PHASE,))
def remove_tournament_entrant(caller: Caller, tournament_id: Id, entry_id: Id, reason: Reason = "") -> None:
    """Delete an entry as the organiser, before the first round is paired. A repeat changes nothing."""
    adjustments.remove_entry_by_id(
        tournament_id=tournament_id, by=organiser_for(caller, tournament_id), entry_id=entry_id, reason=reason
    )


@operation(
    "POST",
    "/tournaments/{tournament_id}/entries",
    Scope.PLAY,
    status=201,
    errors=(Code.WRONG_PHASE, Code.ALREADY_SEATED),
)
def enter_tournament(
    caller: Caller,
    tournament_id: Id,
    bring_partner: Annotated[bool, Meta(description="Hold a place for a partner, who enters with my code.")] = False,
    partner_code: Annotated[str, Meta(min_length=1, max_length=64, description="Join this entry.")] | None = None,
) -> MyEntryView:
    """Enter, or join the waiting list. Those who have no partner when a round is paired are put together.

    A `partner_code` also works after entering alone: the two entries become one.
    """
    user = user_of(caller)
    with transaction.atomic():
        entries.add_own_entry(
            tournament_id=tournament_id, user=user, bring_partner=bring_partner, partner_code=partner_code
        )
        return own_entries(user.id, [tournament_id])[tournament_id]


@operation("DELETE", "/tournaments/{tournament_id}/entries/me", Scope.PLAY, errors=(Code.WRONG_PHASE,))
def leave_tournament(caller: Caller, tournament_id: Id) -> None:
    """Leave. Before the start my partner stays in. After it the whole entry withdraws, and its results stand."""
    adjustments.leave(tournament_id=tournament_id, user=user_of(caller))
