"""Online tournaments on the real service, with bots and clients of the API."""

import json
import secrets
from contextlib import contextmanager
from datetime import UTC, datetime

import pytest

from games.tournaments.formats.plan import FormatName
from tests.support.api import PASSWORD, Api, eventually
from tests.support.games import play_my_turns

QUICK = {"name": "Example", "hands_per_round": 1, "round_count": 2, "break_seconds": 0, "bot_delay_ms": 0}


@pytest.fixture(scope="module")
def organiser(service):
    username, api = f"organiser-{secrets.token_hex(3)}", service.api()
    service.run("createsuperuser", "--noinput", "--username", username, env={"DJANGO_SUPERUSER_PASSWORD": PASSWORD})
    return Api(api.http, **api.post("/auth/login", {"username": username, "password": PASSWORD}))


def tournament(organiser, players, bots, **settings):
    path = f"/tournaments/{organiser.post('/tournaments', QUICK | {'bot_level': 'beginner'} | settings, 201)['id']}"
    for player in players:
        player.post(f"{path}/entries", {}, 201)
    organiser.post(f"{path}/entrants", {"bots": bots}, 201)
    return path


@contextmanager
def stream(caller, path):
    """The data of each message, once the stream is open."""
    with caller.http.stream("GET", f"/api/v1{path}", headers=caller.headers) as response:
        messages = (line.removeprefix("data:") for line in response.iter_lines() if line.startswith("data:"))
        next(messages)
        yield messages


def read_until(messages, text):
    read = []
    while not (read and text in read[-1]):
        read.append(next(messages))
    return read


def play_tournament(player, path):
    """As the docs advise. Returns the tables that it played at."""

    def table_or_end():
        view = player.get(path)
        return view["my_entry"]["table_id"] or view["status"] == "finished"

    tables = []
    while (table_id := eventually(table_or_end, seconds=90)) is not True:
        tables.append(play_my_turns(player, table_id)["id"])
    return tables


@pytest.mark.slow
@pytest.mark.parametrize(
    "format",
    [name if name in ("drive", "swiss") else pytest.param(name, marks=pytest.mark.slow) for name in FormatName],
)
def test_each_format_runs_to_its_end(service, organiser, format):
    player, variant = service.api().guest("Ann Example"), ["classic", "norwegian"][list(FormatName).index(format) % 2]
    path = tournament(organiser, [player], 2, format=format, variant=variant, individuals=format == "drive")
    with stream(player, "/me/stream") as messages:
        organiser.post(f"{path}/rounds/1/start")
        tables = play_tournament(player, path)
        notices = [json.loads(data) for data in read_until(messages, "tournament_finished")]
    told = [notice["table_id"] for notice in notices if notice.get("kind") == "round_started"]
    assert list(filter(None, told)) == tables
    assert len(tables) == (1 if format == "knockout" else 2)
    for number in (1, 2):
        for match in player.get(f"{path}/rounds/{number}")["matches"]:
            assert match["result"]["points"] == player.view(match["table_id"])["score"]
    assert player.get(f"{path}/standings")["final"]


@pytest.mark.slow
def test_a_tournament_starts_on_schedule_and_a_bot_plays_for_a_no_show(service, organiser):
    absent = service.api().guest()
    settings = {"format": "drive", "variant": "classic", "individuals": True, "round_count": 1, "turn_seconds": 1}
    path = tournament(organiser, [absent], 0, **settings)
    organiser.call("PATCH", path, {"starts_at": datetime.now(UTC).isoformat()})
    eventually(lambda: absent.get(path)["status"] == "finished", seconds=90)
    events = absent.events(absent.get(f"{path}/rounds/1")["matches"][0]["table_id"])
    assert [event["by"] for event in events if event["type"] == "card_played"].count("timeout") == 13


def test_no_stream_opens_on_a_board_that_another_table_has_yet_to_play(service, organiser):
    players, watcher = [service.api().guest() for _ in range(3)], service.api().guest()
    path = tournament(organiser, players[:2], 1, format="mitchell", variant="classic", round_count=1)
    players[2].post(f"{path}/entries", {}, 201)
    slow, fast = (match["table_id"] for match in organiser.post(f"{path}/rounds/1/start")["matches"])
    play_my_turns(players[2], fast)
    assert watcher.refused("GET", f"/tables/{fast}/stream")["code"] == "not_found"
    organiser.post(f"{path}/finish")
    assert watcher.view(slow)["status"] == "abandoned"
    assert all(event["card"] for event in watcher.events(fast) if event["type"] == "card_played")
