from typing import Any

from django.dispatch import receiver

from accounts import signals
from accounts.models import User
from games.live import chat, presence
from games.live.models import ChatLine, Lease
from games.tables.services.guests import seats_moved
from whist_service.kernel.api import policies

policies.on_admitted.append(presence.note_call)


@receiver(signals.account_erasing)
def forget_presence(user: User, **_: Any) -> None:
    Lease.objects.filter(user_id=user.id).delete()


@receiver(signals.name_replaced)
def rename_author(user: User, **_: Any) -> None:
    ChatLine.objects.filter(author=user).update(name=user.name)


@receiver(seats_moved)
def move_chat(guest: User, user: User, table_ids: list[str], **_: Any) -> None:
    ChatLine.objects.filter(author=guest, table__in=table_ids).update(author=user)


@receiver(signals.export_requested)
def export_chat(user: User, **_: Any) -> dict[str, Any]:
    return {"chat": [chat.view_line(line) for line in ChatLine.objects.filter(author=user).order_by("at").iterator()]}
