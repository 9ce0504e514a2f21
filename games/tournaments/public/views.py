"""The public pages. They need no account, and show only what the API shows to everyone."""

from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.template.loader import render_to_string
from django.utils import timezone, translation
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache
from django.views.decorators.clickjacking import xframe_options_exempt
from django.views.decorators.http import require_safe

from accounts.communities import COMMON
from games.tournaments.formats.records import has_results
from games.tournaments.links import play_url
from games.tournaments.models import Tournament, TournamentStatus
from games.tournaments.public import boards, wording
from games.tournaments.public.bracket import sheets
from games.tournaments.selectors.access import listed_in
from games.tournaments.selectors.kept_seats import seat_notes
from games.tournaments.selectors.overview import entry_views
from games.tournaments.selectors.progress import Progress
from games.tournaments.selectors.seating import round_view
from games.tournaments.selectors.shared import shared
from games.tournaments.selectors.standings import prize_lists, standings_view
from whist_service.kernel.languages import page_language

_MAX_LISTED = 50
_TITLES = {
    "entrants": _("Entrants"),
    "standings": _("Standings"),
    "seating": _("Seating"),
    "bracket": _("Bracket"),
    "boards": _("Results by board"),
    "prizes": _("Prizes"),
}


@require_safe
def index(request: HttpRequest) -> HttpResponse:
    listed = listed_in(COMMON).exclude(status=TournamentStatus.CANCELLED)
    return render(request, "tournaments/public/index.html", {"tournaments": listed[:_MAX_LISTED]})


@require_safe
@never_cache
@xframe_options_exempt  # A club may show it on its own site; no click on it can do harm.
def live(request: HttpRequest, tournament_id: str, show: str | None = None) -> HttpResponse:
    """Show a tournament's live page. Every phone in the hall polls it, so it is cached until something changes."""
    tournament = get_object_or_404(Tournament, pk=tournament_id)
    has = {"bracket": tournament.system.eliminates, "boards": tournament.system.uses_boards}
    offered = [name for name in ("standings", "seating", "bracket", "boards", "prizes") if has.get(name, True)]
    if show is not None and show not in offered:
        raise Http404
    translation.activate(page_language(request, tournament.language))
    context = {
        "tournament": tournament,
        # The footer is not cached, since its choice of language holds the reader's own CSRF token.
        "panels": shared(tournament.pk, _render_panels, show),
        "play_url": play_url(tournament.pk),
        "offered": {name: _TITLES[name] for name in offered},
        "show": show,
    }
    return render(request, "tournaments/public/live.html", context)


def _render_panels(progress: Progress, show: str | None) -> str:
    names = [show] if show else _default_panels(progress)
    context = {
        "tournament": progress.tournament,
        "state": wording.state(progress),
        "notice": wording.arrow_switch(progress),
        "notes": seat_notes(progress),
        "panels": [(name, _TITLES[name], _panel(progress, name)) for name in names],
    }
    with timezone.override(progress.tournament.zone):
        return render_to_string("tournaments/public/panels.html", context)


def _default_panels(progress: Progress) -> list[str]:
    tournament = progress.tournament
    if not progress.rounds:
        return ["entrants"]
    if tournament.system.eliminates:
        return ["bracket"]
    if tournament.is_over or progress.field.cards:
        return ["standings", "prizes"] if tournament.status == TournamentStatus.FINISHED else ["standings"]
    return ["seating", "standings"] if has_results(progress.history) else ["seating"]


def _panel(progress: Progress, name: str) -> Any:
    match name:
        case "entrants":
            return [entry for entry in entry_views(progress).values() if entry.status != "withdrawn"]
        case "standings":
            return standings_view(progress)
        case "seating":
            return round_view(progress, len(progress.rounds)) if progress.rounds else None
        case "bracket":
            return sheets(progress, for_projector=True)
        case "boards":
            return boards.results(progress)
        case _:
            return prize_lists(progress)
