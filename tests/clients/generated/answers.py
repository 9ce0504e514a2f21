"""Answers for a generated client to read: today's, and those of a later service that has grown."""

import json
import threading
from contextlib import contextmanager
from copy import deepcopy
from datetime import datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.clients.generated.document import SCHEMAS
from tests.support.api import eventually
from tests.support.games import Game, play_my_turns

CLASSES = {tag: each.rpartition("/")[2] for tag, each in SCHEMAS["EventView"]["discriminator"]["mapping"].items()}


class EventfulGame:
    """A finished game. With the house rules' events from two others, its log has every type of event."""

    def __init__(self, service):
        host, visitor = service.api().guest("Åse"), service.api().guest()
        options = {"rules": {"hands": 2, "partners": "cut"}, "visibility": "public", "bot_delay_ms": 0}
        table_id = host.post("/tables", {"variant": "norwegian", "turn_seconds": 1} | options, 201)["id"]
        path = f"/tables/{table_id}"
        visitor.post(f"{path}/join", {"seat": "E"})
        host.post(f"{path}/seat", {"seat": "E"})
        visitor.post(f"{path}/leave", status=204)
        host.post(f"{path}/bots", {"level": "beginner"})
        host.post(f"{path}/start")
        eventually(lambda: any(seat["away"] for seat in host.view(table_id)["seats"]), what="two timeouts")
        host.post(f"{path}/resume")
        _play_one_hand(host, table_id)
        host.post(f"{path}/concede")

        self.arguments = [service.url, host.token, table_id]
        self.answers = {
            "view": play_my_turns(host, table_id),
            "page": host.get(f"{path}/events"),
            "problem": host.refused("POST", f"{path}/play", {"card": "SA", "turn": 9999}),
        }
        self.with_house_rules = deepcopy(self.answers)
        (events := self.with_house_rules["page"]["events"])[-1:-1] = _events_of_house_rules(service.api())
        assert {event["type"] for event in events} == CLASSES.keys() - {"unknown"}


def _events_of_house_rules(api):
    minnesota, rubber = Game(api, "norwegian", rules_preset="minnesota"), Game(api, rules={"rubber": True, "target": 1})
    minnesota.play(turns=4)
    rubber.play(turns=52)
    events = [event for game in (minnesota, rubber) for event in game.players["N"].events(game.id)]
    return [event for event in events if event["type"] in ("secret_bid_made", "bids_turned_up", "game_won")]


def _play_one_hand(player, table_id):
    def is_scored():
        view = player.view(table_id)
        if not view["results"] and view["turn"]["seat"] == view["my_seat"]:
            move = {"bid": "pass"} if view["turn"]["kind"] == "bid" else {"card": view["hand"]["legal_cards"][0]}
            player.send("POST", f"/tables/{table_id}/{view['turn']['kind']}", move)  # The clock may have been first.
        return view["results"]

    eventually(is_scored, seconds=120)


def grown(answers, unknown=None):
    """The answers with a new event, enum values, code and fields. Given `unknown`, as a client should read them."""
    view, page, problem = (answers := deepcopy(answers)).values()
    view["status"], view["seats"][0]["kind"] = unknown or "adjourned", unknown or "robot"
    view["end_reason"], view["rules"]["trump_order"] = unknown or "flooded", ["S", unknown or "MISERE"]
    problem["code"] = unknown or "too_sleepy"
    next(event for event in page["events"] if event["type"] == "card_played")["by"] = unknown or "coach"
    page["events"].append({"type": "revoke_claimed", "seq": len(page["events"]) + 1, "at": view["created_at"]})
    if not unknown:
        for each in (view, view["rules"], page, page["events"][0], page["events"][-1], problem):
            each["revokes"] = {"count": 4}
    return answers


def classes_in(answers):
    return [CLASSES.get(event["type"], CLASSES["unknown"]) for event in answers["page"]["events"]]


def said(value, name=None):
    """What JSON says, however it is spelled. Null, empty and absent are alike, and a new field may be dropped."""
    if isinstance(value, dict):
        return {key: said(each, key) for key, each in value.items() if each not in (None, [], {}) and key != "revokes"}
    if isinstance(value, list):
        return [said(each) for each in value]
    return datetime.fromisoformat(value) if name in ("at", "created_at") else value


@contextmanager
def serving(answers):
    """A stand-in for the later service. Yields the arguments for a `read` program."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.answer(200, "application/json", answers["page" if "/events" in self.path else "view"])

        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            self.answer(409, "application/problem+json", answers["problem"])

        def answer(self, status, content_type, body):
            self.send_response(status)
            self.send_header("Content-Type", content_type)
            self.end_headers()
            self.wfile.write(json.dumps(body).encode())

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever).start()
        try:
            yield [f"http://127.0.0.1:{server.server_port}", "token", "table"]
        finally:
            server.shutdown()
