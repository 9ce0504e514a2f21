"""What the database holds, read table by table: no secret ever, and nothing of an account once it is deleted."""

import uuid

import pytest
from django.contrib.admin.models import CHANGE, LogEntry
from django.core.management import call_command
from django.db import connection

from accounts.models import User
from tests.access.world import EMAIL, NAME, TOURNAMENT, USERNAME
from tests.support.accounts import App, browser_of
from tests.support.api import PASSWORD
from whist_service.kernel import outbox

pytestmark = pytest.mark.django_db


def tables_holding(*texts):
    found = set()
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names():
            cursor.execute(f"SELECT * FROM {connection.ops.quote_name(table)}")
            stored = repr(cursor.fetchall()).lower()
            if any(text.lower() in stored for text in texts):
                found.add(table)
    return found


@pytest.fixture
def owner(world):
    """The world's owner, after leaving every further trace that a player can."""
    me, other, things = world.owner, world.other_organiser, world.things
    me.post(f"/tables/{things['waiting']}/chat", {"text": f"I am {NAME}"}, 201)
    me.post(f"/tables/{things['waiting']}/invitations", {"username": things["bystander_username"]}, 201)
    me.post(f"/tables/{things['finished']}/rematch")
    me.send("POST", "/tables", {"variant": "classic"}, {"Idempotency-Key": "1"})
    for one, another in ((me, world.outsider), (world.outsider, me)):
        one.call("PUT", f"/me/blocks/{another.id}")
        one.post("/reports", {"user_id": another.id, "reason": "abuse", "details": f"Ask {NAME}"}, 201)

    app = App(other)
    other.post("/webhooks", {"url": "https://receiver.example/", "app_id": app.id}, 201)
    app.pair(me), app.code(me), browser_of(me)
    LogEntry.objects.log_actions(other.id, User.objects.filter(id=me.id), CHANGE)

    path = f"/tournaments/{other.post('/tournaments', TOURNAMENT | {'individuals': False}, 201)['id']}"
    pair = {"username": USERNAME, "partner_username": world.seated.user["username"]}
    other.post(f"{path}/entrants", {"entrants": [pair], "bots": 3, "reason": f"{NAME} rang"}, 201)
    other.post(f"{path}/rounds/1/start")
    outbox.drain()
    me.post(f"/tables/{things['full']}/start")  # Its notices are still in the outbox.
    return me


def test_no_table_names_a_deleted_account(world, owner):
    traces = (owner.id, USERNAME, NAME, EMAIL)
    assert len({table.partition("_")[0] for table in tables_holding(*traces)}) >= 9, "every app should know the owner"
    owner.call("DELETE", f"/apps/{world.app.id}?delete_players=true", status=204)
    leaver, heir = User.objects.get(id=owner.id), User.objects.get(id=world.other_organiser.id)
    heir.organised_tournaments.add(*leaver.organised_tournaments.all())
    heir.organised_clubs.add(*leaver.organised_clubs.all())
    owner.call("DELETE", "/me", status=204)
    outbox.drain()
    assert tables_holding(*traces) == set()

    call_command("verify_tables")
    finished = world.things["finished"]
    assert [seat["name"] for seat in world.seated.view(finished)["seats"]].count("Deleted player") == 1
    assert world.seated.events(finished)[-1]["type"] == "game_finished"


def test_the_export_has_every_part_and_no_secret(world, owner):
    response = owner.send("GET", "/me/export")
    assert response.json()["account"]["email"] == EMAIL
    sections = response.json()["sections"]
    assert [name for name, content in sections.items() if not content] == []
    assert sections.keys() >= {
        "tables",
        "chat",
        "devices",
        "reports",
        "rating_history",
        "tournament_entries",
        "webhooks",
    }
    assert not [each for each in ("whist_", "whsec_", "PRIVATE KEY", "md5$") if each in response.text]
    assert owner.graphql("{ exportMyData { sections } }")["exportMyData"]["sections"].keys() == sections.keys()


def test_no_secret_is_stored_as_it_is(world):
    key = {"Idempotency-Key": str(uuid.uuid4())}
    guest = world.nobody.send("POST", "/auth/guest", None, key).json()
    app = App(world.owner, client_type="confidential")
    first = app.pair(world.seated)
    pairs = [each[name] for each in (first, app.refresh(first).json()) for name in ("access_token", "refresh_token")]
    secrets = [guest["token"], world.owner.token, world.keys["read"].token, app.identity["client_secret"], *pairs]
    assert tables_holding(*secrets, PASSWORD, *key.values()) == set()
