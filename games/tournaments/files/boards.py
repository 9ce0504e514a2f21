"""Boards from a PBN file."""

import re
from collections.abc import Callable, Iterable
from itertools import chain

from msgspec import Struct

from games.rules.cards import PACK, SUITS, Card, Hands, Trump, in_order
from games.rules.deals import Deal, check_whole_pack
from games.rules.refusals import Illegal
from games.rules.seats import SEATS, Seat
from games.rules.texts import gettext_noop
from games.rules.tricks import TRICKS_IN_A_HAND
from games.tournaments.files.language import explain
from games.tournaments.files.language import gettext as _
from games.tournaments.files.pbn_records import Record, Tag, records_in
from games.tournaments.files.refusals import MEGABYTE, BadFile, check_size, listed, quoted
from games.tournaments.files.text import decode

PBN_MAX_BYTES = 6 * MEGABYTE
_EXPORT_AGAIN = gettext_noop("Export the boards from the dealing program as a PBN file, and upload that.")
_UNKNOWN = ("", "?", "-")
_NO_CARDS = re.compile(r"(?:[NESW]:)?[-?. ]*", re.IGNORECASE)
_CARDS = {suit: {card[1]: card for card in PACK if card.suit == suit} for suit in SUITS}
_SEAT_NAMES = {name: Seat(name[0]) for name in (*SEATS, "NORTH", "EAST", "SOUTH", "WEST")}


class Board(Struct, frozen=True):
    """A numbered deal. Bridge files name no trump, so it is None unless the file has a `Trump` tag."""

    board: int
    dealer: Seat
    cards: Hands
    trump: Trump | None = None

    @property
    def deal(self) -> Deal:
        return Deal(self.dealer, self.cards, self.trump)


def read_pbn(data: bytes, *, between_records: Callable[[], None] | None = None) -> list[Board]:
    """Read one board from each record that has a deal, in the file's order. `between_records` may pause the work."""
    check_size(data, PBN_MAX_BYTES)
    boards: list[Board] = []
    for record in records_in(decode(data, _(_EXPORT_AGAIN)).text):
        if between_records:
            between_records()
        if "deal" not in record or _NO_CARDS.fullmatch(record["deal"].value):
            continue
        boards.append(_board(record, boards[-1].board if boards else 0))
    if not boards:
        cause = _('No deals were found: no line has cards in a tag like [Deal "N:…"].')
        raise BadFile(f"{cause} {_(_EXPORT_AGAIN)}")
    return boards


def distinct_boards(boards: Iterable[Board]) -> list[Board]:
    """Keep the first board with each deal. A file of results repeats a deal for every table."""
    first_seen: dict[Hands, Board] = {}
    for board in boards:
        first_seen.setdefault(board.cards, board)
    return list(first_seen.values())


def _board(record: Record, previous_number: int) -> Board:
    known = {name: tag for name, tag in record.items() if tag.value not in _UNKNOWN}
    first_seat, cards = _deal(record["deal"])
    number = _number(known["board"]) if "board" in known else previous_number + 1
    if "dealer" in known:
        dealer = _dealer(known["dealer"])
    else:
        dealer = Seat.N.after(number - 1) if "board" in known else first_seat
    return Board(number, dealer, cards, _trump(known["trump"]) if "trump" in known else None)


def _number(tag: Tag) -> int:
    if not re.fullmatch("[0-9]{1,9}", tag.value):
        raise BadFile(_("The board number %(text)s should be a whole number.") % {"text": quoted(tag.value)}, tag.line)
    return int(tag.value)


def _dealer(tag: Tag) -> Seat:
    if tag.value.upper() not in _SEAT_NAMES:
        raise BadFile(_("The dealer %(text)s should be N, E, S or W.") % {"text": quoted(tag.value)}, tag.line)
    return _SEAT_NAMES[tag.value.upper()]


def _trump(tag: Tag) -> Trump:
    if tag.value.upper() not in Trump.__members__:
        raise BadFile(_("The trump %(text)s should be S, H, D, C or NT.") % {"text": quoted(tag.value)}, tag.line)
    return Trump(tag.value.upper())


def _deal(tag: Tag) -> tuple[Seat, Hands]:
    seat_name, _colon, rest = tag.value.upper().partition(":")
    if (first := _SEAT_NAMES.get(seat_name.strip())) is None:
        cause = _("The deal %(text)s should start with a seat: N:, E:, S: or W:.")
        raise BadFile(cause % {"text": quoted(tag.value)}, tag.line)
    written = rest.split()
    if len(written) != len(SEATS):
        cause = _("A deal has 4 hands with spaces between them, but this one has %(count)d.")
        raise BadFile(cause % {"count": len(written)}, tag.line)
    held = {first.after(steps): _hand(hand, tag.line) for steps, hand in enumerate(written)}
    left_out = [seat for seat, cards in held.items() if not cards]
    if len(left_out) > 1:
        cause = _("The hands of %(seats)s are left out. At most one may be.")
        raise BadFile(cause % {"seats": listed(left_out)}, tag.line)
    if left_out:
        # Always 13 cards, so that a mistake is blamed on the hand that has it.
        given = set(chain(*held.values()))
        held[left_out[0]] = in_order(sorted(PACK, key=given.__contains__)[:TRICKS_IN_A_HAND])
    cards = Hands(**{seat.value: hand for seat, hand in held.items()})
    if len(set(chain(*held.values()))) == len(PACK) and {*map(len, held.values())} == {TRICKS_IN_A_HAND}:
        return first, cards  # The full check, which names the fault, takes as long as all the rest.
    try:
        check_whole_pack(cards, "deal")
    except Illegal as illegal:
        raise BadFile(_("The deal is not a whole pack.") + f" {explain(illegal)}", tag.line) from None
    return first, cards


def _hand(written: str, line: int) -> tuple[Card, ...]:
    if written in _UNKNOWN:
        return ()
    suits = written.replace("10", "T").replace("-", "").split(".")
    if len(suits) != len(SUITS):
        cause = _("The hand %(hand)s should have 4 suits with full stops between them.")
        raise BadFile(cause % {"hand": quoted(written)}, line)
    try:
        return in_order([_CARDS[suit][rank] for suit, ranks in zip(SUITS, suits, strict=True) for rank in ranks])
    except KeyError as unknown:
        cause = _("%(text)s in the hand %(hand)s is not a card. Use A, K, Q, J, T and 9 to 2.")
        raise BadFile(cause % {"text": quoted(unknown.args[0]), "hand": quoted(written)}, line) from None
