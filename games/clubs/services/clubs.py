"""Creates a club, and changes its settings, organisers and seasons."""

from collections.abc import Mapping
from datetime import date, timedelta
from typing import Any

from django.db import transaction
from django.utils import translation
from django.utils.translation import gettext as _

from accounts.models import User
from games.clubs.models import Club, Season
from games.clubs.selectors.access import get_season
from games.clubs.services.common import organising, save_settings
from games.tournaments.models import Tournament
from whist_service.kernel.errors import Code, Refusal

MAX_SEASONS = 500


@transaction.atomic
def create_club(*, by: User | None, settings: Mapping[str, Any], app_id: str = "") -> Club:
    """Create a club that `by` organises, with a first season. The caller checks that they may."""
    club = Club(app_id=app_id or None)
    save_settings(club, settings)
    if by:
        club.organisers.add(by)
    with translation.override(club.language or translation.get_language()):
        club.seasons.create(name=_("First season"))
    return club


@transaction.atomic
def change_club(*, club_id: str, by: User | None, settings: Mapping[str, Any]) -> Club:
    lock_tournaments(club_id)
    with organising(club_id, by) as club:
        evenings = Tournament.objects.filter(evening__club=club)
        showed_names, language = club.shows_names, club.language
        save_settings(club, settings)
        if showed_names and not club.shows_names:
            evenings.update(listed=False)  # The public list leads to their names.
        if club.language != language:
            evenings.filter(language=language).update(language=club.language)
        return club


def delete_club(*, club_id: str, by: User) -> None:
    """Delete a club with its members and seasons. Its evenings stay, as tournaments of no club."""
    with organising(club_id, by) as club:
        club.delete()


@transaction.atomic
def set_organiser(*, club_id: str, by: User, user: User, organises: bool) -> None:
    """Add or remove an organiser, for the club and for all its evenings."""
    evenings = lock_tournaments(club_id)
    with organising(club_id, by) as club:
        if organises:
            club.organisers.add(user)
            user.organised_tournaments.add(*evenings)
        elif club.organisers.exclude(pk=user.pk).exists() or by.is_superuser:
            club.organisers.remove(user)
            user.organised_tournaments.remove(*evenings)
        else:
            raise Refusal(Code.CONFLICT, _("A club needs an organiser. Add another one first."))


def create_season(*, club_id: str, by: User | None, settings: Mapping[str, Any], follows: str = "") -> Season:
    """Create a season. The one whose id is `follows` then ends the day before."""
    with organising(club_id, by) as club:
        if club.seasons.count() >= MAX_SEASONS:
            raise Refusal(Code.CONFLICT, _("A club has at most %(count)d seasons.") % {"count": MAX_SEASONS})
        _save_season(season := Season(club=club), settings)
        if earlier := club.seasons.filter(pk=follows).first():
            if not season.starts_on or season.starts_on <= (earlier.starts_on or date.min):
                detail = _("Give a first day that is after the start of “%(season)s”.") % {"season": earlier.name}
                raise Refusal(Code.INVALID, detail, "starts_on")
            _save_season(earlier, {"ends_on": season.starts_on - timedelta(days=1)})
        return season


def change_season(*, season_id: str, by: User | None, settings: Mapping[str, Any]) -> Season:
    with organising(get_season(season_id).club_id, by):
        _save_season(season := get_season(season_id), settings)
        return season


def delete_season(*, season_id: str, by: User) -> None:
    """Delete a season's rules. Its evenings stay."""
    with organising(get_season(season_id).club_id, by) as club:
        club.seasons.filter(pk=season_id).delete()


def lock_tournaments(club_id: str) -> list[Tournament]:
    """Lock and return the tournaments of all the club's evenings. Call it before locking the club."""
    rows = Tournament.objects.select_for_update(of=("self",)).filter(evening__club=club_id).order_by("pk")
    return list(rows.only("pk"))


def _save_season(season: Season, settings: Mapping[str, Any]) -> None:
    save_settings(season, settings)
    if Season.objects.filter(club=season.club_id, name=season.name).count() > 1:
        raise Refusal(Code.CONFLICT, _("The club has a season of that name already."), "name")
