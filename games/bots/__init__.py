"""The bots. Each chooses a move from one seat's knowledge."""

from games.bots import beginner, club
from games.rules.knowledge import Knowledge
from games.rules.state import Move
from games.rules.terms import BotLevel


def choose_move(level: BotLevel, knowledge: Knowledge, seed: int, effort: float = 1.0) -> Move:
    """Chooses a move, always the same for the same arguments. `effort`, from 0 to 1, scales the expert's budget.

    The expert's first move loads its machine code, or compiles it: see `compiled_cache` to avoid that wait.
    """
    if level is BotLevel.BEGINNER:
        return beginner.choose(knowledge, seed)
    if level is BotLevel.CLUB:
        return club.choose(knowledge)
    from games.bots import expert

    return expert.choose(knowledge, seed, effort)
