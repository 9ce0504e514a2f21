from games.tables.announcements import GameEnded, game_ended
from games.tournaments.services import automatic
from whist_service.kernel import jobs
from whist_service.kernel.jobs import Queue, job, periodic


@game_ended.consumer("tournaments.results")
def take_results(endings: list[GameEnded]) -> None:
    automatic.take_results(endings)


@periodic("tournaments.sweep", seconds=1)
def sweep() -> None:
    for tournament_id in automatic.due().values_list("pk", flat=True):
        jobs.enqueue("tournaments.advance", tournament_id)


@job("tournaments.advance", Queue.BACKGROUND)
def advance(tournament_id: str) -> None:
    automatic.advance(tournament_id=tournament_id)
