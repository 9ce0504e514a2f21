import json

import pytest
from django.core.management import CommandError, call_command

from games.bots.arena.hands import GAMES
from games.bots.arena.matches import Margin, Match, Outcome, play_duplicate
from games.bots.arena.strangers import HELD_OUT


def outcome(game, player, opponent, deals):
    match = Match(game, player, opponent, seed=7)
    return Outcome.of(match, [play_duplicate(match, number) for number in range(deals)])


def test_the_interval_of_a_worked_example():
    assert str(Margin.of([0, 2] * 50)) == "+1.00 ± 0.20"


@pytest.mark.parametrize("game", GAMES)
def test_swapping_sides_cancels_the_cards(game):
    assert outcome(game, "club", "club", 5).points_ahead == Margin(0, 0)


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize(
    ("player", "opponent", "deals"),
    [("beginner", "random", 20), ("club", "beginner", 80), pytest.param("expert", "club", 100, marks=pytest.mark.slow)],
)
def test_each_level_beats_the_one_below(game, player, opponent, deals):
    margin = outcome(game, player, opponent, deals).points_ahead
    assert margin.mean > margin.interval


def test_the_command_gives_the_same_margin_on_any_number_of_processes(capsys):
    call_command("arena", "club", "random", "--games", "classic", "--deals=12", "--seed=7", "--processes=2", "--json")
    expected = outcome("classic", "club", "random", 12).tricks_above_even
    printed = json.loads(capsys.readouterr().out)["tricks_above_even"]
    assert printed == {"mean": expected.mean, "interval": expected.interval}


@pytest.mark.parametrize(
    "arguments", [["club"], ["club", "wizard"], ["--partner=wizard"], ["--deals=1"], ["--processes=0"]]
)
def test_the_command_refuses_what_is_no_match(arguments):
    with pytest.raises(CommandError):
        call_command("arena", *arguments)


def test_held_out_is_each_of_those_strangers_in_turn():
    def result(opponent, number):
        played = play_duplicate(Match("norwegian", "club", opponent, seed=7), number)
        return played.tricks_above_even, played.points_ahead

    assert [result("held-out", number) for number in range(6)] == [
        result(name, number) for number, name in enumerate([*HELD_OUT] * 2)
    ]


def test_a_partner_takes_one_seat_of_the_team(capsys):
    assert len(play_duplicate(Match("classic", "club", "club", 7, partner="random"), 0).thinking) == 2 * 13
    call_command("arena", "club", "club", "--partner=random", "--games", "classic", "--deals=20", "--processes=1")
    assert "club and random v club" in (row := capsys.readouterr().out.splitlines()[1])
    assert float(row.split()[7]) < -0.5
