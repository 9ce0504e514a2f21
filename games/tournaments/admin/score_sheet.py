"""One match's row on the score sheet: fills in its boxes, and parses what was typed."""

import re
import string
import zlib
from collections.abc import Mapping

from django.utils.translation import gettext as _
from msgspec import Struct

from games.rules.bidding import Bid
from games.rules.options import MAX_HANDS
from games.rules.seats import Seat, Tally, Team
from games.rules.tricks import TRICKS_IN_A_HAND
from games.tournaments.models import Tournament
from games.tournaments.public.wording import seat_letter
from games.tournaments.selectors.views import MatchHandView, MatchView
from games.tournaments.services.scoring import HandError, Line, LineHonours, check_hand, read_sheet
from games.tournaments.templatetags.tournaments import scoreline
from whist_service.kernel.errors import Code, Refusal

TOTAL = "total"
_PASS = "P"
_SEATS = {seat.value: seat for seat in Seat} | {"Ø": Seat.E, "V": Seat.W}


class Box(Struct):
    name: str
    value: str
    saved: str
    is_wrong: bool = False


class Column(Struct, frozen=True):
    """One hand, or the whole round's total."""

    hand: int | None
    label: str
    tricks: int
    is_extra: bool
    boxes: dict[str, Box]

    @property
    def is_blank(self) -> bool:
        return not any(box.value for box in self.boxes.values())

    def number_in(self, side: str) -> int | None:
        if (text := self.boxes[side].value) and not re.fullmatch("[0-9]{1,6}", text):
            raise HandError(self.hand, _("“%(text)s” is not a whole number.") % {"text": text[:20]})
        return int(text) if text else None

    def honours(self) -> LineHonours | None:
        """Read a side and its points, such as NS2. One seat's letter will do for the side."""
        if "honours" not in self.boxes or (text := re.sub(r"[-–\s]", "", self.boxes["honours"].value)) in ("", "0"):
            return None
        teams = {_SEATS[letter].team if letter in _SEATS else None for letter in text[:-1].upper()}
        if teams not in ({Team.NS}, {Team.EW}) or text[-1] not in string.digits:
            cause = _("For honours type the side and its points, such as NS2 or EW4. Leave it empty for none.")
            raise HandError(self.hand, cause, "honours")
        return LineHonours(ns=int(text[-1])) if Team.NS in teams else LineHonours(ew=int(text[-1]))


