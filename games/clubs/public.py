"""A club's public pages. They need no account, show the same to everyone, and may be embedded in the club's site."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils import timezone, translation
from django.utils.cache import patch_cache_control, patch_vary_headers
from django.views.decorators.clickjacking import xframe_options_exempt
from django.views.decorators.http import require_safe

from games.clubs import exports, wording
from games.clubs.form_plot import form_plot
from games.clubs.models import Club, Season
from games.clubs.selectors import overview, seasons
from games.clubs.selectors.access import Reader
from games.tournaments.models import TournamentStatus
from whist_service.kernel.languages import page_language

_View = Callable[..., HttpResponse]


def _page(view: _View) -> _View:
    """Give a view a stranger's `Reader` of the club in its address, and speak the club's language."""

    @wraps(view)
    def page(request: HttpRequest, club_id: str, **names: str) -> HttpResponse:
        club = get_object_or_404(Club, pk=club_id)
        translation.activate(page_language(request, club.language))
        response = view(request, Reader(club), **names)
        patch_cache_control(response, no_cache=True)  # An erased name must be gone at once.
        patch_vary_headers(response, ["Cookie"])
        return response

    return require_safe(xframe_options_exempt(page))


def season_context(reader: Reader, season: Season | None) -> dict[str, Any]:
    """What the public page, the admin and the print-out show of a season."""
    club = reader.club
    context = {"club": club, "season": season, "seasons": list(club.seasons.all())}
    if season is None:
        return context
    table = seasons.league_table_view(reader, season)
    evenings = seasons.evenings_of(season)
    return context | {
        "table": table,
        "rows": [(row, wording.label(row.member)) for row in table.rows],
        "score_title": wording.score_title(season),
        "rules": wording.rules(season, table),
        "evenings": [overview.evening_view(reader, evening) for evening in evenings],
        "last_day": seasons.counted_evenings(season).values_list("day", flat=True).first(),
        "today": timezone.localdate(timezone=club.zone),
    }


@_page
def season(request: HttpRequest, reader: Reader, season_id: str = "") -> HttpResponse:
    found = get_object_or_404(reader.club.seasons, pk=season_id) if season_id else seasons.current_season(reader.club)
    return render(request, "clubs/public/season.html", season_context(reader, found))


@_page
def export(request: HttpRequest, reader: Reader, season_id: str, kind: str) -> HttpResponse:
    return exports.league_table_file(reader, get_object_or_404(reader.club.seasons, pk=season_id), kind)


@_page
def evening(request: HttpRequest, reader: Reader, evening_id: str) -> HttpResponse:
    found = get_object_or_404(
        reader.club.evenings.exclude(tournament__status=TournamentStatus.CANCELLED), pk=evening_id
    )
    rows = [overview.evening_row_view(reader, result) for result in overview.results_in(found)]
    context = {
        "club": reader.club,
        "evening": overview.evening_view(reader, found),
        "rows": [(row, wording.label(row.member)) for row in rows],
    }
    return render(request, "clubs/public/evening.html", context)


@_page
def member(request: HttpRequest, reader: Reader, member_id: str, season_id: str = "") -> HttpResponse:
    """Show a member's evenings, all of them or those of one season."""
    found = get_object_or_404(overview.visible_members(reader), pk=member_id)
    stored, within = overview.results_of(found), None
    if season_id:
        within = get_object_or_404(reader.club.seasons, pk=season_id)
        stored = stored.filter(evening__day__range=seasons.span_of(within))
    if not (results := [overview.member_result_view(reader, result) for result in stored]):
        raise Http404
    context = {
        "club": reader.club,
        "season": within,
        "member": found.pk,
        "name": wording.label(overview.member_view(reader, found)),
        "results": results,
        "plot": form_plot(results),
    }
    return render(request, "clubs/public/member.html", context)
