import io
import json
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.management import CommandError, call_command
from django.db import IntegrityError, connection, transaction
from django.db.backends.signals import connection_created
from django.test.utils import CaptureQueriesContext

from games.rules import play
from games.tables import formats, store
from games.tables.changes import change
from games.tables.models import EventRow, TableRow
from tests.support.api import first_action
from tests.support.games import Game
from tests.support.tournaments import play_out
from whist_service.kernel.database import run_prepared
from whist_service.kernel.models import OutboxMessage


def queries_of(call):
    with CaptureQueriesContext(connection) as captured:
        call()
    return len(captured)


def verify():
    faults = io.StringIO()
    try:
        call_command("verify_tables", stdout=io.StringIO(), stderr=faults)
    except CommandError as error:
        return f"{faults.getvalue()}{error}"
    return None


def test_a_move_costs_the_same_few_queries_however_long_the_game(api):
    game, costs = Game(api, rules={"hands": 3}), set()
    for _ in range(3 * 52 - 1):
        mover = game.mover
        view = mover.view(game.id)
        costs.add(queries_of(lambda mover=mover, view=view: mover.move(view)))
    # The token, the table, and the write, which on SQLite is up to three statements.
    assert len(costs) == 1
    assert costs.pop() <= (3 if connection.vendor == "postgresql" else 5)


def test_my_tables_cost_the_same_however_many(api):
    me, costs = api.guest(), set()
    for _ in range(4):
        me.post("/tables", {"variant": "classic"}, 201)
        costs.add(queries_of(lambda: me.get("/tables")))
        costs.add(queries_of(lambda: me.graphql("{ myTables { items { seats { name } } } }")))
    assert costs == {2}


@pytest.mark.parametrize("names_its_turn", [True, False])
def test_of_racing_moves_exactly_one_wins(service, names_its_turn):
    game = Game(service.api(), "classic")
    with ThreadPoolExecutor(4) as pool:
        # Only the leads: there, every card is legal, and the next turn is another seat's.
        for _ in range(8):
            mover = game.mover
            view = mover.view(game.id)
            action = first_action(view) if names_its_turn else {"type": "play"}
            together = threading.Barrier(4)

            def send(card, mover=mover, action=action, together=together):
                together.wait()
                return mover.send("POST", game.path + "/actions", action | {"card": card}).status_code

            assert sorted(pool.map(send, view["hand"]["legal_cards"][:4])) == [200, 409, 409, 409]
            assert game.play(3)["turn"]["number"] == view["turn"]["number"] + 4
    service.run("verify_tables", game.id)


def test_the_loser_of_a_race_decides_again_on_the_new_state(api):
    game, turns_seen = Game(api), []

    def decide(table):
        turns_seen.append(table.state.turn)
        if len(turns_seen) == 1:
            game.play(1)
        return table.with_events(play.abandon(table.state))

    assert change(game.id, decide).state.status == "abandoned"
    assert turns_seen == [1, 2]
    assert verify() is None


def test_the_database_refuses_to_rewrite_or_double_an_event(api):
    first = EventRow.objects.get(table_id=Game(api).id, seq=1)
    with pytest.raises(IntegrityError, match="never rewritten"), transaction.atomic():
        EventRow.objects.update(data="{}")
    with pytest.raises(IntegrityError), transaction.atomic():
        first.save(force_insert=True)


def test_the_end_of_a_game_is_stored_with_its_outbox_message_or_not_at_all(api, monkeypatch):
    game = Game(api)
    game.play(51)
    endings = OutboxMessage.objects.filter(payload__contains='"origin"')
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(store, "_index_participants", lambda *_: 1 / 0)
        change(game.id, lambda table: table.with_events(play.abandon(table.state)))
    assert (game.view()["status"], endings.count(), verify()) == ("playing", 0, None)
    game.play()
    assert {json.loads(message.payload)["table_id"] for message in endings} == {game.id}


@pytest.mark.parametrize(
    ("damage", "said"),
    [
        (lambda row: row.events.filter(seq=9).delete(), "its log has"),
        (lambda row: TableRow.objects.update(state=row.state.replace('"turn":11', '"turn":12')), "replay in: turn"),
        (lambda row: TableRow.objects.update(state="{"), "does not replay"),
        (lambda row: TableRow.objects.update(status="finished"), "listed as finished"),
        (lambda row: TableRow.objects.update(shoe='{"secret": ""}'), "commitment"),
        (lambda row: row.events.create(seq=999, format=1, at=row.created_at, data="{}"), "runs on past"),
    ],
)
def test_verify_tables_names_the_damage(api, damage, said):
    game = Game(api)
    game.play(10)
    assert verify() is None
    damage(TableRow.objects.get())
    assert said in verify()
    assert game.id in verify()


def test_an_older_format_is_upgraded_on_reading(monkeypatch):
    monkeypatch.setitem(formats.EVENT_UPGRADES, 1, lambda old: {"type": old["type"], "seat": old["chair"]})
    assert formats.read_event('{"type": "seat_left", "chair": "W"}', 1).seat == "W"
    with pytest.raises(ValueError, match="later version"):
        formats.read_event("{}", formats.CURRENT + 1)


def test_a_failure_after_the_commit_does_not_fail_the_move(api, monkeypatch, django_capture_on_commit_callbacks):
    game = Game(api)
    monkeypatch.setattr("whist_service.kernel.pubsub.publish", None)
    with django_capture_on_commit_callbacks(execute=True):
        assert game.play(1)["turn"]["number"] == 2


def test_a_move_writes_as_much_late_in_a_game_as_early(transactional_db, api):
    def written_by_a_move():
        view, sent = (mover := game.mover).view(game.id), []
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(store, "run_prepared", lambda sql, values: sent.extend(values) or run_prepared(sql, values))
            mover.move(view)
        return sum(len(value) for value in sent if isinstance(value, str))

    game = Game(api, rules={"hands": 100})
    early = written_by_a_move()
    play_out(game.id, hands=99)
    assert written_by_a_move() < 1.1 * early
    assert len(store.load(game.id).state.results) == 99
    call_command("verify_tables", stdout=io.StringIO())


def test_a_row_of_format_1_keeps_its_results_at_the_next_move(api):
    game = Game(api, rules={"hands": 3})
    state = play_out(game.id, hands=2).state
    TableRow.objects.filter(id=game.id).update(format=1, state=formats.write(state), results=None)
    game.play(2)
    assert (len(state.results), store.load(game.id).state.results) == (2, state.results)


@pytest.mark.django_db(transaction=True)
def test_verifying_opens_no_cursor_on_the_server_where_connecting_finds_a_pooler(postgresql, monkeypatch):
    if not postgresql:
        pytest.skip("It needs PostgreSQL.")
    names = []

    def find_pooler(connection, **_):
        monkeypatch.setitem(connection.settings_dict, "DISABLE_SERVER_SIDE_CURSORS", True)

    def note_name(execute, sql, params, many, context):
        names.append(getattr(context["cursor"].cursor, "name", None))
        return execute(sql, params, many, context)

    connection.close()
    connection_created.connect(find_pooler)
    try:
        with connection.execute_wrapper(note_name):
            assert verify() is None
    finally:
        connection_created.disconnect(find_pooler)
    assert names == [None]
