"""A player's pending tournament notices, for the snapshot that opens their stream."""

from collections.abc import Iterator

from games.tournaments.models import EntryStatus, Match, Round, RoundStatus
from games.tournaments.selectors.access import entries_of
from games.tournaments.selectors.entry_state import seats
from whist_service.kernel.notices import Notice, NoticeKind


def rounds_in_play(user_id: str) -> Iterator[Notice]:
    """Yield a notice for each round in play in which the user has an unfinished match or a bye."""
    running = entries_of(user_id).filter(status=EntryStatus.ACTIVE, tournament__rounds__status=RoundStatus.PLAYING)
    for tournament_id, number in running.values_list("tournament_id", "number"):
        for playing in Round.objects.filter(tournament_id=tournament_id, status=RoundStatus.PLAYING):
            match = Match.objects.filter(seats(number), round=playing, result=None).first()
            if match or number in playing.byes:
                yield Notice(
                    NoticeKind.ROUND_STARTED,
                    user_id,
                    playing.started_at or playing.paired_at,
                    table_id=(match and match.table_id) or None,
                    tournament_id=tournament_id,
                    round=playing.number,
                )
