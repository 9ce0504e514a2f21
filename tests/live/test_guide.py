"""The examples in docs/clients.md, run as they are printed."""

import itertools
import re

import httpx

from tests.support.games import Game, against_bots
from tests.support.service import ROOT


def example(language):
    return re.search(rf"```{language}\n(.*?)```", (ROOT / "docs/clients.md").read_text(), re.DOTALL)[1]


def test_the_guides_client_plays_a_game_through_lost_answers(service, monkeypatch):
    me, guide, count = service.api().guest(), {}, itertools.count()
    table_id, deliver = against_bots(me, "norwegian"), httpx.HTTPTransport.handle_request

    def lose_some(transport, request):
        response = deliver(transport, request)
        if next(count) in (0, 5):
            response.close()
            raise httpx.ReadError("The answer was lost.")
        return response

    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(httpx.HTTPTransport, "handle_request", lose_some)
    exec(example("python"), guide)
    assert guide["play"](service.url, me.token, table_id)["end_reason"] == "played_out"


def test_the_guides_browser_client_tries_again_when_it_gets_no_ticket(service, browser):
    game = Game(service.api())
    script = f"""([token, id, last]) => new Promise((resolve, reject) => {{
        const seen = [], draw = () => {{}}, show = (event) => seen.push(event.seq) === last && resolve(seen);
        {example("js")}
        follow(id).catch(reject);
    }})"""
    last = game.view()["seq"]
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(service.url)
        page.route("**/stream-tickets", lambda route: route.abort(), times=1)
        assert page.evaluate(script, [game.players["N"].token, game.id, last]) == list(range(1, last + 1))
