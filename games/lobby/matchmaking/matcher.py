"""Turns the queue into games. Any number of workers may do so at once: each seats only entries that it has locked."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime, timedelta
from itertools import groupby
from operator import attrgetter
from statistics import fmean

from django.db import transaction
from django.utils import timezone

from accounts.blocks import blocked_pairs
from accounts.communities import community_column
from accounts.models import User
from games.live import presence
from games.lobby.matchmaking.grouping import Group, Party, form_groups, seats_for
from games.lobby.matchmaking.other_games import free_to_play
from games.lobby.matchmaking.queue import set_status
from games.lobby.models import QUEUED, QueueEntry, QueuePlace, QueueStatus
from games.lobby.paces import MATCHED_TURN_SECONDS, Pace
from games.ratings.selectors import skills
from games.rules.options import Partners, Rules
from games.rules.terms import BotLevel
from games.rules.variants import VariantName
from games.tables.services import seating
from games.tables.table import Setup, Visibility
from whist_service.kernel import notices
from whist_service.kernel.notices import Notice, NoticeKind

LAPSES_AFTER = timedelta(seconds=30)
# It takes a web process a second or two to tell the others who has called.
_PRESUMED_PRESENT = timedelta(seconds=3)
_KEPT_AFTERWARDS = timedelta(days=1)
_BATCH_SIZE = 500
_pool_of = attrgetter("variant", "pace")


def match() -> None:
    """Starts games for the queue. It reads without locks, and then seats each group in its own transaction."""
    now = timezone.now()
    for batch in _batches(QueueStatus.AWAITING_PARTNER, now):
        free_to_play(_check_presence(batch, now), now)
    for batch in _batches(QueueStatus.WAITING, now):
        for _, pool in groupby(sorted(free_to_play(_check_presence(batch, now), now), key=_pool_of), _pool_of):
            _match_pool({entry.id: entry for entry in pool}, now)


def notice_of(entry: QueueEntry, user_id: str) -> Notice:
    return Notice(NoticeKind.MATCH_FOUND, user_id, entry.since, entry.table_id)


def delete_old() -> None:
    ended = [status for status in QueueStatus if status not in QUEUED]
    QueueEntry.objects.filter(status__in=ended, since__lt=timezone.now() - _KEPT_AFTERWARDS).delete()


def _batches(status: QueueStatus, now: datetime) -> Iterator[list[QueueEntry]]:
    """Yields the oldest entries of each community, so that a crowd in one keeps no other waiting."""
    entries = QueueEntry.objects.filter(status=status)
    places = QueuePlace.objects.filter(entry__status=status).order_by("entry__since")
    communities: defaultdict[str, set[str]] = defaultdict(set)
    for entry_id, community in places.values_list("entry_id", community_column("user__app")):
        communities[entry_id].add(community)
    queues: defaultdict[str, list[str]] = defaultdict(list)
    for entry_id, (community, *others) in communities.items():
        if others:  # Since this pair was made, the app of one of them has come to keep to itself.
            entries.filter(id=entry_id).update(status=QueueStatus.CANCELLED, since=now)
        else:
            queues[community].append(entry_id)
    for entry_ids in queues.values():
        yield list(entries.filter(id__in=entry_ids[:_BATCH_SIZE]).order_by("since").prefetch_related("places__user"))


def _check_presence(entries: list[QueueEntry], now: datetime) -> list[QueueEntry]:
    """Returns the entries whose players are all connected. The others lapse unless their players come back."""
    connected = presence.connected(user.id for entry in entries for user in _users(entry) if user.is_active)
    present = []
    for entry in entries:
        unchanged = QueueEntry.objects.filter(id=entry.id, status=entry.status)
        if now < entry.since + _PRESUMED_PRESENT or all(user.id in connected for user in _users(entry)):
            present.append(entry)
            if entry.absent_since:
                unchanged.update(absent_since=None)
        elif entry.absent_since is None:
            unchanged.update(absent_since=now)
        elif now >= entry.absent_since + LAPSES_AFTER:
            unchanged.update(status=QueueStatus.LAPSED, since=now)
    return [entry for entry in present if _users(entry)]


def _match_pool(entries: dict[str, QueueEntry], now: datetime) -> None:
    users = {user.id: user for entry in entries.values() for user in _users(entry)}
    skill = skills(users, next(iter(entries.values())).variant)
    parties = [_party(entry, skill, now) for entry in entries.values()]
    for group in form_groups(parties, blocked_pairs(users)):
        _seat(group, entries[group[0].id], users)


def _party(entry: QueueEntry, skill: dict[str, float], now: datetime) -> Party:
    users = _users(entry)
    return Party(
        id=entry.id,
        user_ids=tuple(user.id for user in users),
        skill=fmean(skill[user.id] for user in users),
        seconds_waited=max(0, (now - entry.since).total_seconds()),
        bots_after_seconds=entry.bots_after_seconds,
        has_bot_account=any(user.is_bot for user in users),
        meets_bot_accounts=entry.with_bot_accounts or all(user.is_bot for user in users),
    )


@transaction.atomic
def _seat(group: Group, first: QueueEntry, users: dict[str, User]) -> None:
    """Starts a game for the group, unless one of them has left, or has been seated here or elsewhere meanwhile."""
    waiting = QueueEntry.objects.filter(id__in=[party.id for party in group], status=QueueStatus.WAITING)
    entries = list(waiting.select_for_update().order_by("id").prefetch_related("places"))
    if len(free_to_play(entries, timezone.now())) < len(group):
        return
    table = seating.create_table(
        variant=VariantName(first.variant),
        players={seat: users[each] if each else BotLevel(first.bot_level) for seat, each in seats_for(group).items()},
        rules=Rules(partners=Partners.SEATS),
        setup=Setup(Visibility.PUBLIC, MATCHED_TURN_SECONDS[Pace(first.pace)], calls_off_no_shows=True),
        start=True,
    )
    for entry in entries:
        entry.table_id = table.id
        set_status(entry, QueueStatus.MATCHED)
    notices.send([notice_of(entries[0], user_id) for user_id in table.user_ids])


def _users(entry: QueueEntry) -> list[User]:
    return [place.user for place in entry.places.all()]
