"""Entering the queue, and leaving it."""

from datetime import timedelta

from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _
from msgspec import Struct
from msgspec.structs import asdict

from accounts.blocks import blocked_pairs
from accounts.communities import are_one_community
from accounts.models import User
from games.lobby.models import QUEUED, QueueEntry, QueuePlace, QueueStatus
from games.lobby.paces import Pace
from games.rules.state import Chair
from games.rules.terms import BotLevel, Status
from games.rules.variants import VariantName
from games.tables import access, store
from games.tables.services import directing
from whist_service.kernel.errors import Code, Refusal, invalid

_RETRY_WINDOW = timedelta(minutes=1)


class Preferences(Struct, frozen=True):
    variant: VariantName
    pace: Pace
    bots_after_seconds: int | None
    bot_level: BotLevel
    with_bot_accounts: bool = False
    max_games: int = 1


@transaction.atomic
def enter(*, user_id: str, preferences: Preferences, as_pair: bool) -> QueueEntry:
    """Queues a player. A repeat returns the same entry, even once matched. Other preferences replace a queued one."""
    own = _lock(user_id)[0]
    if preferences.max_games > 1 and (as_pair or not User.objects.filter(id=user_id, is_bot=True).exists()):
        raise invalid("max_games", "only an account that is marked as a bot, and queues alone, may have more than 1.")
    is_active = own and (own.status in QUEUED or _keeps_seated(own, user_id))
    if own and is_active and _is_for(own, preferences) and as_pair == bool(own.pair_code):
        return own
    _leave(own, user_id)
    status, code = (QueueStatus.AWAITING_PARTNER, access.new_invite_code()) if as_pair else (QueueStatus.WAITING, None)
    entry = QueueEntry.objects.create(status=status, pair_code=code, **asdict(preferences))
    entry.places.create(user_id=user_id)
    return entry


@transaction.atomic
def join_partner(*, user_id: str, pair_code: str) -> QueueEntry:
    """Adds a player to the entry that has this pair code. The code means that nobody is queued without consent."""
    own, entry = _lock(user_id, access.as_invite_code(pair_code))
    if own and own == entry:
        return own
    if entry is None or entry.status != QueueStatus.AWAITING_PARTNER:
        raise Refusal(Code.NOT_FOUND, "pair_code: " + _("nobody is waiting for a partner with it."), "pair_code")
    pair = [user_id, *entry.places.values_list("user_id", flat=True)]
    if blocked_pairs(pair):
        raise Refusal(Code.FORBIDDEN, _("You can't be this player's partner."))
    if not are_one_community(pair):
        raise Refusal(Code.FORBIDDEN, _("You or this player came from an app whose players meet only each other."))
    _leave(own, user_id)
    set_status(entry, QueueStatus.WAITING)
    entry.places.create(user_id=user_id)
    return entry


@transaction.atomic
def cancel(*, user_id: str) -> None:
    _leave(_lock(user_id)[0], user_id)


def forget(*, user_id: str) -> None:
    """Takes an account that is being deleted out of the queue, and out of a game that it was just matched into."""
    own = _lock(user_id)[0]
    if own and own.table_id:
        directing.forget_player(table_id=own.table_id, user_id=user_id)
    _leave(own, user_id)


def drop_guest(*, guest_id: str) -> None:
    """Takes a guest who has signed in as another user out of the queue, since nobody would come to their game."""
    own = _lock(guest_id)[0]
    if own and own.status in QUEUED:
        _leave(own, guest_id)


def entry_of(user_id: str) -> QueueEntry | None:
    return QueueEntry.objects.filter(places__user_id=user_id).first()


def chair_in_play(entry: QueueEntry, user_id: str) -> Chair | None:
    """Returns the player's chair in the game that the entry led to, or None unless that game is being played."""
    table = store.load(entry.table_id) if entry.table_id else None
    seat = table.seat_of(user_id) if table and table.state.status is Status.PLAYING else None
    return table.state.chair(seat) if table and seat else None


def set_status(entry: QueueEntry, status: QueueStatus) -> None:
    entry.status, entry.since, entry.absent_since = status, timezone.now(), None
    entry.save()


def _lock(user_id: str, pair_code: str | None = None) -> tuple[QueueEntry | None, QueueEntry | None]:
    """Locks and returns the user's entry and the code's. Locking the user's row serialises their own requests."""
    if not User.objects.select_for_update(no_key=True).filter(id=user_id).values_list("id"):
        raise Refusal(Code.UNAUTHENTICATED, _("This account was deleted."))
    own_id = QueuePlace.objects.filter(user_id=user_id).values_list("entry_id", flat=True).first()
    wanted = Q(id=own_id or "") | Q(pair_code=pair_code or "")
    entries = list(QueueEntry.objects.select_for_update().filter(wanted).order_by("id"))
    own = next((entry for entry in entries if entry.id == own_id), None)
    return own, next((entry for entry in entries if pair_code and entry.pair_code == pair_code), None)


def _is_for(entry: QueueEntry, preferences: Preferences) -> bool:
    return all(getattr(entry, name) == value for name, value in asdict(preferences).items())


def _keeps_seated(entry: QueueEntry, user_id: str) -> bool:
    """Whether the player's matched game stops them from queueing. Correspondence players may have many games."""
    if entry.max_games > 1 or (entry.pace == Pace.CORRESPONDENCE and timezone.now() > entry.since + _RETRY_WINDOW):
        return False
    chair = chair_in_play(entry, user_id)
    return chair is not None and not chair.away


def _leave(entry: QueueEntry | None, user_id: str) -> None:
    if entry is None:
        return
    if _keeps_seated(entry, user_id):
        raise Refusal(
            Code.ALREADY_SEATED,
            _("You have been matched, and your game at table %(id)s has begun.") % {"id": entry.table_id},
        )
    entry.places.filter(user_id=user_id).delete()
    if not entry.places.exists():
        entry.delete()
    elif entry.status in QUEUED:
        set_status(entry, QueueStatus.CANCELLED)
