"""The guide, its example and a server's streams, against real processes."""

import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tests.support.api import eventually
from tests.support.hosting import host, server_of, sign_in
from tests.support.readers import stream
from tests.support.service import ROOT, free_port


def trusted_server(service):
    developer = service.api().account()
    app = developer.post("/apps", {"name": "Example studio", "client_type": "confidential"}, 201)
    service.run("trust_app", app["client_id"])
    return developer, app["id"], server_of(developer, app)


@pytest.mark.slow
def test_the_guides_first_match_ends_with_a_verified_result(calling_service):
    service = calling_service
    script = re.search(r"```bash\n(.*?)```", (ROOT / "docs/own-users.md").read_text(), re.DOTALL)[1]
    script = script.replace("http://127.0.0.1:8000", service.url).replace("PORT=9000", f"PORT={free_port()}")
    env = service.env | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    done = subprocess.run(["bash", "-e", "-c", script], env=env, cwd=ROOT, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stderr
    won = (
        r"Match final was won by (user-1 and user-3: {'ns': [1-7], 'ew': 0}|user-2 and user-4: {'ns': 0, 'ew': [1-7]})"
    )
    assert re.fullmatch(won, done.stdout.splitlines()[-1])
    assert len((ROOT / "examples/studio_server.py").read_text().splitlines()) < 80


def test_a_server_follows_its_private_table_until_its_secret_is_replaced(service):
    developer, app_id, server = trusted_server(service)
    with ThreadPoolExecutor(8) as threads:
        players = list(threads.map(lambda _: sign_in(server, "42"), range(8)))
    assert len({each.id for each in players}) == len(server.get("/app/players")["items"]) == 1
    table = host(server, {"N": players[0]}, metadata={"match": "7"}, turn_seconds=None, bot_delay_ms=60_000)["id"]
    with stream(server, f"/tables/{table}/stream") as messages:
        snapshot = next(messages)[1]
        assert (snapshot["metadata"], snapshot["hand"]["my_cards"]) == ({"match": "7"}, [])
        server.post(f"/app/tables/{table}/abandon")
        assert any(data.get("type") == "game_finished" for _, data in messages)
        developer.post(f"/apps/{app_id}/secret")
        assert next(data for name, data in messages if name == "closed")["code"] == "unauthenticated"


def test_bots_finish_a_hosted_game_that_its_last_player_has_left(service):
    *_, server = trusted_server(service)
    table = host(server, {"N": (player := sign_in(server, "42"))}, bot_delay_ms=0, bot_level="beginner")["id"]
    player.call("DELETE", "/me", status=204)
    eventually(lambda: server.view(table)["end_reason"] == "played_out")
