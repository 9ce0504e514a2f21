import re
from datetime import UTC, datetime, timedelta

import pytest
from django.db import transaction
from django.utils import timezone
from standardwebhooks import Webhook, WebhookVerificationError

from accounts.models import User
from games.notifications import fanout, schedule
from games.notifications.models import Delivery, Destination
from tests.support.accounts import App
from tests.support.games import Game
from tests.support.notifications import app_of, credential, revoke, work
from tests.support.receivers import Receiver, Reply
from whist_service.kernel import notices, outbox
from whist_service.kernel.notices import Notice, NoticeKind


class Hook:
    def __init__(self, owner, url, **more):
        made = owner.post("/webhooks", {"url": url} | more, 201)
        self.owner, self.id, self.secret, self.path = owner, made["id"], made["secret"], f"/webhooks/{made['id']}"

    def ping(self):
        return self.owner.post(f"{self.path}/ping", status=201)

    def log(self, query=""):
        return self.owner.get(f"{self.path}/deliveries?limit=100{query}")["items"]


def tell(*players, kind=NoticeKind.ROUND_STARTED):
    notices.send([Notice(kind, player.id, timezone.now(), tournament_id="cup", round=2) for player in players])


def told_of(receiver):
    return sorted(request.json()["data"]["user_id"] for request in receiver.requests)


def test_a_whole_game_is_told_in_messages_that_verify_and_hold_no_card(api, receiver):
    player = api.account()
    hook = Hook(player, f"{receiver.url}/whist?key=1")
    game = Game(api, players=[player, api.guest(), api.guest(), api.guest()])
    game.play()
    work()

    messages = [Webhook(hook.secret).verify(request.body, request.headers) for request in receiver.requests]
    assert sorted(each["type"] for each in messages) == ["game_over", "game_started", *["your_turn"] * 13]
    assert {(each["data"]["user_id"], each["data"]["table_id"]) for each in messages} == {(player.id, game.id)}
    assert {request.path for request in receiver.requests} == {"/whist?key=1"}
    assert not any(re.search(rb'"[SHDC][2-9TJQKA]"', request.body) for request in receiver.requests)
    assert {each["id"] for each in hook.log("&status=delivered")} == {
        r.headers["webhook-id"] for r in receiver.requests
    }
    with pytest.raises(WebhookVerificationError):
        Webhook(Hook(player, receiver.url).secret).verify(receiver.requests[0].body, receiver.requests[0].headers)


def test_only_the_chosen_kinds_are_sent_and_only_once_committed(api, receiver):
    player = api.account()
    Hook(player, receiver.url, kinds=["round_started"])
    with transaction.atomic():
        tell(player)
        transaction.set_rollback(True)
    tell(player, kind=NoticeKind.TOURNAMENT_FINISHED)
    tell(player)
    work()
    assert [(each.json()["type"], each.json()["data"]["round"]) for each in receiver.requests] == [("round_started", 2)]


def test_a_receiver_that_is_down_for_a_day_loses_nothing_and_is_not_hammered(api, later):
    player = api.account()
    with Receiver() as receiver:
        hook = Hook(player, receiver.url)
    tell(*[player] * 30)
    for step in [5] * 12 + [300] * 12 + [3600] * 23:
        work()
        later(seconds=step)
    assert {each["status"] for each in hook.log()} == {"pending"}
    assert 30 < sum(each["attempt_count"] for each in hook.log()) < 60
    assert hook.log()[-1]["attempts"][0]["error"] == "Could not connect."
    assert player.get(hook.path)["failing_since"]

    with Receiver(port=receiver.port) as back:
        later(minutes=10)
        work()
    assert sorted(request.headers["webhook-id"] for request in back.requests) == sorted(e["id"] for e in hook.log())
    assert len(hook.log("&status=delivered")) == 30
    assert player.get(hook.path)["failing_since"] is None


def test_one_message_that_always_fails_backs_off_and_holds_up_no_other(api, receiver, later):
    player = api.account()
    hook = Hook(player, receiver.url)
    receiver.reply = lambda request: Reply(400 if request.json()["type"] == "ping" else 200)
    hook.ping()
    waits = []
    for _ in range(7):
        work()
        waits.append((Delivery.objects.get(kind="ping").due_at - timezone.now()).total_seconds())
        tell(player)
        later(seconds=waits[-1])
    work()
    assert waits == pytest.approx([5, 30, 120, 600, 1800, 3600, 3600], rel=0.11, abs=3)
    assert len(hook.log("&status=delivered")) == 7


