"""Makes a tournament one of a club's evenings, and enters those who came."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from accounts.models import User
from games.clubs.models import Evening, Member
from games.clubs.selectors.access import get_evening, require_organiser
from games.clubs.selectors.roster import Roster
from games.clubs.services.common import organising
from games.tournaments.files import EntrantRow
from games.tournaments.models import Entry, Player, Tournament, TournamentStatus
from games.tournaments.services import adjustments, common, draw, entries, setup
from whist_service.kernel.errors import Code, Refusal
from whist_service.kernel.languages import alphabetical, folded

Person = Member | str
"""A member, or the name of a guest."""


@transaction.atomic
def create_evening(*, club_id: str, by: User | None, settings: Mapping[str, Any]) -> Evening:
    tournament = setup.create_tournament(by=by, settings=settings)
    return add_evening(club_id=club_id, by=by, tournament_id=tournament.pk)


def add_evening(*, club_id: str, by: User | None, tournament_id: str) -> Evening:
    """Add a tournament at any stage, which the club's organisers can then all run. A repeat changes nothing."""
    with common.organising(tournament_id, by, even_if_over=True) as tournament, organising(club_id, by) as club:
        fresh = {"club": club, "day": tournament.day}
        evening, is_new = Evening.objects.get_or_create(tournament=tournament, defaults=fresh)
        if evening.club_id != club.pk:
            raise Refusal(Code.CONFLICT, _("That tournament belongs to another club."), "tournament_id")
        if is_new:
            tournament.organisers.add(*club.organisers.all())
            tournament.language = tournament.language or club.language
            tournament.time_zone = tournament.time_zone or club.time_zone
            tournament.listed = tournament.listed and club.shows_names  # The public list leads to its names.
            tournament.save(update_fields=["language", "time_zone", "listed"])
    return get_evening(evening.pk)


def change_evening(*, evening_id: str, by: User | None, counts: bool) -> Evening:
    with organising(get_evening(evening_id).club_id, by) as club:
        club.evenings.filter(pk=evening_id).update(counts=counts)
        return get_evening(evening_id)


def remove_evening(*, evening_id: str, by: User) -> None:
    """Take an evening out of its club. The tournament stays."""
    with organising(get_evening(evening_id).club_id, by) as club:
        club.evenings.filter(pk=evening_id).delete()


def delete_evening(*, evening_id: str, by: User) -> None:
    """Delete an evening with its tournament, if it has not begun or is cancelled."""
    require_organiser(by, (evening := get_evening(evening_id)).club)
    with transaction.atomic():
        with common.organising(evening.tournament_id, by, even_if_over=True) as tournament:
            if not may_delete(tournament):
                raise Refusal(Code.WRONG_PHASE, _("Play has begun. Cancel the evening first, on its Run page."))
        tournament.delete()


def may_delete(tournament: Tournament) -> bool:
    return tournament.status in (TournamentStatus.REGISTRATION, TournamentStatus.CANCELLED)


def set_attendance(
    *,
    evening_id: str,
    by: User | None,
    came: Sequence[Sequence[Person]],
    absent: Sequence[Person] = (),
    reason: str = "",
    app_id: str = "",
) -> list[str]:
    """Take out the entries of the `absent`, and enter each player or pair in `came` that is not in already.

    Returns a warning for each whose usual seat could not be kept.
    """
    evening = get_evening(evening_id)
    if by:
        require_organiser(by, evening.club)
    with common.organising(evening.tournament_id, by) as tournament:
        roster = Roster(evening.club)
        players = Player.objects.filter(entry__tournament=tournament, replaced_at=None).select_related("entry")
        numbers = {identity(roster.playing_as(player) or player.name): player.entry.number for player in players}
        removed = {numbers[key] for key in map(identity, absent) if key in numbers}
        for number in removed:
            adjustments.remove_entry(tournament_id=tournament.pk, by=by, entry_number=number)
        present = {key for key, number in numbers.items() if number not in removed}
        rows, tables = [], []
        for group in came:
            people = [roster.named(person) or person if isinstance(person, str) else person for person in group]
            new = {identity(person) for person in people} - present
            if new and len(new) < len(people):
                twice = next((person for person in people if identity(person) in present), people[0])
                raise Refusal(Code.CONFLICT, _("%(name)s is in two places.") % {"name": name_of(twice)})
            if new:
                rows.append(_entrant(tournament, people))
                tables.append(max((p.kept_table or 0 for p in people if isinstance(p, Member)), default=0))
                present |= new
        if rows:
            added = entries.add_entries(tournament_id=tournament.pk, by=by, rows=rows, reason=reason, app_id=app_id)
            return [why for entry, table in zip(added, tables, strict=True) if (why := _keep_seat(entry, table, by))]
        return []


def name_of(person: Person) -> str:
    return person if isinstance(person, str) else person.name


def _keep_seat(entry: Entry, table: int, by: User | None) -> str:
    if table and by and not entry.tournament.is_online:
        try:
            draw.keep_seat(tournament_id=entry.tournament_id, by=by, entry_number=entry.number, table_number=table)
        except Refusal as refusal:
            return _("No seat is kept for %(name)s. %(why)s") % {"name": entry.name, "why": refusal.detail}
    return ""


def by_name(person: Person) -> tuple[str, str]:
    return alphabetical(name_of(person))


def identity(person: Person) -> Person:
    """Return what is equal for two mentions of one person."""
    return folded(person) if isinstance(person, str) else person


def _entrant(tournament: Tournament, people: Sequence[Person]) -> EntrantRow:
    name, partner = [*map(name_of, people), ""][:2]
    if len(people) == 1 and not (tournament.individuals or tournament.is_online):
        raise Refusal(Code.INVALID, _("%(name)s has no partner.") % {"name": name})
    categories = {"" if isinstance(person, str) else person.category for person in people}
    category = categories.pop() if len(categories) == 1 else ""
    if not tournament.is_online:
        return EntrantRow(0, name, partner, category)
    (username, user_id), (partners_name, partners_id) = [*map(_account, people), ("", "")][:2]
    return EntrantRow(0, name, partner, category, None, username, partners_name, user_id, partners_id)


def _account(person: Person) -> tuple[str, str]:
    """Return the username, or else the user id."""
    if isinstance(person, str) or person.user is None:
        detail = _("Online, %(name)s needs an account. They can enter themselves, by the link for the players.")
        raise Refusal(Code.INVALID, detail % {"name": name_of(person)})
    return (person.user.username, "") if person.user.username else ("", person.user.pk)
