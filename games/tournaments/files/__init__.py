"""Reads entrants and boards from files, and writes standings and hands. It works on bytes, and needs no settings."""

from games.tournaments.files.boards import PBN_MAX_BYTES, Board, distinct_boards, read_pbn
from games.tournaments.files.entrants import (
    ENTRANTS_MAX_BYTES,
    Choices,
    EntrantRow,
    EntrantSheet,
    preview_entrants,
    read_entrants,
)
from games.tournaments.files.language import csv_separator
from games.tournaments.files.pbn_writer import PlayedBoard, write_pbn
from games.tournaments.files.refusals import BadFile
from games.tournaments.files.sheet_writers import write_csv, write_xlsx

__all__ = [
    "ENTRANTS_MAX_BYTES",
    "PBN_MAX_BYTES",
    "BadFile",
    "Board",
    "Choices",
    "EntrantRow",
    "EntrantSheet",
    "PlayedBoard",
    "csv_separator",
    "distinct_boards",
    "preview_entrants",
    "read_entrants",
    "read_pbn",
    "write_csv",
    "write_pbn",
    "write_xlsx",
]
