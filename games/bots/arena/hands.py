"""Play one seeded deal through the real rules, with each side's moves chosen by a function."""

import hashlib
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from games.rules import play, seating, setup
from games.rules.apply import apply, apply_all, replay
from games.rules.cards import Trump
from games.rules.deals import Shoe
from games.rules.knowledge import Knowledge, knowledge_of_mover
from games.rules.options import Partners, Rules, TrumpRule
from games.rules.seats import SEATS, Team
from games.rules.state import Move, State
from games.rules.terms import BotLevel, By
from games.rules.variants import VARIANTS, VariantName

Player = Callable[[Knowledge, int], Move]
Mover = Callable[[State, int], Move]
"""Moves for a player. It gets the whole state, and must pass on only what the seat to move may know."""


class Game(NamedTuple):
    variant: VariantName
    rules: Rules


def _games() -> Iterator[tuple[str, Game]]:
    one_hand = Rules(partners=Partners.SEATS, hands=1)
    no_trumps = Rules(partners=Partners.SEATS, hands=1, trump=TrumpRule.ROTATION, trump_order=(Trump.NT,))
    for name, variant in VARIANTS.items():
        yield name, Game(VariantName(name), one_hand)
        if variant.has_trumps:
            yield f"{name}-nt", Game(VariantName(name), no_trumps)


GAMES = dict(_games())


def deal(game: Game, label: str) -> tuple[State, Shoe]:
    """Returns a table at its first turn. The same label gives the same cards."""
    shoe = Shoe(hashlib.sha256(label.encode()).digest())
    state = replay([setup.create(game.variant, game.rules, shoe)])
    for seat in SEATS:
        state = apply(state, seating.sit(state, seat, level=BotLevel.CLUB))
    return apply_all(state, play.start(state, shoe)), shoe


def states(game: Game, label: str, players: Mapping[Team, Player]) -> Iterator[State]:
    """Plays a hand. Yields the state before each move, and once more when the hand is scored."""
    return play_hand(game, label, {team: mover_for(player) for team, player in players.items()})


def mover_for(player: Player) -> Mover:
    return lambda state, seed: player(knowledge_of_mover(state), seed)


def play_hand(game: Game, label: str, movers: Mapping[Team, Mover]) -> Iterator[State]:
    """Like `states`, for players who need something other than `Knowledge`."""
    state, shoe = deal(game, label)
    while state.hand:
        yield state
        seat = state.hand.to_move
        seed = int.from_bytes(hashlib.sha256(f"{label}:{state.turn}".encode()).digest()[:8])
        choice = movers[seat.team](state, seed)
        state = apply_all(state, play.move(state, shoe, seat, choice, By.BOT))
    yield state
