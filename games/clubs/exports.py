"""A league table as a spreadsheet, and all of a club's data as a ZIP of them."""

import io
import zipfile
from collections.abc import Iterator

from django.db.models import QuerySet
from django.http import Http404, HttpResponse
from django.utils.text import slugify
from django.utils.translation import gettext as _

from games.clubs import wording
from games.clubs.models import Club, Evening, Member, MemberResult, Season
from games.clubs.selectors import overview, seasons
from games.clubs.selectors.access import Reader
from games.tournaments import files
from games.tournaments.files.sheet_writers import Value
from games.tournaments.formats.duplicate import board_numbers
from games.tournaments.models.entries import joined_names
from games.tournaments.public.downloads import download
from games.tournaments.selectors.hands import hand_summary
from games.tournaments.selectors.progress import Progress

Sheet = tuple[list[str], list[list[Value]]]


def league_table_file(reader: Reader, season: Season, kind: str) -> HttpResponse:
    if kind not in ("csv", "xlsx"):
        raise Http404
    sheet = _league_table(reader, season)
    data = files.write_xlsx(season.name, *sheet) if kind == "xlsx" else _csv(sheet)
    return _download(data, f"{reader.club.name} {season.name}", kind)


def club_file(club: Club) -> HttpResponse:
    reader, saved = Reader(club, organises=True), io.BytesIO()
    sheets = {
        _("Members"): _members(club.members.filter(is_guest=False, has_left=False)),
        _("Guests and former members"): _members(club.members.exclude(is_guest=False, has_left=False)),
        _("Seasons"): _seasons(club),
        _("Evenings"): _evenings(club),
        _("Results"): _results(reader),
        _("Hands"): _hands(club),
    }
    for number, season in enumerate(reversed(club.seasons.all()), 1):
        sheets[f"{_('League table')} {number} {season.name}"] = _league_table(reader, season)
    with zipfile.ZipFile(saved, "w", zipfile.ZIP_DEFLATED) as archive:
        for title, sheet in sheets.items():
            archive.writestr(f"{slugify(title, allow_unicode=True)}.csv", _csv(sheet))
    return _download(saved.getvalue(), club.name, "zip")


def _league_table(reader: Reader, season: Season) -> Sheet:
    """Each member's line, and then their figure of each evening."""
    evenings = list(reversed(seasons.counted_evenings(season)))
    figures = {(evening, member): figure / 100 for evening, member, figure in seasons.figures_of(season)}
    header = [_("Rank"), _("Number"), _("Name"), wording.score_title(season), _("Evenings")]
    rows: list[list[Value]] = [
        [
            *(row.rank, row.member.number, wording.label(row.member), row.score, row.evenings),
            *(figures.get((evening.pk, row.member.id)) for evening in evenings),
        ]
        for row in seasons.league_table_view(reader, season).rows
    ]
    return header + [str(evening.day) for evening in evenings], rows


def _members(members: QuerySet[Member]) -> Sheet:
    header = [_("Member number"), _("Name"), _("Category"), _("Username"), _("Guest"), _("Has left")]
    return [*header, _("Other spellings"), _("Always sits at table")], [
        [
            *(member.number, member.name, member.category, member.user.username if member.user else ""),
            *(_yes(member.is_guest), _yes(member.has_left), " / ".join(member.other_spellings), member.kept_table),
        ]
        for member in members.filter(is_erased=False).select_related("user")
    ]


def _seasons(club: Club) -> Sheet:
    names = ("name", "starts_on", "ends_on", "ranking", "best_of", "min_evenings", "ranks_guests")
    header = [str(getattr(Season, name).field.verbose_name).capitalize() for name in names]
    return header, [
        [
            *(each.name, str(each.starts_on or ""), str(each.ends_on or ""), each.get_ranking_display()),
            *(each.best_of, each.min_evenings, _yes(each.ranks_guests)),
        ]
        for each in reversed(club.seasons.all())
    ]


def _evenings(club: Club) -> Sheet:
    header = [_("Date"), _("Evening"), _("Kind"), _("Game"), _("Status"), _("Counts in the league table")]
    rows: list[list[Value]] = []
    for evening in _in_order(club):
        played = evening.tournament
        about = played.get_format_display(), played.get_variant_display(), played.get_status_display()
        rows.append([str(evening.day), played.name, *about, _yes(evening.counts)])
    return header, rows


def _results(reader: Reader) -> Sheet:
    header = [_("Date"), _("Evening"), _("Rank"), _("Out of"), _("Number"), _("Name"), _("Score")]
    results = MemberResult.objects.filter(overview.FINAL, evening__club=reader.club)
    rows: list[list[Value]] = []
    for result in results.select_related("member", "evening__tournament").order_by("evening__day", "evening", "rank"):
        evening, row = result.evening, overview.evening_row_view(reader, result)
        who = row.member.number, wording.label(row.member)
        figures = row.score, row.percent, row.place_points
        rows.append([str(evening.day), evening.tournament.name, row.rank, row.out_of, *who, *figures])
    return [*header, _("Percent"), _("Points for the place")], rows


def _hands(club: Club) -> Sheet:
    header = [_("Date"), _("Evening"), _("Round"), _("Table"), _("North-South"), _("East-West"), _("Hand"), _("Bid")]
    header += [_("N-S tricks"), _("E-W tricks"), _("N-S points"), _("E-W points")]
    return header, [row for evening in _in_order(club) for row in _hands_of(evening)]


def _hands_of(evening: Evening) -> Iterator[list[Value]]:
    progress = Progress(evening.tournament)
    for number, pairing in enumerate(progress.counted_rounds, 1):
        for match, outcome in pairing.results():
            sides = [
                joined_names([player.name for entry in side for player in progress.players[progress.entries[entry].pk]])
                for side in (match.ns, match.ew)
            ]
            where = str(evening.day), evening.tournament.name, number, match.table
            first = board_numbers(progress.plan, match.board_set or number).start
            for index, hand in enumerate(outcome.hands, first):
                which = index if hand.covers == 1 else f"{index}–{index + hand.covers - 1}"
                bid = hand_summary(hand).rpartition(" ")[0] if hand.contract else ""
                yield [*where, *sides, which, bid, hand.tricks.ns, hand.tricks.ew, hand.points.ns, hand.points.ew]


def _in_order(club: Club) -> Iterator[Evening]:
    return reversed(club.evenings.select_related("tournament"))


def _yes(value: bool) -> str:
    return _("Yes") if value else ""


def _csv(sheet: Sheet) -> bytes:
    return files.write_csv(*sheet, separator=files.csv_separator())


def _download(data: bytes, title: str, kind: str) -> HttpResponse:
    return download(data, f"{slugify(title, allow_unicode=True) or 'whist'}.{kind}")
