"""A move on the table that this process last wrote, without reading it back."""

from collections import OrderedDict
from itertools import pairwise

import pytest
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext
from msgspec.structs import replace

from games.rules import play
from games.rules.seats import Seat
from games.tables import changes, store
from games.tables.models import EventRow, TableRow
from games.tables.services import playing
from games.tables.verification import fault_of
from tests.support.games import Game
from whist_service.kernel.errors import Refusal

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def game(api):
    return Game(api)


@pytest.fixture
def elsewhere(monkeypatch):
    """Run something as another process would, which leaves this one's cache as it was."""

    def run(function):
        with monkeypatch.context() as patch:
            patch.setattr(changes, "_last_written", OrderedDict())
            return function()

    return run


def move(table, **instead):
    hand = table.state.hand
    mine = {"user_id": table.occupant(hand.to_move).user_id, "move": hand.legal_moves()[0]}
    return playing.act(table_id=table.id, **mine | {"turn": table.state.turn} | instead)


def test_a_whole_hand_reads_nothing_and_stores_what_it_answers(game):
    table = store.load(game.id)
    for _ in range(51):
        with CaptureQueriesContext(connection) as queries:
            table = move(table)
        assert len(queries) == (1 if connection.vendor == "postgresql" else 5)  # With BEGIN and COMMIT.
        assert table == store.load(game.id)


def test_a_change_elsewhere_within_the_turn_is_kept(game, elsewhere):
    table = store.load(game.id)
    elsewhere(lambda: playing.concede(table_id=game.id, user_id=game.players["N"].id))
    assert move(table).state.chair(Seat.N).offers_concession
    assert fault_of(TableRow.objects.get()) is None


def test_the_cache_neither_lets_in_nor_keeps_out(game, elsewhere, api):
    table, substitute = store.load(game.id), api.guest().id
    seat = table.state.hand.to_move

    def hand_over(table):
        return table.with_occupant(seat, replace(table.occupant(seat), user_id=substitute))

    elsewhere(lambda: changes.change(game.id, hand_over))
    table = move(table, user_id=substitute)
    elsewhere(lambda: changes.change(game.id, lambda table: table.with_events(play.abandon(table.state))))
    with pytest.raises(Refusal, match="abandoned"):
        move(table)


def test_an_illegal_card_is_refused_as_ever(game):
    table = store.load(game.id)
    hand = table.state.hand
    with pytest.raises(Refusal, match="don't hold"):
        move(table, move=hand.held[hand.to_move.left][0])


def test_a_move_that_was_rolled_back_is_not_built_on(game):
    table = store.load(game.id)
    with transaction.atomic():
        undone = move(table)
        transaction.set_rollback(True)
    with pytest.raises(Refusal, match="not open"):
        move(undone)


def test_a_move_that_a_failover_lost_is_not_built_on(game, elsewhere):
    table, row = store.load(game.id), TableRow.objects.get()
    one, other = next(pair for pair in pairwise(table.state.hand.legal_moves()) if pair[0].suit == pair[1].suit)
    lost = move(table, move=one)
    EventRow.objects.filter(seq__gt=table.state.seq).delete()
    row.save()
    stored = elsewhere(lambda: move(table, move=other))
    assert (stored.version, stored.state.turn) == (lost.version, lost.state.turn)
    assert move(stored).state.hand.trick[0].card is other
    assert fault_of(TableRow.objects.get()) is None
