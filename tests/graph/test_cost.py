"""A query is priced by the rows that it may return, before it runs."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from games.tables.models import TableRow
from tests.support.games import Game
from tests.support.tournaments import Evening, signed_in
from whist_service.kernel import limits
from whist_service.kernel.api.graphql_view import pool_for
from whist_service.kernel.rate_counters import RateCounters
from whist_service.schema import schema

RATED = "player { name rating(variant: CLASSIC) { rating } }"
EVERY_HAND = "tables(limit: 100) { items { hands(limit: 100) { items { number } } } }"


@pytest.mark.parametrize(
    ("query", "costliest"),
    [
        (f"{{ me {{ {EVERY_HAND} }} }}", "me.tables.items.hands.items"),
        (f"query($n: Int = 100) {{ me {{ {EVERY_HAND.replace('100', '$n')} }} }}", "me.tables.items.hands.items"),
        (f"{{ me {{ ...F }} }} fragment F on User {{ ... {{ all: {EVERY_HAND} }} }}", "me.all.items.hands.items"),
        ("{ tournaments { items { standings { rows { rank } } } } }", "tournaments.items.standings.rows"),
        ("{ tournaments(limit: 100) { items { standings(top: 1) { final } } } }", "tournaments.items.standings"),
        (
            "{ me { tables { items { tournament { round { matches { table { id } } } } } } } }",
            "me.tables.items.tournament.round.matches.table",
        ),
    ],
)
def test_too_many_rows_are_refused_before_any_is_read(api, query, costliest):
    me = api.guest()
    with CaptureQueriesContext(connection) as queries:
        error = me.graphql_error(query)
    assert error["extensions"]["code"] == "too_large"
    assert f" {costliest} counts as " in error["message"]
    assert not [each for each in queries if "tables_" in each["sql"] or "tournaments_" in each["sql"]]


def test_the_rows_are_counted_as_the_docs_say(api):
    # A call is 20, its page 1, a table 10 and a hand 25: 21 + 100 * 10 + 100 * 21 + 100 * 100 * 25.
    assert "may return 253,121 rows" in api.guest().graphql_error(f"{{ me {{ {EVERY_HAND} }} }}")["message"]


def test_aliases_of_a_rows_parts_multiply_its_price(api):
    cards = " ".join(f"c{number}: card" for number in range(3))
    plays = " ".join(f"p{number}: plays {{ {cards} }}" for number in range(4))
    query = f"{{ myTables(limit: 10) {{ items {{ hands {{ items {{ number {plays} }} }} }} }} }}"
    assert f"counts as {10 * 20 * 25 * 4 * 3:,} of them" in api.guest().graphql_error(query)["message"]


def test_a_mutation_cannot_enlarge_a_tournament_after_it_is_priced(api):
    evening = Evening(venue="online")
    rows = " ".join(f"s{number}: standings {{ rows {{ rank }} }}" for number in range(10))
    query = f"mutation($id: ID!) {{ addTournamentEntrants(tournamentId: $id, bots: 2000) {{ {rows} }} }}"
    assert signed_in(api, evening.organiser).graphql_error(query, id=evening.id)["extensions"]["code"] == "too_large"


def test_a_refused_request_runs_none_of_its_mutations(api):
    query = f"mutation {{ createTable(variant: CLASSIC) {{ id }} updateMe {{ {EVERY_HAND} }} }}"
    assert api.guest().graphql_error(query)["extensions"]["code"] == "too_large"
    assert not TableRow.objects.exists()


def test_a_variable_is_priced_by_its_value(api):
    me, query = api.guest(), f"query($n: Int) {{ me {{ {EVERY_HAND.replace('100', '$n')} }} }}"
    for given in {}, {"n": None}, {"n": 5}:
        assert me.graphql(query, **given) == {"me": {"tables": {"items": []}}}
    assert me.graphql_error(query, n=100)["extensions"]["code"] == "too_large"


def test_a_tournament_that_is_named_is_priced_by_its_real_size(api):
    evening = Evening(entrants=4, venue="online")
    evening.play(1)
    matches = f"matches {{ table {{ seats {{ {RATED} }} }} }}"
    query = f"query($id: ID!) {{ tournament(id: $id) {{ rounds {{ items {{ {matches} }} }} }} }}"
    (only,) = api.guest().graphql(query, id=evening.id)["tournament"]["rounds"]["items"]
    assert [len(each["table"]["seats"]) for each in only["matches"]] == [4, 4]


def test_the_largest_standings_and_a_full_home_screen_are_affordable(api):
    standings = f"standings {{ rows {{ entry {{ players {{ {RATED} }} }} }} }}"
    lists = f"tables(limit: 100) {{ items {{ seats {{ {RATED} }} chat {{ items {{ player {{ name }} }} }} }} }}"
    for query in (
        f"{{ tournaments(limit: 1) {{ items {{ {standings} }} }} }}",
        f"{{ me {{ {lists} friends(limit: 100) {{ items {{ {RATED} }} }} }} }}",
        "{ me { tournaments { items { standings(top: 3) { rows { entry { players { player { name } } } } } } } } }",
    ):
        assert api.guest().graphql(query)


def test_nested_fields_count_against_the_rate_limit_as_their_routes_would(api, settings, monkeypatch):
    me = Game(api).players["N"]
    monkeypatch.setattr(limits, "counters", RateCounters())
    settings.RATE_LIMITS, settings.USER_RATE = True, 7
    # One each for `me`, `tables`, the table's chat and the four players together.
    query = "{ me { tables { items { chat { nextCursor } seats { player { id } } } } } }"
    me.graphql(query)
    error = me.graphql_error(query)
    assert (error["extensions"]["code"], error["path"][-1]) == ("rate_limited", "player")


@pytest.mark.parametrize(
    ("selection", "pool"),
    [
        ("standings { final }", "slow"),
        ("standings\ufeff{ final }", "slow"),
        ("hands { nextCursor }", "slow"),
        ("round(number: 1) { number }", "slow"),
        ("entries { nextCursor }", "api"),
    ],
)
def test_a_field_that_reads_much_keeps_off_the_threads_of_moves(selection, pool):
    assert pool_for(f"{{ myNotices {{ notices {{ round tournament {{ {selection} }} }} }} }}", 100).name == pool


def test_typename_and_ids_may_be_in_every_fragment(api):
    game = Game(api)
    types = schema._schema.get_possible_types(schema._schema.get_type("Event"))
    fragments = " ".join(f"... on {each.name} {{ __typename seq }}" for each in [*types, *types])
    query = f"query($id: ID!) {{ __typename events(tableId: $id) {{ events {{ __typename {fragments} }} }} }}"
    assert game.players["N"].graphql(query, id=game.id)["events"]["events"][0] == {
        "__typename": "TableCreated",
        "seq": 1,
    }
