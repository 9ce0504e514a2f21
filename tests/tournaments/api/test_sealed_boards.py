"""Every GET route is tried, so one that is added later is held to the same rule."""

import re

import pytest

from accounts.models import User
from games.rules.cards import Trump
from games.tables import store
from games.tables.models import TableRow
from games.tournaments.files import read_pbn, write_pbn
from games.tournaments.selectors import boards
from games.tournaments.services import adjustments, rounds, setup
from tests.support.api import first_action
from tests.support.rules import random_deal
from tests.support.tournaments import Evening, example_user, refused, signed_in
from whist_service.kernel.api.operations import PATH_PARAMETER, all_operations

CARD = re.compile(r'"[SHDC][2-9TJQKA]"')


def routes_with_cards(caller, evening, table_id):
    found = set()
    for operation in all_operations():
        if operation.method == "GET" and operation.path:
            own_id = evening.id if operation.path.startswith("/tournaments") else table_id
            values = {"id": own_id, "table_id": table_id, "tournament_id": evening.id, "user_id": caller.id}
            path = PATH_PARAMETER.sub(lambda name, values=values: values.get(name[1], "1"), operation.path)
            response = caller.send("GET", path)
            assert response.status_code < 500, path
            if CARD.search(response.text):
                found.add(operation.path)
    return found


def exported(evening):
    return [played.board for played in boards.played_boards(evening.progress)]


@pytest.mark.slow
@pytest.mark.parametrize(("format", "variant"), [("mitchell", "classic"), ("howell", "norwegian")])
def test_online_a_board_is_hidden_until_the_last_table_has_played_it(api, format, variant):
    evening = Evening(format, 4, venue="online", variant=variant)
    User.objects.filter(pk=evening.organiser.pk).update(is_superuser=True, is_staff=True)
    fast, slow = evening.start(1).matches
    outsider, organiser = api.guest(), signed_in(api, evening.organiser)
    rival = signed_in(api, evening.users(slow.ns.entry_numbers[0])[0])
    seated = {seat.seat: evening.users(seat.entry_number)[seat.seat in "SW"] for seat in fast.seats}

    def check_hidden():
        for caller in (outsider, organiser):
            assert routes_with_cards(caller, evening, fast.table_id) == set()
        assert not [path for path in routes_with_cards(rival, evening, fast.table_id) if "{" in path]
        # Bids, tricks and the score tell of the cards too.
        for part in ("", "/events", "/hands/1", "/hands/1/review"):
            assert rival.refused("GET", f"/tables/{fast.table_id}{part}")["code"] == "not_found"
        assert fast.table_id not in outsider.send("GET", "/lobby/tables?status=playing").raise_for_status().text
        assert exported(evening) == []

    for _ in range(10):
        mover = signed_in(api, seated[store.load(fast.table_id).state.hand.to_move])
        mover.post(f"/tables/{fast.table_id}/actions", first_action(mover.view(fast.table_id)))
    check_hidden()
    evening.play_table(fast.table_id)
    check_hidden()
    assert outsider.get(f"{evening.path}/rounds/1")["matches"][0]["result"] is None
    assert {row["played"] for row in outsider.get(f"{evening.path}/standings")["rows"]} == {0}
    hand = mover.get(f"/tables/{fast.table_id}/hands/1")

    evening.play_table(slow.table_id)
    evening.start(2)
    assert rival.send("GET", f"/tables/{fast.table_id}/hands/1/review").is_success
    assert TableRow.objects.get(id=fast.table_id).visibility == "public"
    assert outsider.get(f"/tables/{slow.table_id}/hands/1")["cards"] == hand["cards"]
    assert "/tables/{table_id}/events" in routes_with_cards(outsider, evening, fast.table_id)
    assert [board["cards"] for board in outsider.get(f"{evening.path}/boards")["items"]] == [hand["cards"]]
    assert [board.board for board in exported(evening)] == [1, 1]


def test_one_who_is_replaced_sees_no_more_of_the_board(api):
    evening = Evening("howell", 4, venue="online")
    evening.start(1)
    table_id = evening.match_of(1, 1).table_id
    leaver = signed_in(api, evening.users(1)[0])
    assert routes_with_cards(leaver, evening, table_id)
    evening.do(adjustments.substitute, entry_number=1, username=example_user().username)
    evening.play_table(table_id)
    assert routes_with_cards(leaver, evening, table_id) == set()


def test_imported_boards_are_played_in_order_and_the_service_deals_the_rest(db):
    evening, deal = Evening("howell", 2, venue="online", hands_per_round=2, trump_order="H C"), random_deal(1, Trump.D)
    evening.do(setup.import_boards, deals=[deal])
    evening.play(1)
    first, second = read_pbn(write_pbn(boards.played_boards(evening.progress)))
    assert (first.deal, second.trump) == (deal, Trump.C)


def test_in_a_hall_the_boards_that_were_played_are_shown_at_the_end(api):
    evening, outsider = Evening("mitchell", 6), api.guest()
    evening.do(setup.import_boards, deals=[random_deal(seed) for seed in range(5)])
    evening.play(1, 2, 3)
    assert (routes_with_cards(outsider, evening, "none"), exported(evening)) == (set(), [])
    evening.do(rounds.finish)
    assert [board["board"] for board in outsider.get(f"{evening.path}/boards")["items"]] == [1, 2, 3]
    with refused("shown to all"):
        evening.do(rounds.reopen, reason="Wrong button")
