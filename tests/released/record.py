"""Record what this version stores and promises, for every later one to keep: python -m tests.released.record N"""

import gzip
import json
import sqlite3
import sys
from contextlib import closing
from itertools import cycle
from pathlib import Path

import msgspec

from tests.released import logs
from tests.released.files import SETTINGS
from tests.support.api import eventually
from tests.support.games import Game, against_bots, my_turn_or_the_end, play_my_turns
from tests.support.rules import random_deal
from tests.support.service import Service

_EVENTS_BETWEEN_VIEWS = 23
_UNHURRIED = {"turn_seconds": None, "bot_delay_ms": 0}


def play_games(api, players):
    """Between them they hold every type of event. Returns those that are over, and one that is not."""
    me, guest = players[0], api.guest("Example guest")
    rated = Game(api, players=players, rules={"target": 2})
    rated.play()
    me.post(f"{rated.path}/chat", {"text": "Takk for spillet ♠"}, 201)

    norwegian = Game(api, "norwegian", players, rules={"hands": 2, "pass_book": 7})
    norwegian.mover.post(f"{norwegian.path}/actions", {"type": "bid", "bid": "grand"})
    norwegian.play()

    conceded = Game(api, players=[me, guest, *players[2:]], rules={"trump": "rotation", "open_tricks": True})
    conceded.play(turns=9)
    for seat in "NS":
        conceded.players[seat].post(f"{conceded.path}/concede")

    rubber = Game(api, players=players, rules_preset="short_whist", rules={})
    # Honours are scored in most rubbers, but not in all.
    while not any(any(each["honours"].values()) for each in rubber.play()["results"]):
        rubber = Game(api, players=players, rules_preset="short_whist", rules={})

    rules = {"hands": 2, "failed_grand": 1}
    minnesota = Game(api, "norwegian", [me, guest, *players[2:]], rules_preset="minnesota", rules=rules)
    for bid in ("pass", "grand", "grand", "pass"):
        minnesota.mover.post(f"{minnesota.path}/bid", {"bid": bid})
    minnesota.play()

    deal = msgspec.to_builtins(random_deal(1))
    timed = against_bots(me, deals=[deal], turn_seconds=1)
    eventually(lambda: me.view(timed)["seats"][0]["away"])
    me.post(f"/tables/{timed}/resume")
    play_my_turns(me, timed)

    unfinished = me.post("/tables", {"variant": "norwegian", "rules": {"hands": 1}} | _UNHURRIED, 201)
    path = f"/tables/{unfinished['id']}"
    guest.post(f"{path}/join", {"invite_code": unfinished["invite_code"], "entropy": "mine"})
    me.post(f"{path}/seat", {"seat": "W"})
    guest.post(f"{path}/leave", status=204)
    me.post(f"{path}/bots", {"level": "beginner"})
    me.post(f"{path}/start")
    for _ in range(5):
        me.move(my_turn_or_the_end(me, unfinished["id"]))
    my_turn_or_the_end(me, unfinished["id"])
    return [rated.id, norwegian.id, conceded.id, timed, rubber.id, minnesota.id], unfinished["id"]


def run_tournaments(me):
    """A drive with honours in a hall that is one round in, and a finished online duplicate with secret bids."""
    hall = {"name": "Example drive", "variant": "classic", "format": "drive", "venue": "hall", "individuals": True}
    hall |= {"round_count": 3, "hands_per_round": 1, "open_registration": False, "honours": True}
    drive = "/tournaments/" + me.post("/tournaments", hall, 201)["id"]
    me.post(f"{drive}/entrants", {"entrants": [{"name": f"Example Åse {number}"} for number in range(9)]}, 201)
    me.post(f"{drive}/rounds/1/start")
    me.post(f"{drive}/rounds/1/results", {"sheets": [sheet(1, 8), sheet(2, 3, honours={"ns": 2})]})
    me.post(f"{drive}/rounds/1/results", {"sheets": [sheet(1, 9)], "reason": "Misread"})

    online = {"name": "Example duplicate", "variant": "norwegian", "format": "howell", "hands_per_round": 1}
    online |= {"bidding": "secret", "failed_grand": 1, "bot_delay_ms": 0, "break_seconds": 0}
    duplicate = "/tournaments/" + me.post("/tournaments", online, 201)["id"]
    me.post(f"{duplicate}/entrants", {"bots": 4}, 201)
    me.post(f"{duplicate}/rounds/1/start")
    eventually(lambda: me.get(duplicate)["status"] == "finished", seconds=120)
    return drive, duplicate


