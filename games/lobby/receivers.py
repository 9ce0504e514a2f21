"""The lobby's signal receivers, and its sources of pending notices."""

from typing import Any

from django.db.models import Q
from django.dispatch import receiver

from accounts import signals
from accounts.models import User
from games.live import chat
from games.lobby import invitations, rematches
from games.lobby.matchmaking import matcher, queue
from games.lobby.views import invitation_viewer, view_entry
from games.tables import announcements
from whist_service.kernel import notices
from whist_service.kernel.notices import Notice

_MAX_INVITATION_NOTICES = 100

chat.link_sources.append(rematches.links_of)


@receiver(announcements.joined)
def answer_invitation(table_id: str, user_id: str, **_: Any) -> None:
    invitations.mark_accepted(table_id, user_id)


@receiver(signals.account_erasing)
def leave_lobby(user: User, **_: Any) -> None:
    queue.forget(user_id=user.id)
    invitations.announce_lapse(Q(inviter=user))


@receiver(signals.guest_signed_in)
def follow_guest(guest: User, user: User, **_: Any) -> None:
    if guest != user:
        queue.drop_guest(guest_id=guest.id)
        invitations.move_to(guest_id=guest.id, user_id=user.id)


@receiver(signals.export_requested)
def export_lobby(user: User, **_: Any) -> dict[str, Any]:
    entry = queue.entry_of(user.id)
    return {
        "invitations": list(map(invitation_viewer(user.id), invitations.involving(user.id).order_by("created_at"))),
        "matchmaking": view_entry(entry) if entry else None,
    }


@notices.pending_source
def open_invitations(user_id: str) -> list[Notice]:
    newest = invitations.open_to(user_id).select_related(None).order_by("-created_at")[:_MAX_INVITATION_NOTICES]
    return [invitations.notice_of(each) for each in newest]


@notices.pending_source
def unplayed_match(user_id: str) -> list[Notice]:
    entry = queue.entry_of(user_id)
    chair = queue.chair_in_play(entry, user_id) if entry else None
    return [matcher.notice_of(entry, user_id)] if entry and chair and not chair.has_acted else []
