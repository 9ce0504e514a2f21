"""Lays out the standings and the prize lists, with each column of numbers written alike."""

from collections.abc import Iterable, Sequence
from decimal import ROUND_HALF_UP, Decimal

from django.utils.formats import number_format
from django.utils.translation import gettext as _
from msgspec import Struct

from games.tournaments.formats.standings import DIRECTION_TITLES
from games.tournaments.models import EntryStatus
from games.tournaments.selectors.views import EntryView, PrizeListView, PrizeWinnerView, StandingsView, StandingView
from games.tournaments.selectors.wording import prize_title
from whist_service.kernel.languages import number

_MAX_DECIMALS = 2
_AS_WIDE_AS_A_DIGIT = "\N{FIGURE SPACE}"


class Row(Struct, frozen=True):
    place: str
    entry: EntryView
    numbers: list[str]
    """The score, and then its tie-breaks."""
    remarks: Sequence[str] = ()
    no_prize: bool = False


class Table(Struct, frozen=True):
    title: str
    rows: list[Row]


def standings_tables(standings: StandingsView, shown: Iterable[StandingView]) -> list[Table]:
    """Lay out some of the standings' rows as one list, or as one for each direction if each has its own winner."""
    columns = zip(*([row.score, *row.tie_breaks] for row in standings.rows), strict=True)
    decimals = [decimals_for(column) for column in columns]

    def laid_out(row: StandingView, place: str) -> Row:
        numbers = [written(*each) for each in zip([row.score, *row.tie_breaks], decimals, strict=True)]
        return Row(place, row.entry, numbers, _remarks(row), bool(row.no_prize))

    rows = list(shown)
    if not any(row.direction for row in standings.rows):
        return [Table("", [laid_out(row, _place(row.rank, row.shared)) for row in rows])]
    tables = [
        Table(
            _(title), [laid_out(r, _place(r.direction_rank, r.direction_shared)) for r in rows if r.direction is team]
        )
        for team, title in DIRECTION_TITLES.items()
    ]
    return [table for table in tables if table.rows]


def prize_tables(prizes: Sequence[PrizeListView]) -> list[Table]:
    """The lists stand one under another, so their scores are one column."""
    decimals = decimals_for(winner.score for prize in prizes for winner in prize.winners)

    def laid_out(winner: PrizeWinnerView) -> Row:
        return Row(_place(winner.rank, winner.shared), winner.entry, [written(winner.score, decimals)])

    return [Table(prize_title(prize), [laid_out(winner) for winner in prize.winners]) for prize in prizes]


def decimals_for(column: Iterable[float]) -> int:
    """Return the fewest decimals that show every number of a column, up to two."""
    return max((len(_rounded(value, _MAX_DECIMALS).partition(".")[2].rstrip("0")) for value in column), default=0)


def written(value: float, decimals: int) -> str:
    return number_format(_rounded(value, decimals))


def _rounded(value: float, decimals: int) -> str:
    """Round a half away from zero, as people do. Python's own formats round it to the even digit."""
    return f"{Decimal(str(value)).quantize(Decimal(10) ** -decimals, ROUND_HALF_UP):zf}"


def _place(rank: int | None, shared: bool) -> str:
    """Leave room for the sign of a shared place, so that the digits stand under each other."""
    return f"{rank or '–'}{'=' if shared else _AS_WIDE_AS_A_DIGIT}"


def _remarks(row: StandingView) -> list[str]:
    remarks = []
    if row.penalty:
        remark = _("Penalty of %(amount)s.") if row.penalty > 0 else _("Bonus of %(amount)s.")
        remarks.append(remark % {"amount": number(abs(row.penalty))})
    if row.entry.status is EntryStatus.WITHDRAWN and not row.no_prize:
        remarks.append(_("Withdrawn."))
    if row.no_prize:
        # The reason that bots are given says already that they win no prize.
        remarks += [row.no_prize] if row.entry.is_bot else [row.no_prize, _("No prize.")]
    return remarks
