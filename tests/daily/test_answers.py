"""The same play gets the same answer."""

from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta

import pytest
from django.utils import timezone
from prometheus_client import REGISTRY

from games.bots import compiled_cache
from games.daily.models import Answer
from games.daily.services import answers, boards
from games.rules import play
from games.tables import clocks, store
from games.tables.models import TableRow
from games.tables.services import turns
from tests.support.api import eventually
from tests.support.daily import start
from tests.support.games import my_turn_or_the_end, play_my_turns


@pytest.fixture(scope="module")
def expert():
    compiled_cache.warm()


def at_an_experts_choice(player):
    """The player's table, once an expert has more than one card to choose from."""
    table = store.load(start(player))
    while not clocks.waits_for_expert(table) or len(play.legal_moves(table.state)) == 1:
        if clocks.waits_for_expert(table):
            turns.play_thought(table_id=table.id, turn=table.state.turn, move=answers.answer(table))
        else:
            player.move(player.view(table.id))
        table = store.load(table.id)
    return table


def test_no_other_bot_moves_for_an_expert_that_is_late(api):
    table = at_an_experts_choice(api.guest())
    TableRow.objects.filter(id=table.id).update(due_at=timezone.now() - timedelta(hours=1))
    assert turns.take_due_turn(table_id=table.id).state == table.state


@pytest.mark.slow
def test_a_stored_answer_outlasts_an_expert_that_would_now_choose_another(api, expert):
    first, second = at_an_experts_choice(api.guest()), at_an_experts_choice(api.guest())
    chosen = answers.answer(first)
    Answer.objects.all().delete()
    assert answers.answer(second) == chosen
    other = next(each for each in play.legal_moves(first.state) if each != chosen)
    assert Answer.objects.update(move=other) == 1
    assert answers.answer(first) == other


@pytest.mark.slow
@pytest.mark.parametrize("effort", ["full", "club"])
def test_a_new_answer_is_counted_in_the_metrics_once(api, expert, monkeypatch, effort):
    table = at_an_experts_choice(api.guest())
    monkeypatch.setattr(compiled_cache, "can_compile", lambda: effort == "full")
    before = REGISTRY.get_sample_value("whist_expert_moves_total", {"effort": effort})
    assert answers.answer(table) == answers.answer(table)
    assert REGISTRY.get_sample_value("whist_expert_moves_total", {"effort": effort}) == before + 1


@pytest.mark.slow
@pytest.mark.parametrize("variant", ["classic", "norwegian"])
def test_players_at_once_get_the_same_answers_and_the_experts_own_play_gets_its_result(expert, service, variant):
    players = [service.api().account() for _ in range(4)]
    day = players[0].get(f"/daily/{variant}")["day"]

    def begin(player):
        response = player.send("POST", f"/daily/{variant}/boards/1/start", {"day": day, "bot_delay_ms": 0})
        if response.status_code == 409 and player.get(f"/daily/{variant}")["day"] != day:
            pytest.skip("Midnight came.")
        return response.json()["id"]

    *three, copier = players
    with ThreadPoolExecutor(6) as pool:
        tables = list(pool.map(begin, three * 2))
        assert tables[:3] == tables[3:]
        copy = begin(copier)
        list(pool.map(play_my_turns, three, tables))
    hands = [player.get(f"/tables/{table_id}/hands/1") for player, table_id in zip(three, tables, strict=False)]
    assert hands[0] == hands[1] == hands[2]

    me = three[0]
    result = eventually(lambda: me.get(f"/daily/{variant}?day={day}")["boards"][0]["expert"], seconds=120)
    experts = me.get(f"/daily/results/{result['id']}/hand")
    for kind, made in ("bid", experts["bids"]), ("card", experts["plays"]):
        for each in (each for each in made if each["seat"] == "S"):
            my_turn_or_the_end(copier, copy)
            copier.post(f"/tables/{copy}/{'bid' if kind == 'bid' else 'play'}", {kind: each[kind]})
    assert my_turn_or_the_end(copier, copy)["results"][0]["points"] == result["points"]
    copied = copier.get(f"/tables/{copy}/hands/1")
    assert [each["card"] for each in copied["plays"]] == [each["card"] for each in experts["plays"]]
    eventually(lambda: copier.get(f"/daily/{variant}?day={day}")["standing"], seconds=60)
    eventually(lambda: me.get(f"/tables/{tables[0]}/hands/1/review")["status"] == "ready", seconds=120)


@pytest.mark.slow
def test_a_days_answers_are_forgotten_when_it_closes(api, expert):
    answers.answer(at_an_experts_choice(api.guest()))
    for day, kept in ("2026-03-31T23:59Z", 1), ("2026-04-01T00:00Z", 0):
        boards.close_days(now=datetime.fromisoformat(day))
        assert Answer.objects.count() == kept
