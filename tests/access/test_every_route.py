"""Every route and GraphQL field against every kind of caller. The table is in table.py."""

from functools import partial

import pytest
from django.db import transaction
from django.test import Client
from django.urls import URLResolver, get_resolver
from django.utils.regex_helper import normalize
from strawberry.utils.str_converters import to_camel_case

from tests.access import asking
from tests.access.table import KINDS, LOGGED_IN_PAGES, OPEN_PAGES, ORGANISER_PAGES, ROWS, SUBSCRIPTIONS
from tests.support.accounts import App, browser_of
from whist_service.kernel.api.operations import all_operations

pytestmark = pytest.mark.django_db
OPERATIONS = {each.name: each for each in all_operations()}


def routes(resolver=None, prefix="", namespace=""):
    """(name, an example path, the view) for each of Django's URL patterns."""
    for each in (resolver or get_resolver()).url_patterns:
        (template, parameters), *_ = normalize(each.pattern.regex.pattern)
        path = prefix + template % dict.fromkeys(parameters, "1")
        if isinstance(each, URLResolver):
            yield from routes(each, path, f"{namespace}{each.namespace}:" if each.namespace else namespace)
        else:
            yield f"{namespace}{each.name or path}", f"/{path}", each.callback


def test_nothing_is_missing_from_the_table():
    served, pages = set(), set()
    for name, _, view in routes():
        if operations := getattr(getattr(view, "cls", None), "operations", None):
            served |= {each.name for each in operations.values()}
        elif name in OPEN_PAGES or not name.startswith("admin:"):
            pages.add(name)
    assert served | set(OPERATIONS) == set(ROWS), "give each new route a row in tests/access/table.py"
    asked_in_graphql = {to_camel_case(name) for name in ROWS if not OPERATIONS[name].graphql}
    assert set(asking.FIELDS) == asked_in_graphql | set(SUBSCRIPTIONS)
    assert pages == OPEN_PAGES | LOGGED_IN_PAGES | ORGANISER_PAGES


@pytest.mark.parametrize("name", ROWS)
def test_each_caller_gets_what_the_table_says(world, name):
    row, operation, ways = ROWS[name], OPERATIONS[name], {}
    if operation.path:
        ways["REST"] = partial(asking.in_rest, operation=operation)
    if not operation.graphql:
        ways["GraphQL"] = partial(asking.in_graphql, name=to_camel_case(name))
    got = {}
    for kind in KINDS:
        arguments = asking.filled(row, world.things_for(kind))
        for way, ask in ways.items():
            with transaction.atomic():
                got[kind, way] = ask(world.caller(kind, row.scope), arguments=arguments)
                transaction.set_rollback(True)
    assert got == {(kind, way): row.expected(kind) for kind in KINDS for way in ways}


def test_an_untrusted_app_gets_no_servers_token(world):
    answer = App(world.owner, client_type="confidential").send(grant_type="client_credentials")
    assert (answer.status_code, answer.json()["error"]) == (400, "unauthorized_client")


def test_a_server_is_an_outsider_at_its_developers_own_table(world):
    assert world.server.refused("GET", f"/tables/{world.things['playing']}")["code"] == "not_found"


def test_a_delete_whose_id_is_left_out_deletes_nothing():
    deleted = {each.path for each in OPERATIONS.values() if each.method == "DELETE"}
    assert not deleted & {path.rpartition("/{")[0] for path in deleted if path.endswith("}")}


def test_only_its_invitee_or_its_sender_dismisses_an_invitation(world):
    """The route answers 204 to anyone, so the table can't tell."""
    world.outsider.call("DELETE", f"/invitations/{world.things['invitation']}", status=204)
    assert world.things["invitation"] in [each["id"] for each in world.owner.get("/invitations")["items"]]


def test_a_page_that_is_not_open_asks_for_a_login(world):
    """A token opens no page, and a player's login opens none of the admin's."""
    with_token, player = Client(headers=world.owner.headers), browser_of(world.outsider)
    for name, path, _ in routes():
        if name in LOGGED_IN_PAGES:
            assert with_token.post(path)["Location"].startswith("/account/login"), name
        elif (name in ORGANISER_PAGES or name.startswith("admin:")) and name not in (
            *OPEN_PAGES,
            "admin:logout",
            "admin:app_list",
        ):
            for client in (with_token, player):
                assert client.post(path).get("Location", "").startswith("/admin/login"), name
