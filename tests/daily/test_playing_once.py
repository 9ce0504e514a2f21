"""Everyone gets the same cards, and nobody gets a second try."""

from datetime import UTC, datetime

import pytest

from games.daily.models import Attempt
from games.daily.services import boards
from games.rules import play
from games.tables import clocks, store
from games.tables.services import turns
from tests.support.api import PASSWORD
from tests.support.clock import run_out
from tests.support.daily import experts_table, finish, play_at_random, ranking, score, start


def board(player, query="", number=1):
    return player.get(f"/daily/classic?{query}")["boards"][number - 1]


@pytest.mark.parametrize("variant", ["classic", "norwegian"])
def test_everyone_sits_south_with_the_same_cards_and_three_experts(api, variant):
    ada, bo = api.account(), api.guest()
    first, second = (each.view(start(each, variant=variant)) for each in (ada, bo))
    assert first["id"] != second["id"]
    assert first["hand"] == second["hand"]
    assert [seat["level"] for seat in first["seats"]] == ["expert", "expert", None, "expert"]
    assert (first["my_seat"], first["rated"], first["turn_seconds"]) == ("S", False, None)
    assert first["origin"] == f"daily:{variant}:2026-03-30:1"
    assert store.load(experts_table(variant=variant)).state.hand.held == store.load(first["id"]).state.hand.held
    assert ada.view(start(ada, 2, variant))["hand"]["my_cards"] != first["hand"]["my_cards"]


def test_starting_again_gives_the_same_table_before_and_after_its_end(api):
    me = api.account()
    assert board(me)["status"] == "unplayed"
    table_id = start(me)
    assert start(me) == board(me)["table_id"] == table_id
    assert board(me)["status"] == "playing"
    play_at_random(table_id)
    assert (start(me), board(me)["status"]) == (table_id, "finished")
    assert Attempt.objects.count() == 2


def test_there_is_no_hint_no_leaving_and_no_rematch(api):
    me = api.account()
    path = f"/tables/{start(me)}"
    problem = me.refused("GET", f"{path}/hint")
    assert (problem["code"], problem["detail"]) == ("forbidden", "This table gives no hints.")
    assert me.refused("POST", f"{path}/leave")["code"] == "wrong_phase"
    assert me.refused("POST", f"{path}/seat", {"seat": "N"})["code"] == "wrong_phase"
    me.post(f"{path}/concede")
    assert me.refused("POST", f"{path}/rematch")["code"] == "forbidden"


def test_a_conceded_board_scores_nothing_even_alone(api):
    me = api.account()
    me.post(f"/tables/{start(me)}/concede")
    result = board(me)["result"]
    assert (result["played_out"], result["net"], result["percent"]) == (False, None, 0)
    assert me.refused("GET", f"/daily/results/{result['id']}/hand")["code"] == "not_found"
    assert me.get("/daily/classic")["streak"]["current"] == 0


def test_no_clock_runs_so_no_bot_plays_for_a_player(api):
    table = store.load(start(api.account()))
    while clocks.waits_for_expert(table):
        table = turns.play_thought(table_id=table.id, turn=table.state.turn, move=play.legal_moves(table.state)[0])
    assert (clocks.wait_of(table), table.due_at) == (clocks.Wait.STOPPED, None)
    assert run_out(table.id).state == table.state


def test_a_board_begun_before_midnight_can_be_finished_the_next_day(api, set_day):
    slow, gone = api.account(), api.account()
    table_id, left = start(slow), start(gone)
    set_day("2026-03-31")
    assert start(slow, day="2026-03-30") == table_id
    assert slow.refused("POST", "/daily/classic/boards/2/start", {"day": "2026-03-30"})["code"] == "wrong_phase"
    boards.close_days(now=datetime(2026, 3, 31, 23, 59, tzinfo=UTC))
    play_at_random(table_id)
    assert slow.get("/daily/classic?day=2026-03-30")["closes_at"] == "2026-04-01T00:00:00Z"
    assert (board(slow)["status"], board(gone, "day=2026-03-30")["status"]) == ("unplayed", "playing")

    boards.close_days(now=datetime(2026, 4, 1, tzinfo=UTC))
    score()
    assert gone.view(left)["status"] == "abandoned"
    assert ranking(slow, "day=2026-03-30") == [(1, slow.id, 50, 1), (2, gone.id, 0, 1)]


@pytest.mark.parametrize(
    ("method", "path", "body", "field"),
    [
        ("GET", "/daily/classic?day=2026-03-31", None, "day"),
        ("GET", "/daily/classic?day=2026-02-30", None, "day"),
        ("POST", "/daily/classic/boards/1/start", {"day": "2026-03-31"}, "day"),
        ("GET", "/daily/classic/standings?day=2026-03-30&month=2026-03", None, "month"),
        ("GET", "/daily/classic/standings?month=2026-13", None, "month"),
    ],
)
def test_bad_input_names_its_field_and_deals_nothing(api, method, path, body, field):
    problem = api.guest().refused(method, path, body)
    assert (problem["code"], problem["field"], Attempt.objects.count()) == ("invalid", field, 0)


@pytest.mark.parametrize(
    ("method", "path", "body", "advice"),
    [
        ("GET", "/daily/classic/standings?month=2026-03-01", None, "month: write it as YYYY-MM"),
        ("GET", "/leaderboards/classic?month=2026-13", None, "month: write it as YYYY-MM"),
        ("POST", "/tables", {"variant": "minnesota"}, "classic, norwegian. A preset's name"),
    ],
)
def test_a_refused_value_is_told_what_to_send(api, method, path, body, advice):
    assert advice in api.guest().refused(method, path, body)["detail"]


def test_a_guest_who_registers_is_ranked_with_what_they_played(api):
    guest = api.guest()
    finish(guest)
    score()
    assert (ranking(guest), guest.get("/daily/classic")["is_ranked"]) == ([], False)
    guest.post("/auth/register", {"username": "ada", "password": PASSWORD}, 201)
    score()
    assert ranking(guest) == [(1, guest.id, 50, 1)]


def test_a_guest_who_signs_in_brings_only_the_boards_that_the_account_has_not_begun(api):
    account, guest = api.account("ada"), api.guest()
    own = start(account, 1)
    second_try, finished, begun = finish(guest, 1), finish(guest, 2), start(guest, 3)
    score()
    guest.post("/auth/login", {"username": "ada", "password": PASSWORD})
    assert [start(account, number) for number in (1, 2, 3)] == [own, finished, begun]
    assert account.refused("GET", f"/tables/{second_try}")["code"] == "not_found"
    score()
    assert ranking(account) == [(1, account.id, 50, 1)]
