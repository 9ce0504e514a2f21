import time
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection
from django.db.models import F
from django.test.utils import CaptureQueriesContext

from accounts import signals
from accounts.models import Block, User
from games.live import presence
from games.lobby.matchmaking import matcher
from games.lobby.models import QueueEntry
from games.ratings.models import Record
from games.tables.models import Participant
from tests.support.api import eventually
from tests.support.clock import run_out
from tests.support.games import Game, against_bots

CLASSIC = {"variant": "classic"}


def enter(player, **preferences):
    return player.post("/matchmaking", CLASSIC | preferences, 201)


def queued(api, count, **preferences):
    players = [api.guest() for _ in range(count)]
    for player in players:
        enter(player, **preferences)
    return players


def statuses(players):
    return [each.get("/matchmaking")["status"] for each in players]


def game_of(player):
    return player.view(player.get("/matchmaking")["table_id"])


def match_after(seconds):
    earlier = {name: F(name) - timedelta(seconds=seconds) for name in ("since", "absent_since")}
    QueueEntry.objects.update(**earlier)
    matcher.match()


def go_away(player, monkeypatch):
    monkeypatch.setattr(presence, "SECONDS_TO_RECONNECT", 0)
    presence.hold(player.id)
    presence.release(player.id, is_leaving=True)


def test_four_of_one_variant_and_pace_are_seated_and_told(api):
    others = queued(api, 1, pace="slow") + queued(api, 1, variant="norwegian", pace="fast")
    players = queued(api, 4, pace="fast")
    matcher.match()
    assert statuses(others + players) == ["waiting"] * 2 + ["matched"] * 4
    view = game_of(players[0])
    assert (view["status"], view["turn_seconds"]) == ("playing", 10)
    assert {each["user_id"] for each in view["seats"]} == {each.id for each in players}
    told = players[3].get("/me/notices")["notices"]
    assert [each["table_id"] for each in told if each["kind"] == "match_found"] == [view["id"]]


def test_ratings_and_blocks_decide_who_is_left_out(api):
    players = queued(api, 6)
    Record.objects.create(user_id=players[1].id, variant="classic", mu=45)
    Block.objects.create(blocker_id=players[2].id, blocked_id=players[0].id)
    matcher.match()
    assert statuses(players) == ["matched", "waiting", "waiting", "matched", "matched", "matched"]


def test_a_pair_waits_for_its_partner_and_sits_together(api):
    queued(api, 2)
    me, partner = api.guest(), api.guest()
    code = {"pair_code": enter(me, as_pair=True, bots_after_seconds=0)["pair_code"].lower()}
    matcher.match()
    assert statuses([me]) == ["awaiting_partner"]
    assert partner.post("/matchmaking/pair", code) == partner.post("/matchmaking/pair", code)
    assert api.guest().refused("POST", "/matchmaking/pair", code)["field"] == "pair_code"
    matcher.match()
    assert {game_of(me)["my_seat"], game_of(partner)["my_seat"]} == {"N", "S"}
    assert {each["kind"] for each in game_of(me)["seats"]} == {"human"}


def test_bots_fill_in_after_the_chosen_wait(api):
    players = queued(api, 1, bots_after_seconds=20, bot_level="beginner") + queued(api, 1)
    match_after(10)
    assert statuses(players) == ["waiting", "waiting"]
    match_after(10)
    assert statuses(players) == ["matched", "waiting"]
    assert [each["level"] for each in game_of(players[0])["seats"]] == [None, "beginner", "beginner", "beginner"]


def test_two_who_come_seconds_apart_are_counted_and_play_together(api):
    first = queued(api, 1, bots_after_seconds=30)
    match_after(5)
    second, other = queued(api, 1, bots_after_seconds=30), queued(api, 1, pace="slow")
    assert other[0].get("/lobby/queues") == [
        {"variant": "classic", "pace": "normal", "people": 2, "bot_accounts": 0},
        {"variant": "classic", "pace": "slow", "people": 1, "bot_accounts": 0},
    ]
    match_after(25)
    assert game_of(first[0])["id"] == game_of(second[0])["id"]
    assert [each["pace"] for each in other[0].get("/lobby/queues")] == ["slow"]


@pytest.mark.parametrize(
    ("pace", "turn_seconds", "status"),
    [
        ("normal", 30, "cancelled"),
        ("normal", None, "cancelled"),
        ("normal", 86_400, "matched"),
        ("correspondence", 30, "matched"),
    ],
)
def test_starting_a_live_game_with_friends_leaves_the_queue(api, pace, turn_seconds, status):
    (me,) = queued(api, 1, pace=pace, bots_after_seconds=0)
    Game(api, players=[api.guest(), me, api.guest(), api.guest()], turn_seconds=turn_seconds)
    matcher.match()
    assert statuses([me]) == [status]


def test_bots_with_no_clock_can_be_played_while_waiting(api):
    (me,) = queued(api, 1, bots_after_seconds=0)
    against_bots(me, turn_seconds=None)
    matcher.match()
    assert statuses([me]) == ["matched"]


def test_one_who_queues_during_a_live_game_is_matched_after_it(api):
    game = Game(api, turn_seconds=30)
    enter(me := game.players["N"], bots_after_seconds=0)
    matcher.match()
    assert (statuses([me]), me.get("/matchmaking")["is_busy"], me.get("/lobby/queues")) == (["waiting"], True, [])
    for seat in "NS":
        game.players[seat].post(f"{game.path}/concede")
    matcher.match()
    assert statuses([me]) == ["matched"]


