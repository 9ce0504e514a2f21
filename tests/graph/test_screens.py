"""Whole screens in one request, at a cost in queries that does not grow with their rows."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts.models import User
from games.ratings.models import Band, Record
from tests.support import daily
from tests.support.games import Game
from tests.support.social import befriend
from tests.support.tournaments import Evening, example_user, play_out, signed_in

STANDINGS = """query($id: ID!) { tournament(id: $id) { name standings { rows {
    rank entry { players { userId player { id name avatarUrl rating(variant: CLASSIC) { rating rank } } } }
} } } }"""
HOME = """{ me {
    name queueEntry { status }
    tables(limit: 100) { items { id turn { seat } seats { player { name rating(variant: CLASSIC) { rating } } } } }
    invitations(limit: 100) { items { inviter { name } table { seats { player { name } } } } }
    friends(limit: 100) { items { online player { name rating(variant: CLASSIC) { rating } } } }
} }"""
DAILY = """{
    me { dailyDeal(variant: CLASSIC) { boards { table { status } results { items {
        tricks { ns } hand { tricks { ns } } player { name dailyStreak { best } }
    } } } } }
    dailyStandings(variant: CLASSIC) { items { rank player { name dailyStreak { best } } } }
}"""


def counted(player, query, **variables):
    player.get("/me")  # A first request also notes that the player is online.
    with CaptureQueriesContext(connection) as queries:
        return player.graphql(query, **variables), len(queries)


def rate(users, lowest):
    """Give each user a rating of their own, and return them by id."""
    ratings = {user.id: lowest + number for number, user in enumerate(users)}
    records = [
        Record(user_id=each, variant="classic", rating=rating, rated_games=1) for each, rating in ratings.items()
    ]
    Record.objects.bulk_create(records)
    Band.objects.bulk_create([Band(variant="classic", rating=rating, players=1) for rating in ratings.values()])
    return ratings


def test_standings_with_ratings_cost_the_same_for_8_entries_and_for_80(api):
    me, ratings, queries = api.guest(), {}, []
    for entries in 8, 80:
        evening = Evening(entrants=entries, venue="online")
        ratings |= rate(User.objects.filter(is_staff=False).exclude(id__in=[me.id, *ratings]), 1000 + len(ratings))
        answer, count = counted(me, STANDINGS, id=evening.id)
        named = [each for row in answer["tournament"]["standings"]["rows"] for each in row["entry"]["players"]]
        assert len(named) == 2 * entries
        for each in named:
            own = ratings[each["userId"]]
            rank = 1 + sum(other > own for other in ratings.values())
            assert (each["player"]["id"], each["player"]["rating"]) == (each["userId"], {"rating": own, "rank": rank})
        queries.append(count)
    assert queries[0] == queries[1]


@pytest.mark.slow
def test_a_home_screen_costs_the_same_for_8_of_everything_and_for_80(api):
    me, made, queries = api.guest(), 0, []
    for size in 8, 80:
        for number in range(made, size):
            friend = signed_in(api, example_user(f"Friend {number}"))
            befriend(me, friend)
            joined, offered = (friend.post("/tables", {"variant": "classic"}, 201) for _ in range(2))
            me.post(f"/invite-codes/{joined['invite_code']}/join")
            friend.post(f"/tables/{offered['id']}/invitations", {"user_id": me.id}, 201)
        answer, count = counted(me, HOME)
        home, names, made = answer["me"], [f"Friend {number}" for number in reversed(range(size))], size
        assert home["queueEntry"] is None
        assert [each["seats"][0]["player"]["name"] for each in home["tables"]["items"]] == names
        assert [each["inviter"]["name"] for each in home["invitations"]["items"]] == names
        assert [each["player"]["name"] for each in home["friends"]["items"]] == names
        queries.append(count)
    assert queries[0] == queries[1]


def test_a_daily_screen_costs_the_same_for_2_players_and_for_8(api):
    me, made, queries = api.account(), 0, []
    daily.finish(me)
    for size in 2, 8:
        for number in range(made, size - 1):
            daily.finish(signed_in(api, example_user()), seed=number)
        daily.score()
        (answer, count), made = counted(me, DAILY), size - 1
        results = answer["me"]["dailyDeal"]["boards"][0]["results"]["items"]
        assert [each["hand"]["tricks"] for each in results] == [each["tricks"] for each in results]
        rows = [*results, *answer["dailyStandings"]["items"]]
        assert [each["player"]["dailyStreak"]["best"] for each in rows] == [1] * 2 * size
        queries.append(count)
    assert queries[0] == queries[1]


def test_a_player_is_read_with_only_the_columns_that_were_asked_for(api):
    me = api.guest("Ada")
    with CaptureQueriesContext(connection) as queries:
        assert me.graphql("{ me { player { name } } }") == {"me": {"player": {"name": "Ada"}}}
    read = [each["sql"].partition(" FROM ")[0] for each in queries if '"accounts_user"."name"' in each["sql"]]
    assert read[-1] == 'SELECT "accounts_user"."id", "accounts_user"."name"'


def test_aliases_and_fragments_each_get_their_own_values(api):
    game = Game(api)
    query = """query($id: ID!) { table(id: $id) { ...Names
        seats { player { id } } again: seats { who: player { classic: rating(variant: CLASSIC) { rank } isBot } }
    } } fragment Names on Table { seats { userId name player { name } } }"""
    table = api.guest().graphql(query, id=game.id)["table"]
    assert [each["player"] for each in table["seats"]] == [
        {"id": s["userId"], "name": s["name"]} for s in table["seats"]
    ]
    assert table["again"] == [{"who": {"classic": {"rank": None}, "isBot": False}}] * 4


def test_a_new_name_does_not_reach_a_partner_through_the_graph(api):
    game = Game(api, rules={"hands": 1, "partners": "seats"})
    game.players["N"].call("PATCH", "/me", {"name": "Lead a spade"})
    query = "query($id: ID!) { table(id: $id) { seats { player { name profile { name } } } } }"
    north = game.players["S"].graphql(query, id=game.id)["table"]["seats"][0]["player"]
    assert north == {"name": "Player 1", "profile": {"name": "Player 1"}}


@pytest.mark.parametrize("field", ["hands", "reviews"])
def test_a_tables_hands_and_reviews_come_in_pages(api, field):
    game = Game(api, rules={"hands": 4})
    play_out(game.id, hands=3)
    me, page = game.players["N"], f"page: {field}(limit: 2, cursor: $cursor) {{ items {{ number }} nextCursor }}"
    query = f"query($id: ID!, $cursor: String) {{ table(id: $id) {{ {page} }} }}"
    first = me.graphql(query, id=game.id)["table"]["page"]
    assert first["items"] == [{"number": 1}, {"number": 2}]
    second = me.graphql(query, id=game.id, cursor=first["nextCursor"])["table"]["page"]
    assert second == {"items": [{"number": 3}], "nextCursor": None}
    assert me.graphql_error(query, id=game.id, cursor="9")["extensions"]["field"] == "cursor"


def test_an_error_in_one_nested_field_leaves_the_rest_of_the_screen(api):
    answer = (
        api.guest("Ada").send("POST", "/graphql", {"query": "{ me { name tables(limit: 0) { nextCursor } } }"}).json()
    )
    assert answer["data"] == {"me": {"name": "Ada", "tables": None}}
    assert [each["extensions"] for each in answer["errors"]] == [{"code": "invalid", "field": "limit"}]


def test_a_sign_in_may_share_a_fragment_with_the_home_screen(api):
    query = "mutation { createGuest { user { isGuest player { name } tables { nextCursor } } } }"
    assert api.graphql(query)["createGuest"]["user"] == {"isGuest": True, "player": None, "tables": None}
