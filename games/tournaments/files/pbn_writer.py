"""Writes hands in the export format of PBN 2.1."""

import datetime
from collections.abc import Iterable, Mapping

from msgspec import Struct

from games.rules.cards import SUITS, in_order
from games.rules.seats import Seat, Tally
from games.tournaments.files.boards import Board
from games.tournaments.files.text import one_line

# With every letter escaped, a tag still fits the standard's 255 characters a line.
_MAX_VALUE_LENGTH = 115


class PlayedBoard(Struct, frozen=True):
    """A board as one table played it."""

    board: Board
    players: Mapping[Seat, str] = {}
    round: int | None = None
    table: int | None = None
    tricks: Tally | None = None


def write_pbn(
    boards: Iterable[Board | PlayedBoard], *, event: str = "", site: str = "", date: datetime.date | None = None
) -> bytes:
    """Write boards as PBN. It is in Latin-1, as the standard asks, unless a name needs UTF-8."""
    heading = {"Event": event or "?", "Site": site or "?", "Date": f"{date:%Y.%m.%d}" if date else "????.??.??"}
    records = (heading | _tags(each if isinstance(each, PlayedBoard) else PlayedBoard(each)) for each in boards)
    body = "\r\n".join("".join(_tag_line(*tag) for tag in record.items()) for record in records)
    charset = "ISO-8859-1" if max(body, default="") <= "\xff" else "UTF-8"
    return f"% PBN 2.1\r\n% EXPORT\r\n%Content-type: text/x-pbn; charset={charset}\r\n{body}".encode(charset)


def _tags(played: PlayedBoard) -> dict[str, str]:
    board, tricks = played.board, played.tricks
    mandatory = {
        "Board": str(board.board),
        **{name: played.players.get(Seat(name[0]), "?") for name in ("West", "North", "East", "South")},
        "Dealer": board.dealer,
        "Vulnerable": "None",
        "Deal": f"{board.dealer}:{' '.join(_hand(board, board.dealer.after(steps)) for steps in range(4))}",
        # The standard wants an empty value in a tag that does not apply.
        "Scoring": "",
        # An exported result is the number of the declarer's tricks. Whist has no declarer, so North stands in.
        "Declarer": Seat.N if tricks else "",
        "Contract": "",
        "Result": str(tricks.ns) if tricks else "",
    }
    supplemental = {"Round": played.round, "Table": played.table, "Trump": board.trump}
    return mandatory | {name: str(value) for name, value in supplemental.items() if value is not None}


def _hand(board: Board, seat: Seat) -> str:
    held = in_order(board.cards[seat])
    return ".".join("".join(card[1] for card in held if card.suit == suit) for suit in SUITS)


def _tag_line(name: str, value: str) -> str:
    escaped = one_line(value)[:_MAX_VALUE_LENGTH].replace("\\", "\\\\").replace('"', '\\"')
    # A value that starts with # would be read as inherited from another record.
    return f'[{name} "{" " if escaped.startswith("#") else ""}{escaped}"]\r\n'