def test_a_players_many_games_cost_the_matcher_no_more_than_a_few(api):
    def queries_with(more_games):
        for _ in range(more_games):
            against_bots(me, turn_seconds=3600)
        enter(me, bots_after_seconds=more_games)
        with CaptureQueriesContext(connection) as queries:
            matcher.match()
        return len(queries)

    me = api.guest()
    assert queries_with(5) == queries_with(6)


def bot_account(api):
    (bot := api.account()).call("PATCH", "/me", {"is_bot": True})
    return bot


def test_people_meet_a_bot_account_only_if_they_choose_to(api):
    enter(bot := bot_account(api))
    people = queued(api, 3)
    matcher.match()
    assert statuses([bot, *people]) == ["waiting"] * 4
    assert bot.get("/lobby/queues")[0]["bot_accounts"] == 1
    for person in people:
        enter(person, with_bot_accounts=True)
    matcher.match()
    assert statuses([bot, *people]) == ["matched"] * 4


def test_a_bot_account_queues_for_several_games(api):
    bot, wish = bot_account(api), {"bots_after_seconds": 0, "max_games": 2}
    for expected in ("matched", "matched", "waiting"):
        assert enter(bot, **wish)["status"] == "waiting"
        matcher.match()
        assert statuses([bot]) == [expected]
    first, _ = bot.get("/tables")["items"]
    bot.post(f"/tables/{first['id']}/concede")
    matcher.match()
    assert statuses([bot]) == ["matched"]
    assert api.account().refused("POST", "/matchmaking", CLASSIC | wish)["field"] == "max_games"


@pytest.mark.parametrize("path", ["/matchmaking", "/me"])
def test_one_who_cancels_or_is_deleted_takes_the_partner_out(api, path):
    me, partner = api.guest(), api.guest()
    partner.post("/matchmaking/pair", {"pair_code": enter(me, as_pair=True, bots_after_seconds=0)["pair_code"]})
    sections = signals.export_requested.send(User, user=User.objects.get(id=me.id))
    assert [each["matchmaking"].status for _, each in sections if "matchmaking" in each] == ["waiting"]
    me.call("DELETE", path, status=204)
    matcher.match()
    assert statuses([partner]) == ["cancelled"]
    for _ in range(2):
        partner.call("DELETE", "/matchmaking", status=204)
    assert partner.refused("GET", "/matchmaking")["code"] == "not_found"
    assert not QueueEntry.objects.exists()


def test_a_retry_after_the_match_seats_nobody_again(api):
    me = api.guest()
    assert enter(me, bots_after_seconds=0) == enter(me, bots_after_seconds=0)
    matcher.match()
    table_id = enter(me, bots_after_seconds=0)["table_id"]
    assert me.refused("DELETE", "/matchmaking")["code"] == "already_seated"
    assert me.refused("POST", "/matchmaking", CLASSIC)["code"] == "already_seated"
    me.post(f"/tables/{table_id}/concede")
    assert enter(me, bots_after_seconds=0)["status"] == "waiting"


def test_one_may_have_many_correspondence_games(api):
    (me,) = queued(api, 1, pace="correspondence", bots_after_seconds=0)
    matcher.match()
    match_after(61)
    assert enter(me, pace="correspondence", bots_after_seconds=0)["status"] == "waiting"


def test_an_absent_player_is_passed_over_and_then_lapses(api, monkeypatch):
    gone, back, *here = queued(api, 4, bots_after_seconds=1000)
    for player in (gone, back):
        go_away(player, monkeypatch)
    match_after(5)
    assert statuses([back, *here]) == ["waiting"] * 3
    match_after(30)
    assert statuses([gone, back]) == ["lapsed", "waiting"]


def test_a_game_in_which_someone_never_acts_is_called_off_unrated(api):
    absent, *others = players = [api.account() for _ in range(4)]
    for player in players:
        enter(player)
    matcher.match()
    view = game_of(absent)
    assert view["rated"]
    by_seat = {game_of(each)["my_seat"]: each for each in others}
    while view["turn"]:
        if mover := by_seat.get(view["turn"]["seat"]):
            mover.move(mover.view(view["id"]))
        else:
            run_out(view["id"])
        view = absent.view(view["id"])
    assert (view["status"], view["end_reason"], view["rated"]) == ("abandoned", "called_off", False)


@pytest.mark.parametrize(("acts", "end_reason"), [(False, "called_off"), (True, None)])
def test_deleting_the_account_calls_a_game_off_only_before_acting(api, acts, end_reason):
    players = queued(api, 4)
    matcher.match()
    leaver, other, *_ = sorted(players, key=lambda each: game_of(each)["my_seat"] != "E")  # East leads.
    if acts:
        leaver.move(game_of(leaver))
    leaver.call("DELETE", "/me", status=204)
    assert game_of(other)["end_reason"] == end_reason


@pytest.mark.django_db(transaction=True)
def test_racing_workers_and_cancels_seat_nobody_twice(api):
    players = queued(api, 30)

    def race(task):
        try:
            return task.send("DELETE", "/matchmaking").status_code if task else matcher.match()
        finally:
            connection.close()

    with ThreadPoolExecutor(12) as threads:
        cancels = list(threads.map(race, [None] * 6 + players[:6]))[6:]
    matcher.match()
    seated = list(Participant.objects.values_list("user_id", flat=True))
    assert len(seated) == len(set(seated)) == (30 - cancels.count(204)) // 4 * 4
    assert cancels == [409 if each.id in seated else 204 for each in players[:6]]


def test_the_worker_matches_by_itself(service):
    me, began = service.api().guest(), time.monotonic()
    enter(me, bots_after_seconds=1, pace="slow")
    table_id = eventually(lambda: me.get("/matchmaking")["table_id"])
    assert time.monotonic() > began + 1
    assert me.view(table_id)["status"] == "playing"
