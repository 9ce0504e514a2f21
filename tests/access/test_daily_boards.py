"""A daily board stays hidden from those who have not finished it, whichever route they take."""

import json
import re

import pytest

from accounts.models import User
from games.daily.models import Board, Day
from games.rules.deals import deal_out, shuffle
from games.rules.seats import Seat
from tests.access import asking
from tests.access.table import ROWS
from tests.support.accounts import browser_of
from tests.support.daily import experts_table, finish, score, start
from tests.support.social import befriend
from whist_service.kernel.api.operations import all_operations

pytestmark = pytest.mark.django_db
OPERATIONS = {each.name: each for each in all_operations()}
AT_A_TABLE = [name for name in ROWS if "/tables/{" in (OPERATIONS[name].path or "")]
EVERYTHING = """{ dailyDeal(variant: CLASSIC) { boards { players result { net } expert { net hand { trump } }
    results { items { net hand { trump } } } table { results { number } hands { items { trump } } } } } }"""


def cards_in(text):
    return set(re.findall(r'\b[SHDC][2-9TJQKA]\b(?=")', text))


@pytest.mark.parametrize("name", AT_A_TABLE)
def test_no_route_of_a_daily_table_opens_to_anyone_but_its_player(world, name):
    row, operation = ROWS[name], OPERATIONS[name]
    for table_id in world.things["daily_table"], experts_table():
        arguments = asking.filled(row, world.things) | {operation.path_names[0]: table_id}
        for kind in "seated", "server":
            assert asking.in_rest(getattr(world, kind), operation, arguments) in ("not_found", "forbidden"), kind


def test_a_friend_in_the_middle_of_a_board_reads_no_card_but_their_own(world):
    me = world.nobody.account()
    befriend(me, world.owner)
    view = me.view(start(me))
    known = {*view["hand"]["my_cards"]}
    things = world.things | {"bystander": world.owner.id} | dict.fromkeys(("playing", "finished"), view["id"])
    for name, row in ROWS.items():
        operation = OPERATIONS[name]
        if operation.path and operation.method == "GET" and operation.produces == "application/json":
            arguments = asking.filled(row, things)
            others = {key: value for key, value in arguments.items() if key not in operation.path_names}
            path = f"/api/v1{operation.path.format(**arguments)}"
            assert cards_in(me.http.get(path, params=others, headers=me.headers).text) <= known, name
    hidden = dict.fromkeys(("players", "result", "expert", "results"))
    assert me.graphql(EVERYTHING)["dailyDeal"]["boards"] == [
        hidden | {"table": table} for table in ({"results": [], "hands": {"items": []}}, None, None)
    ]


def test_only_finishing_that_very_board_shows_its_results_and_play(world):
    me, hand = world.nobody.guest(), f"/daily/results/{world.things['daily_result']}/hand"
    finish(me, 2), finish(me, 1, "norwegian"), start(me)
    for path in hand, "/daily/classic/boards/1/results":
        assert me.refused("GET", path)["code"] == "not_found"
    finish(me)
    assert me.get(hand) == world.owner.get(f"/tables/{world.things['daily_table']}/hands/1")
    assert me.refused("GET", f"/tables/{world.things['daily_table']}")["code"] == "not_found"


def test_a_tables_secret_tells_nothing_of_the_board(world):
    fairness = world.owner.view(world.things["daily_table"])["fairness"]
    board = Board.objects.get(attempts__table_id=world.things["daily_table"])
    deal = json.loads(board.deal)
    dealt = deal_out(shuffle(bytes.fromhex(fairness["secret"]), tuple(fairness["entropy"]), 1), Seat(deal["dealer"]))
    assert set(dealt[Seat.S]) != set(deal["cards"]["S"])
    assert fairness["secret"] != board.secret


def test_a_finished_board_adds_nothing_to_public_statistics(world):
    me = world.nobody.account()
    before = me.get("/me/statistics")
    finish(me)
    score()
    assert me.get("/me/statistics") == before


def test_the_admin_shows_no_card_bid_or_trick_of_a_board(world):
    User.objects.filter(id=world.outsider.id).update(is_staff=True, is_superuser=True)
    staff = browser_of(world.outsider)
    ordinary = staff.get(f"/admin/tables/tablerow/{world.things['finished']}/change/").text
    assert "trick" in ordinary
    for table_id in world.things["daily_table"], experts_table():
        for path in f"{table_id}/change/", f"?q={table_id}":
            page = staff.get(f"/admin/tables/tablerow/{path}").text
            assert "Hidden: a daily board" in page
            assert not re.search(r"[♠♥♦♣]|\btrick\b", page)
    for path in "", f"{Day.objects.get().pk}/change/":
        assert "Boards finished" in staff.get(f"/admin/daily/day/{path}").text
