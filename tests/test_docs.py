"""The docs' own examples, run as they are printed."""

import json
import re
import subprocess
import sys
from itertools import islice

import pytest

from tests.support.games import Game
from tests.support.readers import socket, stream
from tests.support.service import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def block(page, language):
    return re.search(rf"```{language}\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)[1]


def json_examples(page):
    return [json.loads(each) for each in re.findall(r"```json\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)]


def shape(value):
    """The keys and types at every level, without the values."""
    if isinstance(value, dict):
        return {key: shape(each) for key, each in value.items()}
    return [shape(each) for each in value] if isinstance(value, list) else type(value)


def game_of_the_examples(api):
    """Two cards into the second trick of the second hand. No single hand can reach this target."""
    game = Game(api, rules={"partners": "seats", "target": 9}, visibility="private", turn_seconds=600)
    game.play(turns=52 + 6)
    return game


def run(*command):
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.splitlines()


def test_the_readmes_first_game_is_played_to_the_end(service):
    lines = run("bash", "-e", "-c", block("README.md", "bash").replace("http://127.0.0.1:8000", service.url))
    dealt = re.findall(r"'(\w\w)'", lines[0])
    assert sorted(line.removeprefix("played ") for line in lines[1:-1]) == sorted(dealt)
    assert sum(map(int, re.findall(r"\d+", lines[-1]))) == len(dealt) == 13


@pytest.mark.slow
@pytest.mark.parametrize("variant", ["classic", "norwegian"])
def test_the_example_client_plays_a_game(service, variant):
    assert re.search(r"(NS|EW) won", run(sys.executable, ROOT / "examples/play.py", service.url, variant)[-1])


def test_the_rules_recipe_recomputes_a_deal(api):
    game = Game(api, rules={"hands": 2})
    fairness, recipe = game.play()["fairness"], {}
    exec(block("docs/rules.md", "python"), recipe)
    hand = game.players["N"].get(f"{game.path}/hands/2")
    assert recipe["cards_dealt"](fairness, 2, hand["dealer"]) == {
        seat: set(cards) for seat, cards in hand["cards"].items()
    }


def test_the_api_pages_examples_have_the_shape_of_real_responses(api):
    view, action, event, error = json_examples("docs/api.md")
    game = game_of_the_examples(api)
    real_view = game.mover.view(game.id)
    for hand in (view["hand"], real_view["hand"]):
        del hand["legal_cards"][1:]  # How many there are depends on the deal.
    assert shape(view) == shape(real_view)
    assert shape(event) == shape(game.mover.events(game.id)[-1])
    not_held = real_view["hand"]["trick"][0]["card"]
    assert shape(error) == shape(game.mover.refused("POST", f"{game.path}/actions", action | {"card": not_held}))


def test_the_raw_stream_has_the_messages_and_fields_of_a_real_one(service):
    printed = re.findall(r"^(?:event: (\w+)|id: \d+)\ndata: (.*)", block("docs/clients.md", "text"), re.MULTILINE)
    game = game_of_the_examples(service.api())
    mover, view = game.mover, game.mover.view(game.id)
    with stream(mover, f"{game.path}/stream?after={view['seq'] - 1}") as messages:
        real = [next(messages) for _ in range(5)]
        mover.move(view)
        real += islice((each for each in messages if each[0] not in ("presence", "heartbeat")), 2)
    assert [name or "event" for name, _ in printed] == [name for name, _ in real]
    # The snapshot is printed in part.
    assert [json.loads(data).keys() for _, data in printed[1:]] == [data.keys() for _, data in real[1:]]


def test_the_graphql_pages_documents_run(service):
    follow, play, home, standings = re.findall(
        r"```graphql\n(.*?)```", (ROOT / "docs/graphql.md").read_text(), re.DOTALL
    )
    game = Game(service.api())
    with socket(me := game.mover) as opened:
        opened.subscribe(follow, table=game.id)
        view = next(views := opened.results())
        me.graphql(play, table=game.id, card=(card := view["hand"]["legalCards"][0]), turn=view["turn"]["number"])
        assert next(views)["hand"]["trick"] == [{"seat": view["mySeat"], "card": card}]
    assert [each["id"] for each in me.graphql(home)["me"]["tables"]["items"]] == [game.id]
    assert me.graphql_error(standings, tournament="none")["message"] == "There is no such tournament."


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_to_a_file_and_a_heading(page):
    def anchors(path):
        headings = re.findall(r"^#+ (.*)", path.read_text(), re.MULTILINE)
        return {re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings}

    for name, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / name if name else page
        assert target.exists(), name
        assert not anchor or anchor in anchors(target), f"{name}#{anchor}"


@pytest.mark.parametrize("page", ["architecture.md", "development.md"])
def test_the_files_and_functions_that_a_maintainers_page_names_exist(page):
    text = " ".join((ROOT / "docs" / page).read_text().split())
    path = r"`((?:accounts|games|tests|whist_service)/[\w/.]+)`"
    assert [name for name in re.findall(path, text) if not (ROOT / name).exists()] == []
    for name, file in re.findall(rf"`(\w+)` in {path}", text):
        if file.endswith(".py"):
            assert re.search(rf"(def|class) {name}\b|^{name} =", (ROOT / file).read_text(), re.MULTILINE), (name, file)
