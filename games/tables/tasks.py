from datetime import UTC, datetime

from games.rules.bidding import Bid
from games.rules.cards import Card
from games.tables.services import turns
from whist_service.kernel.jobs import Queue, job, periodic


@job("tables.take_due_turn", Queue.GAME)
def take_due_turn(table_id: str) -> None:
    turns.take_due_turn(table_id=table_id)


@job("tables.think", Queue.THINKING)
def think(table_id: str, turn: int, queued_at: float) -> None:
    turns.think(table_id=table_id, turn=turn, queued_at=datetime.fromtimestamp(queued_at, UTC))


@job("tables.play_thought", Queue.GAME)
def play_thought(table_id: str, turn: int, move: str) -> None:
    turns.play_thought(table_id=table_id, turn=turn, move=Bid(move) if move in tuple(Bid) else Card(move))


@periodic("tables.sweep", seconds=0.5, queue=Queue.GAME)
def sweep() -> None:
    turns.sweep()
