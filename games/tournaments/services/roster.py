"""Keeps the list of entries in order: the waiting list, partners and seeding. The caller holds the lock."""

import math
import secrets
from random import Random
from statistics import fmean

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from accounts.models import User
from games.ratings.selectors import skills
from games.tournaments.models import Action, Entry, EntryKind, EntryStatus, Player, Tournament
from games.tournaments.selectors.capacity import has_places
from games.tournaments.selectors.progress import Progress
from games.tournaments.services.common import audit
from whist_service.kernel.ids import new_id

BOT_NAME = "Bot"
_PARTNER_CODE_LENGTH = 10


def new_partner_code() -> str:
    return new_id()[:_PARTNER_CODE_LENGTH]


def new_player(entry: Entry, position: int, player: User | str) -> Player:
    if isinstance(player, User):
        return Player(entry=entry, position=position, name=player.name, user=player)
    return Player(entry=entry, position=position, name=player)


def admit_from_waiting_list(tournament: Tournament) -> None:
    """Fill free places from the waiting list, in order. After the start, only the organiser admits entries."""
    if tournament.has_begun:
        return
    for entry in tournament.entries.filter(status=EntryStatus.WAITING):
        if not has_places(tournament, entry.places):
            return
        set_status(entry, EntryStatus.ACTIVE)
        _log(tournament, Action.ADMITTED, gettext_noop("Entry %(number)d left the waiting list."), entry)


def set_status(entry: Entry, status: EntryStatus) -> None:
    entry.status = status
    entry.save(update_fields=["status"])


def add_partner(entry: Entry, partner: User | str) -> None:
    new_player(entry, 1, partner).save()
    entry.partner_code, entry.places = "", 2
    entry.save(update_fields=["partner_code", "places"])


def merge(tournament: Tournament, entry: Entry, other: Entry, by: User | None) -> None:
    """Make a pair of two players who entered alone. It keeps `entry`, and `other` is deleted."""
    partner = other.current_players[0]
    add_partner(entry, partner.user or partner.name)
    entry.players.filter(position=1).update(name=partner.name)  # As entered, whatever the account is called now.
    entry.kept_table = entry.kept_table or other.kept_table
    entry.save(update_fields=["kept_table"])
    numbers = {"other": other.number, "number": entry.number}
    audit(
        tournament, by, Action.PARTNERED, lambda: _("Entry %(other)d joined Entry %(number)d.") % numbers, entry=entry
    )
    tournament.audit_log.filter(entry=other).update(entry=entry)
    other.delete()


def assign_partners(tournament: Tournament) -> None:
    """Join the players who have no partner. Anyone who is still alone after that goes on the waiting list."""
    partners = Progress(tournament).partners_to_assign
    # A late entry has been told with whom it plays. The last to enter is still the one who is left over.
    if tournament.shuffle and not tournament.has_begun:
        drawn = _by_lot([each for entry, other in partners.items() if other for each in (entry, other)])
        left_over = {entry: other for entry, other in partners.items() if other is None}
        partners = dict(zip(drawn[::2], drawn[1::2], strict=True)) | left_over
    for entry, other in partners.items():
        if other is None:
            add_partner(entry, BOT_NAME)
            _log(tournament, Action.PARTNERED, gettext_noop("A bot joined Entry %(number)d."), entry)
            continue
        merge(tournament, entry, other, None)
    for entry in tournament.entries.filter(status=EntryStatus.ACTIVE).exclude(partner_code=""):
        set_status(entry, EntryStatus.WAITING)
        _log(tournament, Action.HELD_UP, gettext_noop("Entry %(number)d has no partner, and waits."), entry)


def remove_player(tournament: Tournament, entry: Entry, user: User) -> None:
    """Remove a user from an entry before the start. The entry is deleted if nobody is left in it."""
    entry.players.filter(user=user).delete()
    if tournament.is_online:
        entry.players.filter(user=None).delete()  # A bot that was to be the partner.
    if entry.players.filter(replaced_at=None).update(position=0):
        entry.partner_code, entry.places = new_partner_code(), 1
        entry.save(update_fields=["partner_code", "places"])
    else:
        entry.delete()
    admit_from_waiting_list(tournament)


def draw_seeds(tournament: Tournament) -> None:
    """Fix the seeding order: the organiser's seeds, then rating if the format is seeded, then lot or order of entry."""
    progress = Progress(tournament)
    user_ids = [player.user_id for players in progress.players.values() for player in players if player.user_id]
    skill = skills(user_ids, tournament.variant) if tournament.system.is_seeded else {}

    def strength(entry: Entry) -> float:
        rated = [skill[player.user_id] for player in progress.players[entry.pk] if player.user_id in skill]
        return fmean(rated) if rated else -math.inf

    in_order = sorted(progress.entries.values(), key=lambda entry: entry.number)
    if tournament.shuffle:
        in_order = sorted(_by_lot(in_order), key=lambda entry: entry.kind == EntryKind.FILLER)
    in_order.sort(key=lambda entry: (entry.seed or math.inf, -strength(entry)))
    for place, entry in enumerate(in_order, 1):
        entry.draw = place
    Entry.objects.bulk_update(in_order, ["draw"], batch_size=200)


def _by_lot(entries: list[Entry]) -> list[Entry]:
    return Random(secrets.token_bytes(32)).sample(entries, len(entries))


def _log(tournament: Tournament, action: Action, text: str, entry: Entry) -> None:
    audit(tournament, None, action, lambda: _(text) % {"number": entry.number}, entry=entry)
