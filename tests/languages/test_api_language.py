"""Refusals and hints follow Accept-Language, and nothing else does."""

import json
import re
from pathlib import Path

import pytest
from django.utils import translation

from games.reviews.reasons import REASONS
from tests.support.accounts import new_mail
from tests.support.api import PASSWORD, Api
from tests.support.games import Game
from tests.support.in_process import Socket, http_client, on_a_loop
from whist_service.kernel import limits
from whist_service.kernel.languages import accepted_language
from whist_service.kernel.rate_counters import RateCounters
from whist_service.server.router import Router

NB = {"Accept-Language": "nb-NO,nb;q=0.9,en;q=0.8"}
NO_TABLE, INGEN_BORD = "There is no such table, or it is private.", "Bordet finnes ikke, eller er privat."
SEATS = {"N": "Nord", "E": "Øst", "S": "Sør", "W": "Vest"}


@pytest.mark.parametrize(
    "header", ["nb", "no", "nn", "nb-NO", "NN-no", "nb_NO", "no,en;q=0.5", "sv, nn;q=0.8, en;q=0.7", "en;q=0.2, nb"]
)
def test_these_get_norwegian(header):
    assert accepted_language(header) == "nb"


@pytest.mark.parametrize("header", ["", "*", "en-US", "de", "en,nb", "nb;q=0", "nob", "nb;q=x", ";,;", "é" * 5000])
def test_these_get_english(header):
    assert accepted_language(header) == "en-gb"


def test_only_the_detail_of_a_refusal_changes_and_only_for_that_request(api):
    me = api.guest()
    norwegian, english = (me.send("GET", "/tables/none", headers=headers) for headers in (NB, None))
    assert english.json()["detail"] == NO_TABLE
    assert norwegian.json() == english.json() | {"detail": INGEN_BORD}
    assert "Accept-Language" in english.headers["Vary"]
    assert translation.get_language() == "en-gb"


def test_the_rules_errors_name_seats_and_cards_in_words(api):
    game = Game(api)
    seat = game.view()["turn"]["seat"]
    other = next(each for each in "NESW" if each != seat and "SA" not in game.view(each)["hand"]["my_cards"])
    refused = game.players[other].send("POST", f"{game.path}/play", {"card": "SA"}, NB).json()
    assert refused["detail"] == f"Det er {SEATS[seat]} sin tur, og du sitter {SEATS[other]}."

    names = {"SA": "spar ess", "HT": "hjerter 10", "DQ": "ruter dame", "C2": "kløver 2", "CK": "kløver konge"}
    card = next(each for each in names if each not in game.view(seat)["hand"]["my_cards"])
    mutation = {"query": f'mutation {{ playCard(tableId: "{game.id}", card: {card}) {{ seq }} }}'}
    (error,) = game.mover.send("POST", "/graphql", mutation, NB).json()["errors"]
    assert (error["message"], error["extensions"]["code"]) == (f"Du har ikke {names[card]}.", "card_not_held")
    assert game.mover.graphql_error(mutation["query"])["message"] == f"You don't hold {card}."


def test_signing_up_and_in(api, settings, monkeypatch):
    api.account("north")

    def detail(path, username, password):
        return api.send("POST", path, {"username": username, "password": password}, NB).json()["detail"]

    assert detail("/auth/register", "north", PASSWORD) == "username: brukernavnet er opptatt."
    assert detail("/auth/register", "south", "æøå") == "password: Passordet er for kort. Det må ha minst 8 tegn."
    monkeypatch.setattr(limits, "counters", RateCounters())
    settings.RATE_LIMITS, settings.REDIS_URL = True, ""
    assert {detail("/auth/login", "north", "wrong") for _ in range(10)} == {"Feil brukernavn eller passord."}
    assert detail("/auth/login", "north", "wrong").startswith("Grensen for feil passord er nådd: 10 på 900 sekunder.")
    # Another language is no way round the limit.
    assert api.refused("POST", "/auth/login", {"username": "north", "password": "wrong"})["code"] == "rate_limited"


def test_a_hint_has_the_words_of_the_web_client_and_a_tag_for_each_language(api):
    source = (Path(__file__).parents[2] / "games/web/static/web/words/nb.js").read_text(encoding="utf-8")
    words = dict(re.findall(r'"hint\.why\.(\w+)": "(.*)"', source))
    game = Game(api, hints=True)
    english, norwegian = (game.mover.send("GET", f"{game.path}/hint", headers=headers) for headers in (None, NB))
    assert norwegian.json() == english.json() | {"reason": words[english.json()["code"]]}
    assert english.headers["ETag"] != norwegian.headers["ETag"]
    assert english.headers["Vary"] == "Authorization, Accept-Language"
    with translation.override("nb"):
        assert {code: translation.gettext(reason) for code, reason in REASONS.items()} == words


def test_names_that_are_stored_or_matched_stay_english(api):
    made = api.send("POST", "/auth/guest", {}, NB).json()
    assert made["user"]["name"] == "Guest"
    me = Api(api.http, **made)
    table = me.post("/tables", {"variant": "norwegian"}, 201)
    me.send("POST", f"/tables/{table['id']}/bots", {}, NB)
    for path in (f"/tables/{table['id']}", f"/tables/{table['id']}/events", "/me/devices"):
        assert me.send("GET", path, headers=NB).json() == me.get(path)
    assert me.view(table["id"])["seats"][1]["name"] == "Club bot"


def test_each_mail_is_in_the_language_in_which_its_owner_asked(api):
    body = {"username": "nord", "password": PASSWORD, "email": "nord@example.org"}
    api.send("POST", "/auth/register", body, NB)
    api.account("north", email="north@example.org")
    with translation.override("nb"):  # Whatever the thread that sends it has been doing.
        letters = {each.to[0]: each for each in new_mail()}
    assert letters["north@example.org"].subject == "Whist: Confirm your email address"
    assert letters["nord@example.org"].subject == "Whist: Bekreft e-postadressen din"
    assert letters["nord@example.org"].body.startswith("Denne adressen er oppgitt for en konto hos Whist.")


@pytest.fixture
def me(small_pools, api):
    return api.guest()


@on_a_loop
async def test_a_pooled_thread_keeps_no_language(me):
    async with http_client(Router()) as http:
        for headers, detail in [(NB, INGEN_BORD), ({}, NO_TABLE), (NB, INGEN_BORD)]:
            assert (await http.get("/api/v1/tables/none", headers=me.headers | headers)).json()["detail"] == detail
        assert "Spill nå" in (await http.get("/", headers=NB)).text
        assert "Play now" in (await http.get("/")).text


@on_a_loop
async def test_a_socket_has_the_language_of_its_handshake_or_of_its_first_message(me):
    app = Router()
    by_header, plain = await Socket(app, headers=[(b"accept-language", b"no")]).sign_in(me), Socket(app)
    await plain.sign_in(me)
    await (by_message := Socket(app)).receive()
    await by_message.ask(type="connection_init", payload=me.headers | NB)
    for socket, detail in [(by_header, INGEN_BORD), (plain, NO_TABLE), (by_message, INGEN_BORD)]:
        for field in ('mutation { startGame(tableId: "none")', 'subscription { tableUpdated(tableId: "none")'):
            answer = await socket.ask(type="subscribe", id=field[0], payload={"query": field + " { seq } }"})
            assert detail in json.dumps(answer)
        await socket.close()
