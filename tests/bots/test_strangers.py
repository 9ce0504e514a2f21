"""The arena's independent opponents."""

from functools import partial

import pytest

from games.bots.arena.hands import GAMES, mover_for
from games.bots.arena.matches import RANDOM, Match, move_of, play_duplicate
from games.bots.arena.strangers import STRANGERS


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("name", STRANGERS)
def test_a_stranger_plays_legally_repeats_itself_and_beats_random_play(name, game):
    def checked(knowledge, seed):
        move = STRANGERS[name](knowledge, seed)
        assert move in knowledge.legal_moves
        assert move == STRANGERS[name](knowledge, seed)
        return move

    movers = {name: mover_for(checked), RANDOM: mover_for(partial(move_of, RANDOM))}
    deals = [play_duplicate(Match(game, name, RANDOM, seed=1), number, movers.__getitem__) for number in range(15)]

    assert sum(deal.points_ahead for deal in deals) > 0
