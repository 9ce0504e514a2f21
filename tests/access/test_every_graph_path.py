"""Walks the GraphQL schema, and holds each nested field to the REST route that gives the same thing."""

import re
from functools import cache

import graphql
import pytest
from strawberry.utils.str_converters import to_camel_case, to_snake_case

from accounts.models import RegisteredApp
from games.live.models import Lease
from games.lobby.matchmaking import matcher
from tests.access import asking
from tests.access.table import ROWS
from tests.support.games import Game
from tests.support.social import befriend
from tests.support.tournaments import Evening, play_out
from whist_service.kernel import outbox
from whist_service.kernel.api.graphql_plan import lengths
from whist_service.kernel.api.graphql_types import source_of
from whist_service.schema import schema

pytestmark = pytest.mark.django_db
TYPES = {
    name: kind for name, kind in schema._schema.type_map.items() if graphql.is_object_type(kind) and source_of(name)
}
KINDS = ("owner", "spectator", "server", "untrusted_app")


def each_of(template):
    """For a page of numbered things, which REST gives one by one."""
    return lambda _, page, get: {
        "items": [get(template.replace("{number}", str(each["number"]))) for each in page["items"]]
    }


PLAYER, TABLE, CLUB = "/players/{userId}", "/tables/{tableId}", "/clubs/{clubId}"
OF_A_PLAYER = {
    "rating(variant: CLASSIC)": ("/players/{id}/statistics", lambda answer, *_: answer["variants"][0]["rating"]),
    "statistics": "/players/{id}/statistics",
    "ratingHistory(variant: CLASSIC)": "/players/{id}/ratings/classic",
}
ROUTES = {
    "User": {
        "player": "/players/{id}",
        "tables": "/tables",
        "invitations": "/invitations",
        "friends": "/me/friends",
        "friendRequests": "/me/friend-requests",
        "recentPlayers": "/me/recent-players",
        "queueEntry": "/matchmaking",
        "tournaments": "/tournaments?mine=true",
        "clubs": "/clubs",
        "statistics": "/me/statistics",
        "waiting": "/me/notices",
        "dailyDeal(variant: CLASSIC)": "/daily/classic",
    },
    "Player": OF_A_PLAYER
    | {"avatarUrl": ("/players/{id}", lambda answer, *_: answer["avatar_url"]), "profile": "/players/{id}"}
    | {"dailyStreak": "/players/{id}/daily-streak"},
    "DailyBoard": {"table": TABLE, "results": "/daily/classic/boards/{number}/results"},
    "DailyResult": {"player": PLAYER, "hand": "/daily/results/{id}/hand"},
    "Profile": OF_A_PLAYER | {"player": "/players/{id}"},
    "Table": {
        "hands": ("/tables/{id}", each_of("/tables/{id}/hands/{number}")),
        "scoredHand(number: 1)": "/tables/{id}/hands/1",
        "reviews": ("/tables/{id}/hands/1/review", each_of("/tables/{id}/hands/{number}/review")),
        "review(number: 1)": "/tables/{id}/hands/1/review",
        "chat": "/tables/{id}/chat",
        "presence": "/tables/{id}/presence",
        "tournament": "/tournaments/{origin}",
    },
    "Tournament": {
        "rounds": ("/tournaments/{id}", each_of("/tournaments/{id}/rounds/{number}")),
        "round(number: 1)": "/tournaments/{id}/rounds/1",
        **{name: f"/tournaments/{{id}}/{name}" for name in ("entries", "standings", "prizes", "bracket", "boards")},
    },
    "Club": {name: f"/clubs/{{id}}/{name}" for name in ("members", "seasons", "evenings")},
    "Season": {"club": CLUB, "leagueTable": "/seasons/{id}/league-table", "evenings": "/seasons/{id}/evenings"},
    "Evening": {"club": CLUB, "results": "/evenings/{id}/results", "tournament": "/tournaments/{tournamentId}"},
    "Member": {"player": PLAYER, "results": "/members/{id}/results"},
    "Invitation": {"inviter": "/players/{inviterId}", "invitee": "/players/{inviteeId}"},
    "QueueEntry": {"players": "/players?ids={userIds}", "table": TABLE},
    "Notice": {"user": PLAYER, "player": "/players/{playerId}", "table": TABLE}
    | {"tournament": "/tournaments/{tournamentId}"},
    **{name: {"table": TABLE} for name in ("Match", "MyEntry", "RecentPlayer", "RatingChange")},
    **{name: {"player": "/players/{id}"} for name in ("ConnectedPlayer", "AppPlayer")},
    **{name: {"player": PLAYER} for name in ("Seating", "Leader", "EntryPlayer", "MatchSeat", "ChatLine")},
    **{name: {"player": PLAYER} for name in ("PlayerStatistics", "Block", "Report", "DailyStanding")},
}
NESTED = {(owner, call.partition("(")[0]): call for owner, calls in ROUTES.items() for call in calls}


