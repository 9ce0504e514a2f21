"""Guests who send costly requests, at a real service with its limits on."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.games import Game, against_bots, play_my_turns
from tests.support.metrics import metric
from tests.support.service import Service, free_port

pytestmark = pytest.mark.slow

_DEAL = '[Board "{}"]\n[Dealer "N"]\n[Deal "N:AKQJT98765432... .AKQJT98765432.. ..AKQJT98765432. ...AKQJT98765432"]\n\n'


@pytest.fixture(scope="module")
def limited(postgresql):
    service = Service(postgresql, env={"WHIST_RATE_LIMITS": "on", "WHIST_WORK_SECONDS": "1"})
    service.commands["web0"] += ["--metrics-port", str(free_port())]
    with service:
        yield service


def aliased_query(greedy):
    play_my_turns(greedy, table_id := against_bots(greedy, rules={"hands": 4}))
    fields = "events { seq at type ... on CardPlayed { seat card turn by } }"
    aliases = " ".join(f'e{number}: events(tableId: "{table_id}") {{ {fields} }}' for number in range(10))
    return "/graphql", json.dumps({"query": f"{{ {aliases} }}"}).encode(), {"Content-Type": "application/json"}


def long_pbn(_greedy):
    return "/deals/parse", "".join(map(_DEAL.format, range(1, 4000))).encode(), {}


@pytest.mark.parametrize("costly", [aliased_query, long_pbn])
def test_a_greedy_guest_is_refused_and_can_still_move_and_so_can_the_hall(limited, costly):
    game, port = Game(limited.api()), int(limited.commands["web0"][-1])
    view, before = (greedy := game.mover).view(game.id), metric(port, "whist_throttled_requests_total", limit="cpu")
    request = costly(greedy)

    def until_refused(_):
        return next(a for _ in range(100) if "rate_limited" in (a := greedy.send("POST", *request)).text[:1000])

    with ThreadPoolExecutor(8) as threads:
        refusals = threads.map(until_refused, range(8))
        assert limited.api().account().get("/me")
        assert Game(limited.api()).play(8)["turn"]["number"] == 9
        for refusal in refusals:
            assert (refusal.status_code, "CPU time" in refusal.text) == (429, True)
            assert 0 < int(refusal.headers["Retry-After"]) <= 60
    assert greedy.move(view)["turn"]["number"] == 2
    assert metric(port, "whist_throttled_requests_total", limit="cpu") >= before + 8
    assert metric(port, "whist_shed_requests_total") == 0
