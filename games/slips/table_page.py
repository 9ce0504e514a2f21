"""What one phone is shown of its table."""

from functools import cached_property

from django.utils.translation import gettext as _
from django.utils.translation import pgettext
from msgspec import Struct
from msgspec.structs import replace

from games.rules.bidding import Bid
from games.rules.cards import Trump
from games.rules.seats import NOTHING, Seat, Tally, Team
from games.slips import moves, selectors
from games.slips.codes import HallTable
from games.tournaments.admin.score_sheet import Column, MatchSheet, written_honours
from games.tournaments.formats.records import Outcome
from games.tournaments.public.wording import side_letters
from games.tournaments.selectors.progress import Progress
from games.tournaments.selectors.seating import result_view, round_view
from games.tournaments.selectors.views import MatchHandView, MatchResultView, MatchView
from games.tournaments.services import scoring


class HandRow(Struct, frozen=True):
    label: str
    note: str
    hand: MatchHandView


class TablePage:
    def __init__(self, table: HallTable, phone: str, *, as_total: bool) -> None:
        self.table, self.tournament, self.progress = table, table.tournament, Progress(table.tournament)
        self.closed = selectors.why_closed(table)
        self.stored = None if self.closed else selectors.match_at(table)
        self.draw = selectors.draw_of(self.stored) if self.stored else ""
        self.slip = selectors.slip_of(self.stored) if self.stored else None
        self.is_sender = bool(self.slip and self.slip.sender == phone)
        self.is_sealed = bool(self.slip and not selectors.may_see(self.tournament, self.slip, phone))
        self.needs_organiser = bool(self.stored and selectors.earlier_results(self.stored))
        self.counts_tricks = scoring.takes_round_totals(self.tournament)
        self.may_total = self.counts_tricks and self.tournament.hands_per_round > 1
        self.as_total = as_total and self.may_total

    @property
    def round_number(self) -> int:
        return self.stored.round.number if self.stored else len(self.progress.rounds)

    @cached_property
    def match(self) -> MatchView | None:
        """The match as the public may see it, so without a duplicate result."""
        # The draw may have been undone since `stored` was read.
        if not self.stored or self.stored.round not in self.progress.rounds:
            return None
        matches = round_view(self.progress, self.round_number).matches
        return next((match for match in matches if match.table_number == self.table.number), None)

    @property
    def seats(self) -> list[tuple[object, str]]:
        """Who sits where. A pair may be entered under one name, and then only the sides are listed."""
        if self.match and all(seat.name for seat in self.match.seats):
            return [(moves.SEAT_NAMES[seat.seat], seat.name) for seat in self.match.seats]
        return [(moves.SEAT_NAMES[team], names) for team, names in self.sides.items()]

    @property
    def sides(self) -> dict[Team, str]:
        return {Team.NS: self.match.ns.name, Team.EW: self.match.ew.name} if self.match else {}

    @property
    def my_side(self) -> Team | None:
        if self.slip is None:
            return None
        return self.slip.team if self.is_sender else self.slip.team.other

    @property
    def sent_by(self) -> str:
        return self.sides[self.slip.team] if self.slip else ""

    @property
    def to_confirm(self) -> str:
        return self.sides[self.slip.team.other] if self.slip else ""

    @cached_property
    def outcome(self) -> Outcome | None:
        if self.slip:
            return scoring.read_sheet(self.tournament, self.slip.lines)
        return self.stored.result.outcome if self.stored and self.stored.result else None

    @cached_property
    def result(self) -> MatchResultView | None:
        if self.slip and self.outcome and not self.is_sealed:
            return result_view(self.progress, self.outcome)
        return self.match.result if self.match else None

    @property
    def rows(self) -> list[HandRow]:
        if not (self.match and self.result):
            return []
        columns = MatchSheet(self.tournament, replace(self.match, result=self.result), {}, as_total=False).columns
        return [
            HandRow(column.label, _note(hand), hand) for column, hand in zip(columns, self.result.hands, strict=False)
        ]

    @cached_property
    def sheet(self) -> MatchSheet | None:
        """The boxes to type in, filled with the figures that wait, if any."""
        if self.match is None or self.match.finished or self.is_sealed:
            return None
        return MatchSheet(self.tournament, replace(self.match, result=self.result), {}, as_total=self.as_total)

    @property
    def columns(self) -> list[tuple[Column, Trump | None]]:
        if not (self.match and self.sheet):
            return []
        trumps = dict(enumerate(self.match.trumps, 1))
        return [(column, trumps.get(column.hand or 0)) for column in self.sheet.columns]

    @property
    def bids(self) -> list[tuple[str, str, str]]:
        """Each choice's value, the letter that the score sheet writes for it, and its label."""
        letters = {Seat.E: pgettext("seat", "E"), Seat.W: pgettext("seat", "W")}
        choices = [("P", "P", _("Pass"))]
        for each in self.match.seats if self.match else ():
            label = f"{_grand_by(each.seat)} ({each.name})" if each.name else _grand_by(each.seat)
            choices.append((each.seat.value, letters.get(each.seat, each.seat.value), label))
        return choices

    @property
    def honours(self) -> list[tuple[str, str]]:
        """Each choice's value and its label."""
        scores = {each.honours for each in scoring.possible_scores(self.tournament, None, NOTHING)} - {NOTHING}
        return [(written_honours(each), _honours(each)) for each in sorted(scores, key=lambda each: (each.ew, each.ns))]

    @cached_property
    def next_moves(self) -> list[moves.Move]:
        if self.outcome is None or (self.slip and self.slip.disputed):
            return []
        return moves.foreseen(self.progress, self.table.number, self.outcome)

    @cached_property
    def past_moves(self) -> list[moves.Move]:
        return [] if self.outcome else moves.drawn(self.progress, self.table.number)


def _note(hand: MatchHandView) -> str:
    if hand.honours.total:
        return _honours(hand.honours)
    if hand.bidder:
        return _grand_by(hand.bidder)
    return _("Pass") if hand.contract is Bid.PASS else ""


def _honours(points: Tally) -> str:
    side = side_letters(Team.NS if points.ns else Team.EW)
    return _("Honours: %(points)d points to %(side)s") % {"points": points.total, "side": side}


def _grand_by(seat: Seat) -> str:
    return _("Grand by %(player)s") % {"player": moves.SEAT_NAMES[seat]}
