"""The pages that document the APIs. `visit` fails a test whose page reaches for another host."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.support.api import eventually


def run(page, example=None):
    if example:
        page.get_by_role("button", name=example).click()
    page.get_by_role("button", name="Run").click()
    expect(page.get_by_role("status")).to_have_text("OK")
    return json.loads(page.get_by_role("region", name="Answer").inner_text())["data"]


def as_guest(page):
    page.get_by_role("button", name="Get a guest token").click()
    expect(page.get_by_role("status")).to_have_text("Signed in as a guest")


@pytest.mark.slow
def test_the_explorers_examples_play_a_card(visit):
    page = visit("/graphql")
    page.get_by_role("button", name="Run").click()
    expect(page.get_by_role("status")).to_have_text("Get a guest token first")
    as_guest(page)

    table_id = run(page, "Make a table")["createTable"]["id"]
    legal = run(page, "Start against bots")["startGame"]["hand"]["legalCards"]
    assert run(page, "Play a card")["playCard"]["hand"]["trick"] == [{"seat": "E", "card": legal[0]}]
    assert run(page, "Look at the table")["table"]["status"] == "PLAYING"
    assert [table["id"] for table in run(page, "My tables")["myTables"]["items"]] == [table_id]

    page.get_by_role("button", name="Follow it live").click()
    page.get_by_role("button", name="Run").click()
    expect(page.get_by_role("region", name="Answer")).to_contain_text(f'"card": "{legal[0]}"')
    page.get_by_role("button", name="Stop").click()
    expect(page.get_by_role("status")).to_have_text("Stopped")


@pytest.mark.slow
def test_the_explorer_browses_the_schema_and_writes_a_query(visit):
    page = visit("/graphql")
    as_guest(page)
    schema = page.get_by_role("complementary", name="Schema")
    schema.get_by_role("link", name="Table", exact=True).first.click()
    expect(schema).to_contain_text("mySeat: Seat")

    schema.get_by_role("searchbox").fill("createtable")
    schema.get_by_role("button", name="Try createTable").click()
    page.get_by_label("Variables").fill("{variant")
    page.keyboard.press("Control+Enter")
    expect(page.get_by_role("region", name="Answer")).to_contain_text("The variables are not JSON")
    page.get_by_label("Variables").fill('{"variant": "NORWEGIAN"}')
    assert run(page)["createTable"]["rules"]["target"] == 13


@pytest.mark.slow
def test_the_rest_docs_find_a_route_by_its_path(visit):
    page = visit("/api/v1/docs")
    page.get_by_placeholder("Find a route").fill("/Rematch")
    expect(page.locator('[data-path^="/api/"]')).to_have_text([re.compile("rematch")])


@pytest.mark.slow
def test_the_rest_docs_examples_play_a_card(visit):
    page = visit("/api/v1/docs", viewport={"width": 1000, "height": 4000})
    routes = {
        "create_guest": "post /api/v1/auth/guest",
        "create_table": "post /api/v1/tables Make",
        "add_bots": "post /api/v1/tables/{table_id}/bots",
        "start_game": "post /api/v1/tables/{table_id}/start",
        "table": "get /api/v1/tables/{id} What",
        "play_card": "post /api/v1/tables/{table_id}/play",
    }

    def execute(name, body=None, **path):
        # Swagger UI draws only the routes that are in sight, so each is looked up.
        page.get_by_placeholder("Find a route").fill(routes[name])
        route = page.locator(f".opblock[id$='-{name}']")
        route.locator(".opblock-summary-control").click()
        for parameter, value in path.items():
            route.locator(f"[data-param-name={parameter}] input").fill(value)
            route.locator(f"[data-param-name={parameter}] input").blur()
        if body:
            route.locator("textarea").fill(json.dumps(body))
        with page.expect_response("**/api/v1/**") as sent:
            route.get_by_role("button", name="Execute").click()
        assert sent.value.ok, sent.value.text()
        route.locator(".opblock-summary-control").click()
        return sent.value.json()

    token = execute("create_guest")["token"]
    page.get_by_role("button", name="Authorize", exact=True).click()
    page.locator(".modal-ux input").fill(token)
    page.locator(".modal-ux .authorize").click()
    page.locator(".modal-ux .btn-done").click()
    table_id = execute("create_table")["id"]
    execute("add_bots", table_id=table_id)
    execute("start_game", table_id=table_id)
    view = eventually(lambda: (seen := execute("table", id=table_id))["hand"]["legal_cards"] and seen)
    assert view["turn"]["deadline"] is None
    card = view["hand"]["legal_cards"][0]
    assert card not in execute("play_card", {"card": card}, table_id=table_id)["hand"]["my_cards"]
