"""Daily boards, for tests inside the process, where no worker runs."""

from random import Random

from games.daily.models import Attempt, Day
from games.daily.services import standings
from games.rules import play
from games.tables.changes import change
from whist_service.kernel import outbox


def start(player, number=1, variant="classic", **more):
    return player.post(f"/daily/{variant}/boards/{number}/start", more)["id"]


def play_at_random(table_id, seed=0):
    """Take every seat's turns in one write, so that results differ and no expert has to think."""

    def decide(table):
        random = Random(seed)
        while hand := table.state.hand:
            move = random.choice(play.legal_moves(table.state))
            table = table.with_events(play.move(table.state, table.shoe, hand.to_move, move))
        return table

    return change(table_id, decide).id


def finish(player, number=1, variant="classic", seed=0):
    return play_at_random(start(player, number, variant), seed)


def experts_table(number=1, variant="classic"):
    attempts = Attempt.objects.filter(is_expert=True, board__number=number, board__day__variant=variant)
    return attempts.latest("board__day__date").table_id


def score():
    """Do what the worker would, with no rest between two scorings."""
    outbox.drain()
    Day.objects.update(rests_until="2000-01-01T00:00Z")
    standings.score_changed_days()


def ranking(reader, query="", variant="classic"):
    rows = reader.get(f"/daily/{variant}/standings?{query}")["items"]
    return [(row["rank"], row["user_id"], row["score"], row["boards"]) for row in rows]
