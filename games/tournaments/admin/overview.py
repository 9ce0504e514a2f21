"""The Run page, from which an organiser runs a tournament."""

from typing import Any

import segno
from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from games.tournaments.admin.import_export import downloads
from games.tournaments.admin.lists import match_rows
from games.tournaments.admin.next_step import next_step_box
from games.tournaments.admin.pages import Page
from games.tournaments.links import play_url
from games.tournaments.models import Action, EntryStatus
from games.tournaments.public.printouts import PRINTOUTS
from games.tournaments.selectors.kept_seats import seat_notes
from games.tournaments.selectors.overview import entry_views
from games.tournaments.selectors.running import is_played_out, tricks_unaccounted_for
from games.tournaments.selectors.seating import round_view
from games.tournaments.selectors.standings import standings_view
from games.tournaments.selectors.ways_back import has_begun, why_not_reopen, why_not_swap
from whist_service.kernel.hall_address import address_for_phones

_MAX_MATCHES, _MAX_PLACES = 30, 30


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
            **self._for_phones(),
            **(self._in_play() if progress.rounds else self._before_play()),
        )

    def _for_phones(self) -> dict[str, Any]:
        """The address to give the players: where they enter and play, or else the projector page."""
        tournament = self.tournament
        may_enter = tournament.open_registration and not self.progress.rounds
        is_for_play = (tournament.is_online or may_enter) and not tournament.is_over
        path = play_url(tournament.pk) if is_for_play else reverse("room:live", args=[tournament.pk])
        address = address_for_phones(self.request)
        link = address + path if address else self.request.build_absolute_uri(path)
        return {
            "is_for_play": is_for_play,
            "players_link": link,
            "players_code": segno.make_qr(link).svg_data_uri(light="white") if address else "",
        }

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
            "seat_notes": seat_notes(progress),
            "may_swap": why_not_swap(self.tournament, last) is None,
            "may_undo": not (self.tournament.is_over or has_begun(self.tournament, last)),
        }