class MatchSheet:
    def __init__(self, tournament: Tournament, match: MatchView, typed: Mapping[str, str], *, as_total: bool) -> None:
        self.tournament, self.match, self.error = tournament, match, ""
        self._typed, self._prefix = typed, f"t{match.table_number}"
        hands = match.result.hands if match.result else []
        self.shown_name, self.seen_name, self.held_name = (f"{self._prefix}-{n}" for n in ("shown", "seen", "held"))
        is_sent = self.shown_name in typed
        if is_sent:
            as_total = f"{self._prefix}-{TOTAL}-ns" in typed
        elif hands:
            as_total = hands[0].covers > 1
        self.columns = [self._total(hands)] if as_total else self._by_hand(hands)
        boxes = [box for column in self.columns for box in column.boxes.values()]
        self.shown = " ".join(box.saved for box in boxes).strip()
        # Compare with what this user was shown, so that an untouched row never overwrites a colleague's score.
        self.is_changed = is_sent and " ".join(box.value for box in boxes).strip() != typed[self.shown_name]
        # `seen` stands for the result that the user knew of when typing. The boxes can't, as a walkover has none.
        self._result = str(zlib.crc32(repr(match.result).encode()))
        self.seen, self.was_held, self.notice = typed.get(self.seen_name, self._result), self.held_name in typed, ""
        # Boxes that are empty, or agree with a result that came in meanwhile, leave it alone. So does its total.
        if self.is_contested and all(box.value in ("", box.saved) for box in boxes):
            self.is_changed = False
        if not self.is_changed:
            self.seen, self.was_held = self._result, False
            for box in boxes:
                box.value = box.saved

    @property
    def is_overtaken(self) -> bool:
        """Whether the table's result has changed since the user was shown it."""
        return self.seen != self._result

    @property
    def is_contested(self) -> bool:
        """Whether the boxes were first typed without knowing of the result that is now saved."""
        return self.is_overtaken or self.was_held

    def hold_back(self) -> None:
        """Tell the user of the saved result, so that the next save may replace it."""
        self.seen, self.was_held = self._result, True
        if (result := self.match.result) is None:
            self.notice = _(
                "This table's score was taken out while you were typing. "
                "To leave it so, empty this table's boxes. To enter yours, save again."
            )
            return
        tricks = ", ".join(
            f"{hand.tricks.ns}–{hand.tricks.ew} {written_honours(hand.honours)}".strip() for hand in result.hands
        )
        saved = _("tricks %(tricks)s") % {"tricks": tricks} if tricks and not result.forfeit else scoreline(result)
        self.notice = _(
            "Another result was saved for this table while you were typing: %(result)s. "
            "To keep it, empty this table's boxes. To replace it with yours, give a reason and save again."
        ) % {"result": saved}

    def lines(self) -> list[Line] | None:
        """Parse the boxes. If they are invalid, set `error`, mark the wrong ones and return None."""
        columns = [column for column in self.columns if not (column.is_extra and column.is_blank)]
        try:
            if self.match.finished and all(column.is_blank for column in columns):
                raise Refusal(Code.INVALID, _("Empty boxes don't change a saved score."))
            lines = [line for column in columns if (line := self._checked_line(column))]
            if len(lines) < len(columns):
                return None
            read_sheet(self.tournament, lines, self.match.trumps)
        except Refusal as refusal:
            self._mark_error(refusal)
            return None
        return lines

    def _checked_line(self, column: Column) -> Line | None:
        try:
            line = self._line(column)
            if column.hand:
                check_hand(self.tournament, line, column.hand, self.match.trumps)
        except HandError as error:
            self._mark_error(error)
            return None
        return line

    def _mark_error(self, refusal: Refusal) -> None:
        column, error = self.columns[-1], refusal.detail
        if isinstance(refusal, HandError) and refusal.hand and column.hand:
            column = self.columns[refusal.hand - 1]
            if self.match.boards:
                error = f"{column.label}: {refusal.cause}"
        if error not in self.error:
            self.error = f"{self.error} {error}".lstrip()
        wrong = (refusal.field,) if refusal.field in ("bid", "honours") else ("ns", "ew")
        for part, box in column.boxes.items():
            box.is_wrong = part in wrong or (column.is_blank and part != "honours")

    def _line(self, column: Column) -> Line:
        ns, ew = column.number_in("ns"), column.number_in("ew")
        if ns is None and ew is None:
            raise HandError(column.hand, _("The tricks are missing."))
        ns = max(0, column.tricks - (ew or 0)) if ns is None else ns
        ew = max(0, column.tricks - ns) if ew is None else ew
        if "bid" not in column.boxes:
            return Line(ns, ew, honours=column.honours())
        if (bid := column.boxes["bid"].value.upper()) == _PASS:
            return Line(ns, ew, Bid.PASS)
        if bid not in _SEATS:
            raise HandError(column.hand, _("The bid is P for pass, or N, E, S or W for whoever bid grand."), "bid")
        return Line(ns, ew, Bid.GRAND, _SEATS[bid])

    def _total(self, hands: list[MatchHandView]) -> Column:
        saved = {side: str(sum(getattr(h.tricks, side) for h in hands)) if hands else "" for side in ("ns", "ew")}
        tricks = TRICKS_IN_A_HAND * self.tournament.hands_per_round
        return Column(None, _("Total"), tricks, is_extra=False, boxes=self._make_boxes(TOTAL, saved))

    def _by_hand(self, hands: list[MatchHandView]) -> list[Column]:
        """Build a column for each hand. A knockout also gets an empty one, for an extra hand."""
        due, columns = self.tournament.hands_per_round, list[Column]()
        while len(columns) < due or self._needs_extra_column(columns):
            index = len(columns)
            if self.match.boards:
                label = _("Board %(number)d") % {"number": self.match.boards[index]}
            else:
                label = _("Hand %(number)d") % {"number": index + 1}
            saved = self._saved_values(hands[index] if index < len(hands) and hands[index].covers == 1 else None)
            boxes, is_extra = self._make_boxes(str(index + 1), saved), index >= due
            columns.append(Column(index + 1, _("Extra") if is_extra else label, TRICKS_IN_A_HAND, is_extra, boxes))
        return columns

    def _needs_extra_column(self, columns: list[Column]) -> bool:
        is_spare = columns[-1].is_extra and columns[-1].is_blank
        return self.tournament.system.eliminates and not is_spare and len(columns) < MAX_HANDS

    def _saved_values(self, hand: MatchHandView | None) -> dict[str, str]:
        bid = {"bid": _bid(hand) if hand else ""} if self.tournament.game.has_bidding else {}
        honours = {"honours": written_honours(hand.honours) if hand else ""} if self.tournament.honours else {}
        return bid | {"ns": str(hand.tricks.ns) if hand else "", "ew": str(hand.tricks.ew) if hand else ""} | honours

    def _make_boxes(self, key: str, saved: dict[str, str]) -> dict[str, Box]:
        names = {part: f"{self._prefix}-{key}-{part}" for part in saved}
        return {
            part: Box(name, self._typed.get(name, saved[part]).strip(), saved[part]) for part, name in names.items()
        }


def written_honours(honours: Tally) -> str:
    """Write the points for honours as their box takes them."""
    if honours.leader is None:
        return ""
    return "".join(seat_letter(seat) for seat in Seat if seat.team is honours.leader) + str(honours.total)


def _bid(hand: MatchHandView) -> str:
    return seat_letter(hand.bidder) if hand.bidder else _PASS
