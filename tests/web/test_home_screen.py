"""/play as an installed app. Only the browser's push service is stood in for, since it is remote."""

import json

import pytest
from playwright.sync_api import expect

from tests.notifications.test_push import KEYS
from tests.support.api import eventually
from tests.support.games import Game
from tests.support.pages import press

pytestmark = pytest.mark.slow
SUBSCRIPTION = {"endpoint": "https://push.example.test/1", "keys": KEYS}
SUBSCRIBE = f"PushManager.prototype.subscribe = async () => ({{ toJSON: () => ({json.dumps(SUBSCRIPTION)}) }})"
HIDE = """() => {
  Object.defineProperty(document, "hidden", { value: true });
  document.dispatchEvent(new Event("visibilitychange", { bubbles: true }));
}"""


def follow_notifications(page, tools):
    """Gives a function that lists the title and tag of each notification that Chromium has shown.

    Polling `getNotifications()` won't do: Chromium forgets a notification that it is about to show at that moment.
    """
    events, which = [], {"service": "notifications"}
    tools.on(
        "BackgroundService.backgroundServiceEventReceived", lambda got: events.append(got["backgroundServiceEvent"])
    )
    tools.send("BackgroundService.setRecording", which | {"shouldRecord": True})
    tools.send("BackgroundService.startObserving", which)

    def shown():
        page.wait_for_timeout(20)  # Playwright hears events only during a call.
        displayed = [event for event in events if event["eventName"] == "Notification displayed"]
        titles = [pair["value"] for event in displayed for pair in event["eventMetadata"] if pair["key"] == "Title"]
        return list(zip(titles, (event["instanceId"] for event in displayed), strict=True))

    return shown


def test_chromium_finds_nothing_against_installing_it(visit):
    page = visit("/play")
    tools = page.context.new_cdp_session(page)
    assert tools.send("Page.getAppManifest")["errors"] == []
    obstacles = tools.send("Page.getInstallabilityErrors")["installabilityErrors"]
    assert {each["errorId"] for each in obstacles} <= {"in-incognito"}


def test_a_turn_is_told_by_a_push_and_by_a_tab_in_the_background(visit, service):
    service.run("web_push", "operator@example.test")
    game = Game(service.api(), rules={"partners": "seats"}, turn_seconds=86_400)
    me = game.players["S"]
    page = visit("/", me, permissions=["notifications"])
    page.add_init_script(SUBSCRIBE)
    page.route_web_socket("**", lambda socket: socket.close())
    page.route("**/me/stream*", lambda route: route.abort())
    page.goto("/play")
    page.get_by_role("button", name="Your account").click()
    press(page, "Notify me of my turns")
    expect(page.get_by_text("Notifications are on.")).to_be_visible()
    assert [each["provider"] for each in me.get("/me/push-devices")["items"]] == ["web_push"]

    tools, workers = page.context.new_cdp_session(page), []
    tools.on("ServiceWorker.workerRegistrationUpdated", lambda update: workers.extend(update["registrations"]))
    tools.send("ServiceWorker.enable")
    eventually(lambda: page.wait_for_timeout(50) or workers)
    shown = follow_notifications(page, tools)
    push = json.dumps({"title": "Game over", "body": "See how it ended.", "tag": "other", "data": {}})
    whom = {"origin": service.url, "registrationId": workers[0]["registrationId"]}
    tools.send("ServiceWorker.deliverPushMessage", whom | {"data": push})
    eventually(lambda: shown() == [("Game over", "other")])

    # The first turn comes before the tab's stream has opened, and the second on that stream.
    page.evaluate(HIDE)
    game.play(1)
    page.unroute("**/me/stream*")
    page.evaluate("dispatchEvent(new Event('online'))")
    eventually(lambda: shown()[1:] == [("Your turn", game.id)])
    while game.play(1)["turn"]["seat"] != "S":
        pass
    eventually(lambda: shown()[1:] == [("Your turn", game.id)] * 2)
    press(page, "Turn off")
    eventually(lambda: me.get("/me/push-devices")["items"] == [])
