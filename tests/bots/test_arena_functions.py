"""An author's function in the arena."""

import json
import random
import re
import sys
from types import SimpleNamespace

import pytest
from django.core.management import CommandError, call_command

from games.bots.arena.hands import GAMES, deal, play_hand
from games.bots.arena.matches import Match, Outcome, play_duplicate
from games.rules.seats import Team
from games.tables.services import seating
from tests.support.games import Game
from tests.support.service import ROOT
from whist_client.views import Memory
from whist_service.management import bot_functions

FIRST_LEGAL = "(view['hand']['legal_cards'] or ['pass'])[0]"
RECORDER = f"views = []\ndef choose(view):\n    views.append(view)\n    return {FIRST_LEGAL}"


@pytest.fixture(autouse=True)
def bot_file(tmp_path, monkeypatch):
    """Writes a bot in the working directory, and afterwards undoes what playing it changed in this process."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    random_state = random.getstate()

    def write(code, name="mine.py"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(code)
        return f"{name}:choose"

    yield write
    random.setstate(random_state)
    bot_functions.load.cache_clear()


def duplicate(player, opponent="club", game="classic", number=0):
    return play_duplicate(Match(game, player, opponent, seed=1), number, bot_functions.mover_of)


def without_identity(view):
    """All but what names the table and its players."""
    seats = [seat | dict.fromkeys(["user_id", "name", "is_bot", "is_maker"]) for seat in view["seats"]]
    return view | dict.fromkeys(["id", "invite_code", "created_at"]) | {"seats": seats}


@pytest.mark.parametrize("variant", ["classic", "norwegian"])
def test_a_function_gets_what_the_runner_makes_of_the_rest_views_and_nothing_hidden(
    variant, api, bot_file, monkeypatch
):
    name = bot_file(RECORDER)
    *states, _ = play_hand(GAMES[variant], "same", dict.fromkeys(Team, bot_functions.mover_of(name)))
    views = bot_functions.load(name).__globals__["views"]

    secret = deal(GAMES[variant], "same")[1].secret
    monkeypatch.setattr(seating, "secrets", SimpleNamespace(token_bytes=lambda _: secret))
    game = Game(api, variant, rules={"hands": 1, "partners": "seats"}, visibility="private", bot_delay_ms=0)
    memories = {seat: Memory() for seat in game.players}
    for state, view in zip(states, views, strict=True):
        seat, hand = view["my_seat"], state.hand
        over_rest = game.view(seat)
        assert without_identity(view) == without_identity(memories[seat].fill(over_rest))
        played = {play.card for trick in (*hand.past_tricks, hand.trick) for play in trick}
        seen = {*hand.held[hand.to_move], *played, hand.turned_card} - {None}
        assert set(re.findall(r'"([SHDC][2-9TJQKA])"', json.dumps(view))) == seen
        game.players[seat].move(over_rest)
    assert len(views[-1]["hand"]["past_tricks"]) == 12
    assert views[-1]["fairness"]["secret"] is None


def test_a_module_and_two_files_of_one_name_are_told_apart(bot_file):
    bot_file("def choose(view): return view['hand']['legal_cards'][0]", "highest_card.py")
    old = bot_file("from beside_it import choose", "old/bot.py")
    bot_file("def choose(view): return view['hand']['legal_cards'][0]", "old/beside_it.py")
    new = bot_file("def choose(view): return view['hand']['legal_cards'][-1].lower()", "new/bot.py")
    assert duplicate("highest_card:choose", old).tricks_above_even == 0
    assert any(duplicate(new, old, number=number).tricks_above_even for number in range(3))


def test_the_seed_fixes_a_function_that_uses_random(bot_file):
    name = bot_file("import random\ndef choose(view): return random.choice(view['hand']['legal_cards'])")
    assert [duplicate(name, "random", number=number).tricks_above_even for number in range(3)] == [0, 0, 0]


@pytest.mark.parametrize(
    ("name", "code", "message"),
    [
        ("gone.py:choose", "", r"there is no Python file /.*/gone\.py"),
        ("gone:choose", "", "could not import gone.\nModuleNotFoundError: No module named 'gone'"),
        ("mine.py", "", "Name two or more of: .* or path/to/file.py:function"),
        ("mine.py:", "", "write module:function"),
        ("mine.py:choose", "choose = 1", "mine.py has no function choose"),
        ("mine.py:choose", "import gone", r'last\):\n  File ".*mine.py", line 1(.|\n)*No module named'),
        ("mine.py:choose", "def choose(", "SyntaxError"),
        ("mine.py:choose", "raise SystemExit", "could not import mine.py"),
    ],
)
def test_the_command_says_why_a_function_cannot_be_loaded(name, code, message, bot_file):
    bot_file(code)
    with pytest.raises(CommandError, match=message):
        call_command("arena", "club", name)


@pytest.mark.parametrize(
    ("game", "answer", "message"),
    [
        ("classic", "1 / 0", r'on turn \d of a classic hand(.|\n)*last\):\n  File ".*mine.py"(.|\n)*ZeroDivisionError'),
        ("classic", "None", r"returned None on turn \d .* The legal moves are [SHDC]\w"),
        ("classic", "'pass'", "returned 'pass'"),
        ("classic", "view['hand']['my_cards'][0]", r"returned '\w\w' .* to play, after \w\w"),
        ("norwegian", "'SA'", "returned 'SA' .* to bid. The legal moves are pass, grand."),
    ],
)
def test_an_exception_or_an_illegal_move_is_explained(game, answer, message, bot_file):
    with pytest.raises(CommandError, match=message):
        duplicate(bot_file(f"def choose(view): return {answer}"), game=game)


@pytest.mark.slow
def test_the_command_plays_a_function_in_its_processes(bot_file, capfd):
    example = f"{ROOT}/examples/bot.py:choose"
    name = bot_file(f"print('loaded')\ndef choose(view): return print('thinking') or {FIRST_LEGAL}")
    call_command("arena", example, name, "--games", "norwegian", "--deals=6", "--processes=1", "--json")
    duplicates = [duplicate(example, name, "norwegian", number) for number in range(6)]
    expected = Outcome.of(Match("norwegian", example, name, 1), duplicates).points_ahead
    assert json.loads(capfd.readouterr().out)["points_ahead"] == {"mean": expected.mean, "interval": expected.interval}


@pytest.mark.slow
@pytest.mark.parametrize(("answer", "message"), [("1 / 0", "ZeroDivisionError"), ("os._exit(1)", "A process died")])
def test_the_command_reports_a_failure_in_one_of_its_processes(answer, message, bot_file):
    with pytest.raises(CommandError, match=message):
        call_command("arena", bot_file(f"import os\ndef choose(view): return {answer}"), "club", "--processes=1")
