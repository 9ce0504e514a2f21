"""Running a tournament from a program. Mishaps are for the admin, which asks before it does harm."""

from typing import Annotated

from django.db import transaction
from msgspec import Meta
from msgspec.structs import asdict

from accounts.services import user_of
from games.tournaments.api.inputs import NewEntrant, NewTournament, Reason, ScoreSheet, TournamentSettings
from games.tournaments.files import EntrantRow
from games.tournaments.formats.base import MAX_ENTRANTS
from games.tournaments.selectors.finding import MAY_CREATE, find
from games.tournaments.selectors.overview import tournament_view
from games.tournaments.selectors.progress import Progress
from games.tournaments.selectors.seating import round_view
from games.tournaments.selectors.views import RoundView, TournamentView
from games.tournaments.services import entries, rounds, scoring, setup
from whist_service.kernel.api.operations import operation
from whist_service.kernel.callers import Caller, Scope
from whist_service.kernel.errors import Code, Refusal, invalid
from whist_service.kernel.ids import Id


@operation("POST", "/tournaments", Scope.ORGANISE, status=201, body="tournament")
def create_tournament(caller: Caller, tournament: NewTournament) -> TournamentView:
    """For an account with the Organiser role."""
    if not (user := user_of(caller)).has_perm(MAY_CREATE):
        raise Refusal(Code.FORBIDDEN, "Only an organiser may make a tournament. An admin can give you that role.")
    return tournament_view(find(setup.create_tournament(by=user, settings=tournament.given()).pk), caller.user_id)


@operation("PATCH", "/tournaments/{id}", Scope.ORGANISE, body="settings")
def change_tournament(caller: Caller, id: Id, settings: TournamentSettings) -> TournamentView:
    """Change some settings. Those that give the rounds their meaning are fixed once the first is paired."""
    setup.change_settings(tournament_id=id, by=user_of(caller), settings=settings.given())
    return tournament_view(find(id), caller.user_id)


@operation("POST", "/tournaments/{tournament_id}/entrants", Scope.ORGANISE, status=201, cost=5, slow=True)
def add_tournament_entrants(
    caller: Caller,
    tournament_id: Id,
    entrants: Annotated[tuple[NewEntrant, ...], Meta(max_length=MAX_ENTRANTS)] = (),
    bots: Annotated[int, Meta(ge=0, le=MAX_ENTRANTS, description="Entries of bots to add.")] = 0,
    reason: Reason = "",
) -> TournamentView:
    """The organiser enters others, all or none. A refusal counts the entrants as lines, from 1."""
    rows = [EntrantRow(line, **asdict(entrant)) for line, entrant in enumerate(entrants, 1)]
    user = user_of(caller)
    with transaction.atomic():
        entries.add_entries(tournament_id=tournament_id, by=user, rows=rows, reason=reason)
        if bots:
            entries.add_bots(tournament_id=tournament_id, by=user, count=bots, reason=reason)
    return tournament_view(find(tournament_id), caller.user_id)


@operation("POST", "/tournaments/{tournament_id}/rounds/{number}/start", Scope.ORGANISE, cost=5, slow=True)
def start_tournament_round(caller: Caller, tournament_id: Id, number: int) -> RoundView:
    """Pair this round, and open its tables. A repeat changes nothing."""
    rounds.start_round(tournament_id=tournament_id, by=user_of(caller), number=number)
    return round_view(Progress(find(tournament_id)), number, for_organiser=True)


@operation("POST", "/tournaments/{tournament_id}/rounds/{number}/results", Scope.ORGANISE, cost=5, slow=True)
def record_tournament_results(
    caller: Caller,
    tournament_id: Id,
    number: int,
    sheets: Annotated[list[ScoreSheet], Meta(max_length=MAX_ENTRANTS // 2)],
    reason: Reason = "",
) -> RoundView:
    """Scores from paper, all or none. To change a result takes a reason, and the old one is kept."""
    by_table = {sheet.table_number: sheet.hands for sheet in sheets}
    if len(by_table) < len(sheets):
        raise invalid("sheets", "a table has two of them.")
    scoring.record_results(
        tournament_id=tournament_id, by=user_of(caller), round_number=number, sheets=by_table, reason=reason
    )
    return round_view(Progress(find(tournament_id)), number, for_organiser=True)


@operation("POST", "/tournaments/{tournament_id}/finish", Scope.ORGANISE, cost=5, slow=True)
def finish_tournament(caller: Caller, tournament_id: Id, reason: Reason = "") -> TournamentView:
    """Make the standings final. An online tournament does so by itself after its last round."""
    rounds.finish(tournament_id=tournament_id, by=user_of(caller), reason=reason)
    return tournament_view(find(tournament_id), caller.user_id)
