"""The export of played hands, as another program reads it."""

import json
import subprocess

import pytest

from games.rules.seats import SEATS
from games.tournaments.files import write_pbn
from games.tournaments.selectors.boards import played_boards
from games.tournaments.services import setup
from tests.support.programs import require
from tests.support.rules import random_deal
from tests.support.tournaments import Evening

pytestmark = [pytest.mark.django_db, pytest.mark.slow]

LOAD = """
import io, json, sys
from endplay.parsers import pbn
from endplay.types import Player

print(json.dumps([
    {
        "board": board.board_num,
        "dealer": board.dealer.abbr,
        "cards": {
            player.abbr: sorted(card.suit.name[0].upper() + card.rank.abbr for card in board.deal[player])
            for player in Player
        },
        "tricks": [board.contract.declarer.abbr, 6 + board.contract.level + board.contract.result],
        "event": board.info["Event"],
    }
    for board in pbn.load(io.TextIOWrapper(sys.stdin.buffer, "latin-1"))
]))
"""


@pytest.mark.parametrize(("variant", "venue"), [("classic", "hall"), ("norwegian", "online")])
def test_endplay_loads_the_deals_and_their_results(variant, venue):
    python = require("endplay-python", advice="Install endplay, as .ci/run does.")
    evening = Evening("mitchell", 4, variant=variant, venue=venue)
    deals = {number: random_deal(number) for number in (1, 2)}
    evening.do(setup.import_boards, deals=list(deals.values()))
    evening.play_to_the_end()
    played = list(played_boards(evening.progress))
    loaded = subprocess.run([python, "-c", LOAD], input=write_pbn(played, event="Vår"), capture_output=True)
    assert loaded.returncode == 0, loaded.stderr.decode()
    assert json.loads(loaded.stdout) == [
        {
            "board": number,
            "dealer": deals[number].dealer,
            "cards": {seat: sorted(deals[number].cards[seat]) for seat in SEATS},
            "tricks": ["N", match.result.tricks.ns],
            "event": "Vår",
        }
        for number in deals
        for match in evening.round(number).matches
    ]
