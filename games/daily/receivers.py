"""What the daily deal does when one of its experts is to move, or an account changes."""

from typing import Any

from django.dispatch import receiver

from accounts import signals
from accounts.models import User
from games.daily.models import Standing
from games.daily.selectors import players
from games.daily.services import answers, results, standings
from games.daily.views import as_percent
from games.rules.state import Move
from games.tables.services import guests, turns
from games.tables.table import Table


@receiver(turns.daily_answer_wanted)
def answer(table: Table, **_: Any) -> Move | None:
    return answers.answer(table)


@receiver(guests.seats_moving)
def keep_second_attempts(guest: User, user: User, **_: Any) -> list[str]:
    return players.tables_at_same_boards(guest.id, user.id)


@receiver(guests.seats_moved)
def move_attempts(user: User, table_ids: list[str], **_: Any) -> None:
    results.move_attempts(user=user, table_ids=table_ids)


@receiver(signals.account_changed)
def rank_new_account(user: User, **_: Any) -> None:
    results.rank_new_account(user=user)


@receiver(signals.account_erasing)
def forget_player(user: User, **_: Any) -> None:
    standings.forget_player(user=user)


@receiver(signals.export_requested)
def export_daily(user: User, **_: Any) -> dict[str, Any]:
    totals = [
        {"variant": row.variant, "period": row.period, "score": as_percent(row.score), "boards": row.boards}
        for row in Standing.objects.filter(user=user).order_by("period", "variant")
    ]
    return {"daily": {"boards": players.boards_of(user.id), "standings": totals}}