def inner(field):
    return graphql.get_named_type(field.type)


def own_fields(name):
    return {each: field for each, field in TYPES[name].fields.items() if (name, each) not in NESTED}


def everything(name):
    """Selects all of a type but its nested fields."""
    if name not in TYPES:
        return ""
    return "{ " + " ".join(f"{each} {everything(inner(field).name)}" for each, field in own_fields(name).items()) + " }"


def ways_from(name, above=(), links_left=2):
    """Each way from a type to a nested field, as (owner, field) steps, through at most one other nested field."""
    for each, field in TYPES[name].fields.items() if name in TYPES and links_left else ():
        way, is_nested = (*above, (name, each)), (name, each) in NESTED
        if is_nested:
            yield way
        yield from ways_from(inner(field).name, way, links_left - is_nested)


def test_every_nested_field_has_its_route():
    def is_own(name, field):
        source, attribute = source_of(name), field if len(field) == 1 else to_snake_case(field)
        return hasattr(source, attribute)

    assert {(name, each) for name, kind in TYPES.items() for each in kind.fields if not is_own(name, each)} == set(
        NESTED
    )


def test_every_user_who_is_named_leads_to_a_player():
    for name, kind in TYPES.items():
        ids = [each for each in kind.fields if re.fullmatch("(user|player|inviter|invitee)Ids?", each)]
        assert len([each for each in kind.fields.values() if inner(each).name == "Player"]) >= len(ids), name


def test_every_list_that_leads_to_a_nested_field_has_a_length():
    roots = {"Query": schema._schema.query_type, "Mutation": schema._schema.mutation_type}
    for name, kind in (TYPES | roots).items():
        for each, field in kind.fields.items():
            if "[" in str(field.type) and any(ways_from(inner(field).name, links_left=1)):
                source = getattr(source_of(name), "__origin__", source_of(name))
                assert (source, to_snake_case(each)) in lengths, f"give {name}.{each} one in games/graph/sizes.py"


def same(shown, rest):
    if isinstance(shown, dict):
        compared = shown.keys() - {"serverTime", "at", "nextCursor", "connected", "online"}  # These change with time.
        return all(same(shown[key], rest.get(key, rest.get(to_snake_case(key)))) for key in compared)
    if isinstance(shown, list):
        return len(shown) == len(rest) and all(map(same, shown, rest))
    if isinstance(shown, str) and isinstance(rest, str):
        return shown.lower().replace("+00:00", "z") == rest.lower()
    return shown == rest


def found_at(value, way):
    if isinstance(value, list):
        return [each for item in value for each in found_at(item, way)]
    return [] if value is None else found_at(value[way[0][1]], way[1:]) if way else [value]


def query_for(root, arguments, way):
    owner, name = way[-1]
    keys = [each for each in own_fields(owner) if re.search("(^id|Ids?|^origin|^number)$", each)]
    text = f"{' '.join(keys)} {NESTED[owner, name]} {everything(inner(TYPES[owner].fields[name]).name)}"
    for step in reversed(way[:-1]):
        text = f"{NESTED.get(step, step[1])} {{ {text} }}"
    query, variables = asking.document(root, arguments)
    return {"query": query.replace("__typename", text), "variables": variables}


