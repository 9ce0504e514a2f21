import os
import subprocess
import sys

import pytest
from django.utils import translation

from games.tournaments.files import BadFile, read_entrants, read_pbn

TWELVE_CARDS = b'[Deal "N:AKQ.AKQ.AKQ.AKQ T98.JT98.JT9.JT9 765.765.8765.876 432.432.432.5432"]'


@pytest.mark.parametrize(
    ("read", "data", "message"),
    [
        (read_entrants, b"Navn;Seed\nKari;50%", "Linje 2: Seedingen «50%» er ikke et helt tall"),
        (read_entrants, b"%PDF-1.7", "Dette er en PDF-fil. Lagre listen som Excel-arbeidsbok"),
        (read_entrants, b"Kari Berg\n" * 5001, "Listen har mer enn 5\xa0000 utfylte linjer"),
        (read_pbn, b'[Board "%(x)s\n', r"Linje 1: «\[Board \"%\(x\)s» er ikke en hel tagg"),
        (read_pbn, TWELVE_CARDS, r"Linje 1: Kortfordelingen er ikke en hel kortstokk\. \w+ har 12 kort"),
    ],
    ids=["seed", "kind", "limit", "tag", "pack"],
)
def test_a_file_is_refused_in_norwegian(read, data, message):
    with translation.override("nb"), pytest.raises(BadFile, match=message):
        read(data)


def test_the_notes_are_in_norwegian():
    with translation.override("nb"):
        notes = read_entrants("Navn;Kommer du?;Telefon\nÅse;Ja;1\nBo;Nei;2\nåse;Kanskje;3".encode()).notes
    assert notes == (
        "Disse kolonnene ble ikke brukt: «Telefon».",
        "Linje 3 (Bo) ble utelatt fordi det står «Nei» under «Kommer du?».",
        "Tatt med, selv om svaret under «Kommer du?» er uklart: linje 4.",
        "Navnet «Åse» står flere ganger: linjene 2, 4.",
    )


def test_a_program_without_django_settings_gets_english():
    program = f"from games.tournaments import files; files.read_pbn({TWELVE_CARDS!r})"
    bare = {name: value for name, value in os.environ.items() if name != "DJANGO_SETTINGS_MODULE"}
    ran = subprocess.run([sys.executable, "-c", program], env=bare, capture_output=True, text=True, check=False)
    assert "BadFile: Line 1: The deal is not a whole pack. N has 12 cards, and needs 13." in ran.stderr