def play_daily_deal(api, players):
    """Returns the paths whose answers no later day changes. The guest's board is left for the day's close."""
    me, conceder, leaver = players[:3]
    day = me.get("/daily/classic")["day"]
    quick = {"day": day, "bot_delay_ms": 0}
    for player in me, leaver:
        play_my_turns(player, player.post("/daily/classic/boards/1/start", quick)["id"])
    conceder.post(f"/tables/{conceder.post('/daily/classic/boards/1/start', quick)['id']}/concede")
    guest = api.guest("Example guest")
    guest.move(my_turn_or_the_end(guest, guest.post("/daily/classic/boards/2/start", quick)["id"]))

    def scored():
        deal, rows = me.get(f"/daily/classic?day={day}"), me.get(f"/daily/classic/standings?day={day}")["items"]
        is_current = len(rows) == 3 and deal["standing"] and deal["standing"]["score"] == deal["score"]
        return is_current and deal["boards"][0]["expert"]

    expert = eventually(scored, seconds=120)
    lists = [f"standings?day={day}", f"standings?month={day[:7]}", f"boards/1/results?day={day}"]
    return [f"/daily/results/{expert['id']}/hand", *(f"/daily/classic/{each}" for each in lists)]


def sheet(table_number, tricks, **more):
    return {"table_number": table_number, "hands": [{"ns": tricks, "ew": 13 - tricks} | more]}


def fill(service):
    api = service.api()
    service.run("compile_bots")
    login = {"DJANGO_SUPERUSER_PASSWORD": "unused in any test"}
    service.run("createsuperuser", "--noinput", "--username", "example-organiser", env=login)
    credentials = {"username": "example-organiser", "password": login["DJANGO_SUPERUSER_PASSWORD"]}
    me = type(api)(api.http, **api.post("/auth/login", credentials))
    players = [me, *(api.account(f"example-{number}") for number in range(3))]
    over, unfinished = play_games(api, players)
    drive, duplicate = run_tournaments(me)
    daily = play_daily_deal(api, players)
    key = me.post("/me/keys", {"name": "Example key", "scopes": ["read"]}, 201)["token"]
    me.post("/apps", {"name": "Example app", "redirect_uris": ["https://app.example/back"]}, 201)
    me.post("/webhooks", {"url": "https://receiver.example/whist"}, 201)
    me.call("PUT", f"/me/blocks/{players[3].id}")
    players[2].call("DELETE", "/me", status=204)
    finished = [each for each in me.get("/tables?status=finished")["items"] if not each["preset"]]
    eventually(lambda: sum(each["games"]["played"] for each in me.get("/me/statistics")["variants"]) == len(finished))

    paths = ["/me", "/me/blocks", "/me/statistics", "/apps", "/webhooks", "/tables", f"/tables/{over[0]}/chat"]
    paths += ["/leaderboards/classic", f"/players/{me.id}/ratings/classic", f"/tables/{over[1]}/hands/2"]
    paths += [f"/tables/{each}/hands/1" for each in over[-2:]]
    paths += [f"/tables/{each}/events" for each in (*over, unfinished)] + [f"{duplicate}/boards"]
    paths += [each + part for each in (drive, duplicate) for part in ("", "/entries", "/rounds/1", "/standings")]
    answers = {path: me.get(path) for path in paths + daily}
    to_finish = {"table": unfinished, "drive": drive}
    return over, {"login": credentials, "token": me.token, "key": key, "answers": answers, "unfinished": to_finish}


def log_lines(backup, table_ids):
    with closing(sqlite3.connect(backup)) as database:
        for table_id in table_ids:
            query = "SELECT format, data FROM tables_event WHERE table_id = ? ORDER BY seq"
            rows = database.execute(query, [table_id]).fetchall()
            log, format = [json.loads(data) for _, data in rows], rows[0][0]
            moments = [*range(len(log), 0, -_EVENTS_BETWEEN_VIEWS)][::-1]
            views = [
                {"seq": seq, "seat": seat, "shown": logs.shown(log, format, seq, seat)}
                for seq, seats in zip(moments, cycle("NESW"))
                for seat in (seats, None)
            ]
            yield json.dumps({"format": format, "log": log, "views": views}, separators=(",", ":")) + "\n"


def main(directory):
    if directory.exists():
        sys.exit(f"{directory} exists, and a release's record is never rewritten.")
    with Service(env=SETTINGS) as service:
        over, kept = fill(service)
        service.run("backup", backup := service.directory / "database.backup")
        service.run("export_schemas", service.directory)
        directory.mkdir()
        (directory / "logs.jsonl").write_text("".join(log_lines(backup, [*over, kept["unfinished"]["table"]])))
        (service.directory / "answers.json").write_text(json.dumps(kept))
        for name in ("database.backup", "answers.json", "openapi.json", "schema.graphql"):
            (directory / f"{name}.gz").write_bytes(gzip.compress((service.directory / name).read_bytes(), mtime=0))


if __name__ == "__main__":
    main(Path(__file__).parent / str(int(sys.argv[1])))
