"""Falls back to a simpler bot when one fails, so that a live game always goes on."""

import logging

from games.bots import choose_move, compiled_cache
from games.rules.knowledge import Knowledge
from games.rules.state import Move
from games.rules.terms import BotLevel

log = logging.getLogger(__name__)

_SIMPLER = {BotLevel.EXPERT: BotLevel.CLUB, BotLevel.CLUB: BotLevel.BEGINNER}


def dependable_move(level: BotLevel, knowledge: Knowledge, seed: int, effort: float = 1.0) -> Move:
    """Chooses a move that is always legal, and never waits for the expert to compile."""
    if level is BotLevel.EXPERT and not compiled_cache.can_compile():
        level = BotLevel.CLUB
    try:
        if level is BotLevel.EXPERT and not compiled_cache.is_warm():
            compiled_cache.warm_in_background()
        elif (move := choose_move(level, knowledge, seed, effort)) in knowledge.legal_moves:
            return move
        else:
            log.error("The %s bot chose an illegal move.", level)
    except Exception:
        log.exception("The %s bot failed.", level)
    return dependable_move(_SIMPLER[level], knowledge, seed) if level in _SIMPLER else knowledge.legal_moves[0]
