"""The Run page, from which an organiser runs a tournament."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.http.request import split_domain_port

from games.tournaments.admin.import_export import downloads
from games.tournaments.admin.lists import match_rows
from games.tournaments.admin.next_step import next_step_box
from games.tournaments.admin.pages import Page
from games.tournaments.links import play_url
from games.tournaments.models import Action, EntryStatus
from games.tournaments.public.printouts import PRINTOUTS
from games.tournaments.selectors.overview import entry_views
from games.tournaments.selectors.running import is_played_out, tricks_unaccounted_for
from games.tournaments.selectors.seating import round_view
from games.tournaments.selectors.standings import standings_view
from games.tournaments.selectors.ways_back import has_begun, why_not_reopen

_MAX_MATCHES, _MAX_PLACES = 30, 30
_THIS_COMPUTER = ("localhost", "127.0.0.1", "[::1]")


class Overview(Page):
    def get(self, request: HttpRequest) -> HttpResponse:
        progress, latest = self.progress, self.tournament.audit_log.first()
        return self.render(
            "run",
            next_step=next_step_box(progress),
            held_up=latest.detail if latest and latest.action == Action.HELD_UP else "",
            tricks_off=tricks_unaccounted_for(progress),
            may_reopen=self.tournament.is_over and why_not_reopen(self.tournament) is None,
            printouts=[(name, each.title) for name, each in PRINTOUTS.items() if each.is_ready(progress)],
            downloads=downloads(self.tournament),
            players_link=request.build_absolute_uri(play_url(self.tournament.pk)),
            is_local=split_domain_port(request.get_host())[0] in _THIS_COMPUTER,
            **(self._in_play() if progress.rounds else self._before_play()),
        )

    def _before_play(self) -> dict[str, Any]:
        entries = [entry for entry in entry_views(self.progress).values() if entry.status != EntryStatus.WITHDRAWN]
        return {
            "entries": entries[:_MAX_PLACES],
            "entry_count": len(entries),
            "boards": self.tournament.boards.count(),
        }

    def _in_play(self) -> dict[str, Any]:
        progress, last = self.progress, self.progress.rounds[-1]
        seated, standings = round_view(progress, last.number, for_organiser=True), standings_view(progress)
        rows = match_rows(progress, seated)
        if len(rows) > _MAX_MATCHES:
            rows.sort(key=lambda row: (not (row.unfinished and row.unfinished.is_slow), row.match.finished))
        return {
            "round": seated,
            "rounds": progress.rounds,
            "match_rows": rows[:_MAX_MATCHES],
            "slow_count": sum(bool(row.unfinished and row.unfinished.is_slow) for row in rows),
            "standings": standings,
            "places": standings.rows[:_MAX_PLACES],
            "has_more_to_play": not is_played_out(progress),
            "may_undo": not (self.tournament.is_over or has_begun(self.tournament, last)),
        }
