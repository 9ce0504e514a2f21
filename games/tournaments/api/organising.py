"""Operations that create and run a tournament."""

from typing import Annotated

from django.utils.translation import gettext as _
from msgspec import Meta

from accounts.services import user_of
from games.tournaments.api.inputs import NewTournament, Reason, ScoreSheet, TournamentSettings
from games.tournaments.formats.base import MAX_ENTRIES
from games.tournaments.selectors.access import MAY_CREATE, get_tournament, organiser_for
from games.tournaments.selectors.overview import tournament_view
from games.tournaments.selectors.progress import Progress
from games.tournaments.selectors.seating import round_view
from games.tournaments.selectors.views import RoundView, TournamentView
from games.tournaments.services import rounds, scoring, setup
from whist_service.kernel.api.operations import operation
from whist_service.kernel.callers import Caller, Scope
from whist_service.kernel.errors import Code, Refusal, invalid
from whist_service.kernel.ids import Id


@operation(
    "POST",
    "/tournaments",
    Scope.ORGANISE,
    status=201,
    body="tournament",
    example={"name": "Friday whist", "variant": "classic", "format": "swiss", "hands_per_round": 1},
)
def create_tournament(caller: Caller, tournament: NewTournament) -> TournamentView:
    """Create a tournament. This needs the Organiser role."""
    if not (user := user_of(caller)).has_perm(MAY_CREATE):
        raise Refusal(Code.FORBIDDEN, _("Only an organiser may make a tournament. An admin can give you that role."))
    created = setup.create_tournament(by=user, settings=tournament.given(), app_id=caller.app_id)
    return tournament_view(get_tournament(created.pk), caller.user_id)


@operation("PATCH", "/tournaments/{id}", Scope.ORGANISE, body="settings", example={"name": "Saturday whist"})
def change_tournament(caller: Caller, id: Id, settings: TournamentSettings) -> TournamentView:
    """Change some settings. A few, such as `hands_per_round`, are fixed once the first round is paired."""
    by = organiser_for(caller, id)
    setup.change_settings(tournament_id=id, by=by, settings=settings.given(), reason=settings.reason)
    return tournament_view(get_tournament(id), caller.user_id)


@operation(
    "POST",
    "/tournaments/{tournament_id}/rounds/{number}/start",
    Scope.ORGANISE,
    cost=5,
    slow=True,
    errors=(Code.WRONG_PHASE,),
)
def start_tournament_round(caller: Caller, tournament_id: Id, number: int) -> RoundView:
    """Pair this round, and open its tables. A repeat changes nothing."""
    rounds.start_round(tournament_id=tournament_id, by=organiser_for(caller, tournament_id), number=number)
    return round_view(Progress(get_tournament(tournament_id)), number, for_organiser=True)


@operation(
    "POST",
    "/tournaments/{tournament_id}/rounds/{number}/results",
    Scope.ORGANISE,
    cost=5,
    slow=True,
    errors=(Code.WRONG_PHASE,),
    example={"sheets": [{"table_number": 1, "hands": [{"ns": 7, "ew": 6}]}]},
)
def record_tournament_results(
    caller: Caller,
    tournament_id: Id,
    number: int,
    sheets: Annotated[list[ScoreSheet], Meta(max_length=MAX_ENTRIES // 2)],
    reason: Reason = "",
) -> RoundView:
    """Store score sheets, all or none. Changing a result needs a reason, and the old result is kept."""
    by_table = {sheet.table_number: sheet.hands for sheet in sheets}
    if len(by_table) < len(sheets):
        raise invalid("sheets", "a table has two of them.")
    scoring.record_results(
        tournament_id=tournament_id,
        by=organiser_for(caller, tournament_id),
        round_number=number,
        sheets=by_table,
        reason=reason,
    )
    return round_view(Progress(get_tournament(tournament_id)), number, for_organiser=True)


@operation("POST", "/tournaments/{tournament_id}/finish", Scope.ORGANISE, cost=5, slow=True, errors=(Code.WRONG_PHASE,))
def finish_tournament(
    caller: Caller,
    tournament_id: Id,
    reason: Reason = "",
    leave_out_open_round: Annotated[
        bool, Meta(description="If a round is still open, count none of it. Otherwise its scored hands count.")
    ] = False,
) -> TournamentView:
    """Make the standings final. An online tournament does so by itself after its last round."""
    rounds.finish(
        tournament_id=tournament_id,
        by=organiser_for(caller, tournament_id),
        reason=reason,
        leave_out_open_round=leave_out_open_round,
    )
    return tournament_view(get_tournament(tournament_id), caller.user_id)