@pytest.fixture(scope="module")
def more(world):
    """What the world lacks for every nested field to lead somewhere."""
    owner, things = world.owner, world.things
    for each in (things, world.public_things):
        owner.post(f"/tables/{each['waiting']}/chat", {"text": "Welcome"}, 201)
    evening = Evening("howell", venue="online", open_registration=True)
    evening.enter(3)
    code = owner.post(f"{evening.path}/entries", status=201)["partner_code"]
    world.seated.post(f"{evening.path}/entries", {"partner_code": code}, 201)
    evening.play(1)
    others = next(each for each in evening.start(2).matches if owner.id not in [seat.user_id for seat in each.seats])
    evening.play_table(others.table_id)
    partner = world.app.player("43")
    befriend(partner, world.app.player("42"))
    Lease.objects.create(user_id=owner.id, process="test", until=2**40)
    world.outsider.call("PUT", f"/me/friends/{owner.id}")
    owner.call("PUT", f"/me/blocks/{world.other_organiser.id}")
    players = [world.outsider, world.seated, *world.bystanders]
    play_out(Game(world.nobody, players=players, rules=None).id)
    for each in (world.outsider, world.other_organiser, *world.bystanders):
        each.post("/matchmaking", {"variant": "norwegian"}, 201)
    matcher.match()
    RegisteredApp.objects.filter(players=world.untrusted_app.id).update(keeps_to_itself=True)
    outbox.drain()
    return [
        ("tournament", {"id": evening.id}),
        ("table", {"id": others.table_id}),
        ("table", {"id": things["finished"]}),
        ("table", {"id": world.public_things["finished"]}),
        ("ratingHistory", {"user_id": owner.id, "variant": "classic"}),
    ]


def roots_for(world, kind, more):
    """Every query, and the mutations that answer with a report or with another user than the caller."""
    names = [name for name in ROWS if asking.FIELDS.get(to_camel_case(name), [""])[0] == "query"]
    rows = [*names, "report_player", "create_guest", "sign_in_app_player"]
    return more + [(to_camel_case(name), asking.filled(ROWS[name], world.things_for(kind))) for name in rows]


def checker(caller):
    """Returns a function that holds one nested field of one parent to its route, and says if it showed anything."""
    fetch = cache(lambda path: caller.send("GET", path))

    def check(owner, name, parent):
        route, shown = ROUTES[owner][NESTED[owner, name]], parent[name]
        template, pick = route if isinstance(route, tuple) else (route, lambda answer, *_: answer)
        ids = {
            key: ",".join(value) if isinstance(value, list) else str(value)
            for key, value in parent.items()
            if key != name
        }
        ids["origin"] = ids.get("origin", "").removeprefix("tournament:") or "none"
        response = fetch(template.format(**ids))
        is_someone_elses = owner == "User" and name != "player" and parent["id"] != fetch("/me").json().get("id")
        if not response.is_success or is_someone_elses:
            assert shown in (None, {"items": [], "nextCursor": None}), (owner, name, response.text)
        elif shown is not None or name not in ("hands", "avatarUrl"):
            expected = pick(response.json(), shown, lambda path: fetch(path.format(**ids)).json())
            assert same(shown, expected), (owner, name, shown, expected)
        return shown is not None, not response.is_success and "None" not in str(response.url)

    return check


@pytest.mark.slow
def test_no_way_through_the_graph_shows_what_its_route_would_refuse(world, more):
    """A nested field depends only on its caller and its parent, so a second one is tried once from each first one."""
    shown, refused, tried = set(), set(), set()
    callers = [world.caller(kind, "read") for kind in KINDS]
    checks = [checker(caller) for caller in callers]
    for asked in zip(*(roots_for(world, kind, more) for kind in KINDS), strict=True):
        root = asked[0][0]
        for way in ways_from(inner(asking.FIELDS[root][1]).name):
            links = tuple(step for step in way if step in NESTED)
            if len(links) > 1 and links in tried:
                continue
            tried.add(links)
            for caller, check, (_, arguments) in zip(callers, checks, asked, strict=True):
                answer = caller.send("POST", "/graphql", query_for(root, arguments, way)).json()
                codes = {each["extensions"]["code"] for each in answer.get("errors", [])}
                assert codes <= {"forbidden", "not_found", "not_seated", "too_large"}, answer
                for parent in found_at(answer["data"], [("", root), *way[:-1]]):
                    was_shown, was_refused = check(*way[-1], parent)
                    shown |= {way[-1]} if was_shown else set()
                    refused |= {way[-1]} if was_refused else set()
    assert set(NESTED) - shown == set()
    assert refused >= {("Match", "table"), ("Seating", "player"), ("Table", "review"), ("Table", "scoredHand")}


def test_a_token_that_may_only_play_reads_nothing_through_a_move(world):
    query = "mutation($id: ID!) { resumeSeat(tableId: $id) { id chat { nextCursor } seats { player { id } } } }"
    body = {"query": query, "variables": {"id": world.things["playing"]}}
    answer = world.keys["read"].send("POST", "/graphql", body).json()
    assert answer["data"]["resumeSeat"] == {
        "id": world.things["playing"],
        "chat": None,
        "seats": [{"player": None}] * 4,
    }
    assert {each["extensions"]["code"] for each in answer["errors"]} == {"forbidden"}
