"""The read-only pages: the entries, a round's matches, the standings with the prizes, and the log."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from msgspec import Struct

from games.tournaments.admin import adjustments, draw
from games.tournaments.admin.pages import PAGE_SIZE, Page
from games.tournaments.public import wording
from games.tournaments.public.bracket import sheets
from games.tournaments.selectors.log import log_lines, subject_of
from games.tournaments.selectors.overview import entry_views
from games.tournaments.selectors.progress import Progress
from games.tournaments.selectors.running import UnfinishedMatch, unfinished_matches
from games.tournaments.selectors.seating import round_view
from games.tournaments.selectors.standings import prize_lists, standings_view
from games.tournaments.selectors.views import EntryView, MatchView, RoundView

ENTRY_DIALOGS: dict[str, type[adjustments.EntryDialog]] = {
    "edit": adjustments.Edit,
    "seat": draw.KeepSeat,
    "substitute": adjustments.Substitute,
    "bye": adjustments.Bye,
    "no-bye": adjustments.NoBye,
    "penalty": adjustments.Penalise,
    "admit": adjustments.Admit,
    "withdraw": adjustments.Withdraw,
    "remove": adjustments.Remove,
}


class MatchRow(Struct, frozen=True):
    match: MatchView
    unfinished: UnfinishedMatch | None
    is_switched: bool


def match_rows(progress: Progress, seated: RoundView) -> list[MatchRow]:
    unfinished = unfinished_matches(progress) if seated.number == len(progress.rounds) else {}
    switched = wording.switched_tables(progress, seated.number)
    return [MatchRow(m, unfinished.get(m.table_number), m.table_number in switched) for m in seated.matches]


class EntryList(Page):
    tab = "entrants"

    def get(self, request: HttpRequest) -> HttpResponse:
        entries = entry_views(self.progress).values()
        page = self.paginate([e for e in entries if self._is_found(e)])
        rows = [(entry, entry.number in self.progress.field.excused, self._links(entry.number)) for entry in page]
        return self.render("entrants", page=page, rows=rows, playing=wording.active_count(self.progress))

    def _is_found(self, entry: EntryView) -> bool:
        """A whole user id finds an entry too, since many of an app's players may have the same name."""
        has_id = self.request.GET.get("q", "").strip() in [player.user_id for player in entry.players]
        return has_id or self.matches_search(entry.number, entry.name, entry.category)

    def _links(self, number: int) -> list[tuple[str, str]]:
        entry = self.progress.entries[number]
        offered = {name: dialog for name, dialog in ENTRY_DIALOGS.items() if dialog.is_offered(self.progress, entry)}
        return [(str(dialog.link), self.url(name, number)) for name, dialog in offered.items()]


class RoundMatches(Page):
    tab = "round"

    def get(self, request: HttpRequest) -> HttpResponse:
        seated = round_view(self.progress, self.kwargs["round_number"], for_organiser=True)
        rows = [
            row
            for row in match_rows(self.progress, seated)
            if self.matches_search(row.match.table_number, row.match.ns.name, row.match.ew.name)
        ]
        return self.render("round", round=seated, rounds=self.progress.rounds, page=self.paginate(rows))


class Standings(Page):
    tab = "standings"

    def get(self, request: HttpRequest) -> HttpResponse:
        standings = standings_view(self.progress)
        rows = [
            row for row in standings.rows if self.matches_search(row.entry.number, row.entry.name, row.entry.category)
        ]
        return self.render(
            "standings",
            standings=standings,
            page=self.paginate(rows),
            prizes=prize_lists(self.progress),
            sheets=sheets(self.progress)[-1:],
        )


class Log(Page):
    tab = "log"

    def get(self, request: HttpRequest) -> HttpResponse:
        page = Paginator(log_lines(self.tournament), PAGE_SIZE).get_page(request.GET.get("page"))
        return self.render("log", page=page, rows=[(line, subject_of(line)) for line in page])