def test_retry_after_is_obeyed(api, receiver, later):
    hook = Hook(api.account(), receiver.url)
    receiver.reply = Reply(429, headers=[("Retry-After", "900")])
    hook.ping()
    for expected in (1, 1, 2):
        work()
        assert len(receiver.requests) == expected
        later(minutes=10)


def test_after_three_days_it_gives_up_and_a_redelivery_keeps_the_id(api, receiver, later):
    player = api.account()
    hook, receiver.reply = Hook(player, receiver.url), Reply(500)
    first = hook.ping()
    work()
    later(days=3, minutes=1)
    work()
    assert [each["status"] for each in hook.log()] == ["failed"]
    again = f"{hook.path}/deliveries/{first['id']}/redeliver"
    assert player.refused("POST", again)["code"] == "conflict"

    receiver.reply = Reply()
    assert player.call("PATCH", hook.path, {"enabled": True})["enabled"]
    assert player.post(again)["status"] == "pending"
    work()
    assert [attempt["status"] for attempt in hook.log()[0]["attempts"]] == [500, 500, 204]
    assert {request.headers["webhook-id"] for request in receiver.requests} == {first["id"]}


def test_gone_disables_a_webhook_and_its_log_expires(api, receiver, later):
    player = api.account()
    hook, receiver.reply = Hook(player, receiver.url), Reply(410)
    tell(*[player] * 9)
    work()
    tell(player)
    later(days=4)
    work()
    assert not player.get(hook.path)["enabled"]
    assert (len(receiver.requests), len(hook.log("&status=pending"))) == (8, 1)
    schedule.expire()
    assert len(hook.log("&status=failed")) == 9
    later(days=4)
    schedule.expire()
    assert hook.log() == []


def test_a_job_that_was_lost_or_died_is_run_again(api, receiver, later):
    hook = Hook(api.account(), receiver.url)
    hook.ping()
    assert schedule.acquire_lease(hook.id) and not schedule.acquire_lease(hook.id)
    work()
    assert not receiver.requests
    later(seconds=schedule.LEASE.total_seconds())
    work()
    assert len(receiver.requests) == 1


def test_failing_webhooks_leave_threads_for_the_others(api, receiver):
    hooks = [Hook(owner, receiver.url) for owner in (api.guest(), api.guest()) for _ in range(6)]
    Destination.objects.exclude(id=hooks[-1].id).update(failures=3)
    for hook in hooks:
        hook.ping()
    served = Destination.objects.exclude(lease="")
    assert served.count() == schedule.MAX_FAILING_IN_FLIGHT + 1 and served.filter(id=hooks[-1].id).exists()


def test_a_rotated_secret_signs_beside_the_new_one_for_a_day(api, receiver, later):
    player = api.account()
    hook = Hook(player, receiver.url)
    new = player.post(f"{hook.path}/secret", status=201)["secret"]
    for _ in range(2):
        hook.ping()
        work()
        later(hours=25)
    during, after = receiver.requests
    assert all(Webhook(each).verify(during.body, during.headers)["type"] == "ping" for each in (hook.secret, new))
    assert after.headers["webhook-signature"] == Webhook(new).sign(
        after.headers["webhook-id"],
        datetime.fromtimestamp(int(after.headers["webhook-timestamp"]), UTC),
        after.body,
    )
    assert new[6:] not in str(Destination.objects.values().get()) + str(player.get("/webhooks"))


def test_a_changed_secret_key_is_explained_and_a_rotation_mends_it(api, receiver, settings):
    hook = Hook(api.account(), receiver.url)
    settings.SECRET_KEY = "another"
    hook.ping()
    work()
    assert "secret key has changed" in hook.log()[0]["attempts"][0]["error"]
    hook.owner.post(f"{hook.path}/secret", status=201)
    hook.ping()
    work()
    assert hook.log()[0]["status"] == "delivered"


