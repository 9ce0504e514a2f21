from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone

from games.tables import outages, store
from tests.support.clock import run_out
from tests.support.games import Game

DOWN_AT = datetime(2027, 1, 5, 19, 30, tzinfo=UTC)
DAY = 24 * 3600


def after(seconds):
    return DOWN_AT + timedelta(seconds=seconds)


@pytest.fixture
def long_up(db):
    outages.record_heartbeat(after(-DAY))
    outages.Uptime.objects.update(last_seen=DOWN_AT)


def test_without_an_outage_no_clock_is_extended(long_up):
    outages.record_heartbeat(after(3))
    assert outages.extension(30, after(4)) is None


@pytest.mark.parametrize(
    ("turn_seconds", "down_for", "given_back"), [(30, 10, 30), (30, DAY, 30), (DAY, 10, 600), (DAY, 7200, 7200)]
)
def test_what_is_given_back(long_up, turn_seconds, down_for, given_back):
    assert outages.extension(turn_seconds, after(down_for)) == after(down_for + given_back), "while it is still down"
    outages.record_heartbeat(after(down_for))
    assert outages.extension(turn_seconds, after(down_for + 1)) == after(down_for + given_back)
    outages.Uptime.objects.update(last_seen=after(down_for + given_back))
    assert outages.extension(turn_seconds, after(down_for + given_back)) is None, "it is given back once"


def test_a_restart_soon_after_a_long_outage_takes_nothing_away(long_up):
    outages.record_heartbeat(after(7200))
    outages.record_heartbeat(after(7201), was_down=True)
    assert outages.extension(DAY, after(7202)) == after(14400)


def test_the_player_is_shown_the_new_deadline(api):
    game = Game(api, turn_seconds=30)
    turn = game.view()["turn"]
    outages.record_heartbeat(back := timezone.now())
    run_out(game.id)
    assert store.load(game.id).state.turn == turn["number"]
    assert datetime.fromisoformat(game.view()["turn"]["deadline"]) - back > timedelta(seconds=29)


def test_a_clock_is_not_judged_while_a_move_sent_in_time_may_still_be_waiting(api):
    game, now = Game(api, turn_seconds=30), timezone.now()
    outages.record_heartbeat(now - timedelta(days=1))
    outages.Uptime.objects.update(last_seen=now + timedelta(minutes=1))
    outages.record_process("busy", now - timedelta(seconds=1), now)
    assert run_out(game.id).state.turn == 1
    outages.record_process("busy", now + timedelta(minutes=1), now)
    assert run_out(game.id).state.turn == 2


def test_one_web_process_that_dies_gives_clocks_back_though_another_lives(long_up):
    outages.record_process("dead", DOWN_AT, DOWN_AT)
    for second in range(1, 15):
        outages.record_heartbeat(after(second))
        outages.record_process("alive", after(second), after(second))
    assert outages.extension(30, after(14)) == after(13 + 30)
    assert [each.pk for each in outages.WebProcess.objects.all()] == ["alive"]


def test_one_that_stops_in_good_order_gives_nothing_back(long_up):
    outages.record_process("stopped", DOWN_AT, DOWN_AT)
    outages.forget_process("stopped")
    for second in range(1, 15):
        outages.record_heartbeat(after(second))
    assert outages.extension(30, after(14)) is None
