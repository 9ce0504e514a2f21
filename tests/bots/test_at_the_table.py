"""The expert as a neighbour: its lane, its timing, and who moves when it can't."""

import subprocess
import sys
from datetime import timedelta

import pytest
from django.utils import timezone
from msgspec.structs import replace
from prometheus_client import REGISTRY

from games.bots import choose_move, club, compiled_cache
from games.bots.fallback import dependable_move
from games.rules.knowledge import knowledge_of_mover
from games.rules.terms import BotLevel
from games.tables import store
from games.tables.services import directing, turns
from tests.support.api import eventually
from tests.support.bots import hand_states
from tests.support.clock import run_out
from tests.support.games import against_bots, play_my_turns
from tests.support.service import ROOT, Service
from whist_service.kernel import jobs


@pytest.fixture(scope="module", autouse=True)
def compiled():
    compiled_cache.warm()


@pytest.fixture
def queued(monkeypatch):
    """What would go to the broker. No worker runs inside the tests' process."""
    sent = []
    monkeypatch.setattr(jobs, "enqueue", lambda name, *args, at=None: sent.append((name, args, at)))
    return sent


def expert_to_lead(api, **options):
    return against_bots(api.guest(), level="expert", rules={"hands": 1, "partners": "seats"}, **options)


def test_only_the_expert_uses_the_thinking_queue(api, queued, django_capture_on_commit_callbacks):
    for level in BotLevel:
        with django_capture_on_commit_callbacks(execute=True):
            against_bots(api.guest(), "norwegian", level)
    assert [jobs.queue_of(name) for name, _, _ in queued if name.startswith("tables.")] == ["game", "game", "thinking"]


def test_a_thought_is_the_expert_s_and_is_played_once_when_it_is_due(api, queued):
    table = store.load(table_id := expert_to_lead(api, bot_delay_ms=5000))
    turns.think(table_id=table_id, turn=1, queued_at=timezone.now() + timedelta(hours=1))
    _, (_, turn, move), at = queued[-1]
    assert (at, store.load(table_id)) == (table.due_at, table)
    assert move is choose_move(BotLevel.EXPERT, knowledge_of_mover(table.state), turns._seed(table))
    for _ in range(2):
        assert [play.card for play in turns.play_thought(table_id=table_id, turn=turn, move=move).state.hand.trick] == [
            move
        ]


def test_a_thought_is_held_back_even_with_no_delay(api, queued):
    table_id, began = expert_to_lead(api), timezone.now()
    turns.think(table_id=table_id, turn=1, queued_at=began)
    assert queued[-1][2] >= began + turns.THINKING_TIME


def test_a_pause_stops_a_thought(api):
    table = directing.set_paused(table_id=expert_to_lead(api), paused=True)
    assert turns.play_thought(table_id=table.id, turn=1, move=table.state.hand.legal_moves()[0]).state.turn == 1


def test_club_moves_for_a_thought_that_never_comes(api, queued):
    table = store.load(expert_to_lead(api))
    assert run_out(table.id).state.hand.trick[0].card is club.choose(knowledge_of_mover(table.state))
    turns.think(table_id=table.id, turn=1, queued_at=timezone.now())
    assert not queued


def test_effort_shrinks_as_the_queue_grows():
    assert [turns.effort_after(timedelta(seconds=wait)) for wait in (-1, 0.05, 0.2, 1)] == [1, 1, 0.5, 0.1]


def test_a_simpler_bot_moves_when_one_fails(caplog):
    # The expert needs a variant's scoring, and the club bot does not.
    knowledge = replace(knowledge_of_mover(hand_states("classic", "fails")[0]), variant="unheard of")
    assert dependable_move(BotLevel.EXPERT, knowledge, 1) is club.choose(knowledge)
    assert "The expert bot failed" in caplog.text


def test_a_legal_move_is_made_when_every_bot_errs():
    knowledge = knowledge_of_mover(hand_states("classic", "errs")[0])
    chosen = {choose_move(level, knowledge, 1) for level in BotLevel}
    only = next(card for card in knowledge.my_cards if card not in chosen)
    assert dependable_move(BotLevel.CLUB, replace(knowledge, legal_moves=(only,)), 1) is only


def test_a_cache_that_can_t_be_written_moves_to_the_data_directory(monkeypatch, tmp_path):
    (tmp_path / "file").touch()
    monkeypatch.setenv(compiled_cache.ROOT_VARIABLE, str(tmp_path / "file"))
    monkeypatch.setenv("WHIST_DATA_DIR", str(tmp_path))
    assert compiled_cache.directory().parent == tmp_path


def test_the_service_starts_without_the_compiler():
    code = "import sys, django; django.setup(); import whist_service.asgi; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).split()
    assert "games.reviews.services" in loaded
    assert not {"numba", "numpy", "llvmlite"} & set(loaded)


@pytest.mark.slow
@pytest.mark.parametrize("variant", ["classic", "norwegian"])
def test_a_whole_hand_against_experts(service, variant):
    me = service.api().guest()
    assert play_my_turns(me, against_bots(me, variant, "expert"))["end_reason"] == "played_out"
    assert "The expert bot" not in service.log()


@pytest.mark.slow
def test_a_game_goes_on_while_the_expert_is_compiled(postgresql, tmp_path):
    with Service(postgresql, env={compiled_cache.ROOT_VARIABLE: str(tmp_path)}) as cold:
        me = cold.api().guest()
        table_id = against_bots(me, "norwegian", "expert")
        eventually(lambda: me.view(table_id)["turn"]["seat"] == "N")
        assert not list(tmp_path.glob("*/complete"))
        eventually(lambda: list(tmp_path.glob("*/complete")), seconds=200)
        assert play_my_turns(me, table_id)["end_reason"] == "played_out"


def test_metrics_tell_how_hard_the_experts_could_think(api, queued):
    def counted():
        efforts = ("full", "reduced", "club")
        return [REGISTRY.get_sample_value("whist_expert_moves_total", {"effort": each}) or 0 for each in efforts]

    table_id, before = expert_to_lead(api), counted()
    for waited in (-3600, 1, 1):
        turns.think(table_id=table_id, turn=1, queued_at=timezone.now() - timedelta(seconds=waited))
    run_out(table_id)
    assert [now - then for now, then in zip(counted(), before, strict=True)] == [1, 2, 1]