def test_an_apps_webhook_hears_only_of_those_who_let_it_read(api, receiver):
    developer, reader, player_only, of_another_app, leaver, suspended = (api.account() for _ in range(6))
    app_id = app_of(developer)
    Hook(developer, receiver.url, app_id=app_id)
    grant = credential(leaver, app_id=app_id)
    for each in (reader, reader, suspended):
        credential(each, app_id=app_id)
    credential(player_only, ["play"], app_id)
    credential(of_another_app, app_id=app_of(developer))
    tell(developer, reader, player_only, of_another_app, leaver, suspended)
    outbox.drain()
    revoke(grant)
    User.objects.filter(id=suspended.id).update(is_active=False)
    work()
    assert told_of(receiver) == [reader.id] == [each.user_id for each in Delivery.objects.all()]
    assert reader.refused("POST", "/webhooks", {"url": receiver.url, "app_id": app_id})["code"] == "not_found"
    body = {"url": receiver.url, "app_id": app_id}
    assert credential(developer).refused("POST", "/webhooks", body)["code"] == "forbidden"


def test_a_webhook_ends_with_the_key_that_made_it_and_outlasts_a_sign_in(api, receiver, later):
    player = api.account()
    revoked, expiring = credential(player), credential(player, expires_at=timezone.now() + timedelta(hours=1))
    mine, *others = (Hook(owner, f"{receiver.url}/{n}") for n, owner in enumerate([player, revoked, expiring]))
    assert len(player.get("/webhooks")["items"]) == 3
    assert [each["id"] for each in revoked.get("/webhooks")["items"]] == [others[0].id]
    for stranger in (revoked, api.account()):
        for method, tail in [("GET", ""), ("PATCH", ""), ("DELETE", ""), ("GET", "/deliveries"), ("POST", "/secret")]:
            assert stranger.refused(method, mine.path + tail)["code"] == "not_found"
    player.post("/auth/logout", status=204)
    tell(player)
    outbox.drain()
    revoke(revoked)
    later(hours=2)
    work()
    assert [request.path for request in receiver.requests] == ["/0"]


def test_an_account_is_exported_without_secrets_and_deleted_without_trace(api, receiver):
    developer, player = api.account(), api.account()
    app_id = app_of(developer)
    Hook(developer, receiver.url, app_id=app_id)
    hook = Hook(player, receiver.url)
    credential(player, app_id=app_id)
    tell(player)
    work()
    export = player.get("/me/export")["sections"]
    assert [each["id"] for each in export["webhooks"]] == [hook.id] and len(export["deliveries"]) == 2
    assert hook.secret not in str(export)

    tell(player)
    player.call("DELETE", "/me", status=204)
    work()
    assert player.id not in str([*Destination.objects.values(), *Delivery.objects.values()])
    assert len(receiver.requests) == 2


def test_players_with_no_destination_cost_two_queries_a_batch(api, django_assert_num_queries):
    batch = [Notice(NoticeKind.YOUR_TURN, api.guest().id, timezone.now(), "table") for _ in range(20)]
    with django_assert_num_queries(2):
        fanout.queue_deliveries(batch)
    assert len(notices.topic.rows(batch[:1])) == 1


def test_the_number_of_webhooks_is_limited(api, receiver):
    player = api.guest()
    hooks = [Hook(player, receiver.url) for _ in range(10)]
    assert "10 webhooks" in player.refused("POST", "/webhooks", {"url": receiver.url})["detail"]
    player.call("DELETE", hooks[0].path, status=204)
    Hook(player, receiver.url)


def test_graphql_makes_a_webhook_and_reads_its_log(api, receiver):
    player = api.account()
    create = "mutation($url: String!) { createWebhook(url: $url, kinds: [ROUND_STARTED]) { id secret } }"
    made = player.graphql(create, url=receiver.url)["createWebhook"]
    tell(player)
    work()
    log = "query($id: ID!) { webhookDeliveries(webhookId: $id) { items { status message { data { round } } } } }"
    items = player.graphql(log, id=made["id"])["webhookDeliveries"]["items"]
    assert items == [{"status": "DELIVERED", "message": {"data": {"round": 2}}}]


def test_an_app_that_refreshes_for_fewer_scopes_still_hears_of_its_player(api, receiver):
    developer, player = api.account(), api.account()
    app = App(developer)
    Hook(developer, receiver.url, app_id=app.id)
    assert app.refresh(app.pair(player), scope="play").json()["scope"] == "play"
    tell(player)
    work()
    assert told_of(receiver) == [player.id]
