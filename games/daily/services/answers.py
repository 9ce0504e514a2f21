"""The experts' moves at a board. The first answer to any play is stored, and everyone after gets that one."""

import hmac
import time
from functools import cache

from games.bots import compiled_cache
from games.daily.models import Answer, Board
from games.rules.knowledge import knowledge_of_mover
from games.rules.play import hand_in_play
from games.rules.state import Hand, Move
from games.tables.services import turns
from games.tables.table import Table

MAX_SECONDS_TO_COMPILE = 300
"""Boards wait this long for the expert's code. If it is still missing, `club` answers for it."""


def answer(table: Table) -> Move | None:
    """Returns the move of the expert whose turn it is, or None while it is being compiled. Load has no part in it."""
    knowledge = knowledge_of_mover(table.state)
    legal = {move.value: move for move in knowledge.legal_moves}
    if len(legal) == 1:
        return knowledge.legal_moves[0]
    board, moves = Board.objects.get(attempts__table_id=table.id), _moves_so_far(hand_in_play(table.state))
    stored = Answer.objects.filter(board=board, moves=moves).values_list("move", flat=True)
    if found := stored.first():
        return legal[found]
    if _is_compiling():
        return None
    seed = int.from_bytes(hmac.digest(board.secret.encode(), moves.encode(), "sha256")[:4])
    chosen = turns.expert_move(knowledge=knowledge, seed=seed)
    Answer.objects.bulk_create([Answer(board=board, moves=moves, move=chosen.value)], ignore_conflicts=True)
    return legal[stored.first() or chosen.value]  # Another machine may have been first.


def _moves_so_far(hand: Hand) -> str:
    cards = (play.card for trick in (*hand.past_tricks, hand.trick) for play in trick)
    return "".join((*(call.bid for call in hand.bids), *cards))


def _is_compiling() -> bool:
    try:
        if not compiled_cache.can_compile() or compiled_cache.is_warm():
            return False
    except compiled_cache.NotCompiled:
        return False
    compiled_cache.warm_in_background()
    return time.monotonic() - _first_found_cold() < MAX_SECONDS_TO_COMPILE


@cache
def _first_found_cold() -> float:
    return time.monotonic()
