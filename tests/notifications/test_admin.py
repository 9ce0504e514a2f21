from accounts.models import User
from games.notifications.models import Delivery, Destination, PushCredentials
from tests.support import daily
from tests.support.games import against_bots
from tests.support.notifications import app_of, work
from tests.support.receivers import Reply
from whist_service.kernel import outbox

ADMIN = "/admin/notifications"


def test_an_admin_reads_the_logs_and_manages_webhooks_but_sees_no_secret(api, client, receiver):
    player, receiver.reply = api.account(), Reply(503)
    hook = player.post("/webhooks", {"url": f"{receiver.url}/secret-path", "label": "<b>Mine</b>"}, 201)
    push = PushCredentials.objects.create(app_id=app_of(player), provider="fcm", identity="example-1", sealed="sealed!")
    body = {"provider": "fcm", "token": "device-token", "app_id": push.app_id}
    device = player.post("/me/push-devices", body, 201)
    client.force_login(User.objects.create_superuser("admin", "x"))

    def act(model, action, row_id, **more):
        form = {"action": action, "_selected_action": row_id} | more
        return client.post(f"{ADMIN}/{model}/", form, follow=True).text

    assert "Pings queued: 1" in act("webhook", "ping", hook["id"])
    work()
    delivery = Delivery.objects.get()
    rows = {"webhook": hook["id"], "pushdevice": device["id"], "pushcredentials": push.pk, "delivery": delivery.id}
    for model, row_id in rows.items():
        for page in (f"{ADMIN}/{model}/", f"{ADMIN}/{model}/?q=a", f"{ADMIN}/{model}/{row_id}/change/"):
            response = client.get(page)
            assert response.status_code == 200
            hidden = (hook["secret"], "secret-path", "device-token", "sealed!", "<b>Mine")
            assert not any(each in response.text for each in hidden)
    assert "Answered 503" in client.get(f"{ADMIN}/delivery/?destination={hook['id']}").text
    assert client.post(f"{ADMIN}/delivery/{delivery.id}/delete/", {"post": "yes"}).status_code == 403

    act("webhook", "disable", hook["id"])
    assert "is disabled" in act("delivery", "redeliver", delivery.id)
    act("webhook", "enable", hook["id"])
    act("delivery", "redeliver", delivery.id)
    work()
    assert len(receiver.requests) == 2
    act("webhook", "delete_selected", hook["id"], post="yes")
    act("pushcredentials", "delete_selected", push.pk, post="yes")
    assert not Destination.objects.exists() and not Delivery.objects.exists()


def test_no_delivery_shows_staff_how_a_daily_board_went(api, client, receiver):
    player = api.account()
    player.post("/webhooks", {"url": receiver.url}, 201)
    board, ordinary = daily.finish(player), against_bots(player)
    player.post(f"/tables/{ordinary}/concede")
    outbox.drain()
    client.force_login(User.objects.create_superuser("admin", "x"))
    for table_id in board, ordinary:
        delivery = Delivery.objects.get(table_id=table_id, kind="game_over")
        page = client.get(f"{ADMIN}/delivery/{delivery.id}/change/").text
        assert ("&quot;score&quot;" in page) == (table_id == ordinary)
        assert ("Hidden: a daily board" in page) == (table_id == board)
