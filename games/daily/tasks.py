from django.utils import timezone

from games.daily.services import boards, results, standings
from games.tables.announcements import GameEnded, game_ended
from whist_service.kernel.jobs import periodic


@game_ended.consumer("daily.count_results")
def count_results(endings: list[GameEnded]) -> None:
    if table_ids := [ending.table_id for ending in endings if ending.origin.startswith(boards.ORIGIN)]:
        results.count_results(table_ids=table_ids)


@periodic("daily.score_days", seconds=2)
def score_days() -> None:
    standings.score_changed_days()


@periodic("daily.close_days", seconds=60)
def close_days() -> None:
    boards.close_days(now=timezone.now())
