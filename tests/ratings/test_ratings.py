import io
import random
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.core.management import call_command
from django.db import connection
from django.utils import timezone
from openskill.models import PlackettLuce

from accounts import signals
from accounts.models import User
from games.ratings import ledger, rebuild, scale, selectors
from games.ratings.models import FIGURES, Band, Entry, Record
from games.rules import play
from games.rules.seats import SEATS, Seat
from games.tables import store
from games.tables.changes import change
from games.tables.services import directing
from tests.ratings.playing import START, conceded, count, make_users
from tests.support import clock
from tests.support.games import Game, against_bots
from whist_service.kernel import outbox


def season(users, games):
    shuffler = random.Random(5)
    return [conceded(shuffler.sample(users, 4), shuffler.choice(["classic", "norwegian"])) for _ in range(games)]


def figures():
    records = Record.objects.filter(user__isnull=False).values_list("user_id", "variant", *FIGURES)
    entries = Entry.objects.values_list("table_id", "seat", "at", "outcome", "rating_before", "rating_after")
    return (
        {(row[0], repr(row)) for row in records},
        set(entries),
        set(Band.objects.exclude(players=0).values_list("variant", "rating", "players")),
    )


def statistics(player, variant="classic"):
    return next(row for row in player.get("/me/statistics")["variants"] if row["variant"] == variant)


@pytest.fixture
def four(api):
    return [api.account() for _ in range(4)]


def test_a_played_game_moves_the_ratings_of_its_variant_and_fills_the_statistics(api, four):
    game = Game(api, players=four)
    view = game.play()
    outbox.drain()
    for seat, player in game.players.items():
        team, other = ("ns", "ew") if seat in "NS" else ("ew", "ns")
        won, mine = view["winner"] == team.upper(), statistics(player)
        assert mine["games"] == mine["rating"]["games"] == {"played": 1, "won": won, "drawn": 0, "lost": not won}
        assert (mine["rating"]["rating"], mine["rating"]["rank"]) == ((1097, 1) if won else (940, 3))
        assert (mine["hands"], mine["tricks"]) == (1, view["results"][0]["tricks"][team])
        assert (mine["points_for"], mine["points_against"]) == (view["score"][team], view["score"][other])
        assert statistics(player, "norwegian")["rating"]["rank"] is None
        [step] = player.get(f"/players/{player.id}/ratings/classic")["items"]
        assert (step["table_id"], step["before"], step["after"]) == (game.id, 1000, mine["rating"]["rating"])
    assert four[0].get(f"/players/{four[1].id}/ratings/classic")["items"][0]["table_id"] is None
    board = four[0].graphql("{ leaderboard(variant: CLASSIC) { items { rating { rank } } } }")["leaderboard"]
    assert [line["rating"]["rank"] for line in board["items"]] == [1, 1, 3, 3]


def test_a_grand_is_credited_to_its_bidder(api):
    game = Game(api, "norwegian")
    bidder = game.mover
    bidder.post(f"{game.path}/actions", {"type": "bid", "bid": "grand"})
    game.play()
    outbox.drain()
    assert [statistics(each, "norwegian")["grands_bid"] for each in game.players.values()].count(1) == 1
    mine = statistics(bidder, "norwegian")
    assert (mine["grands_bid"], mine["grands_made"]) == (1, mine["tricks"] >= 7)


def test_changing_partnerships_get_the_figures_of_openskill(db):
    users, model, shuffler = make_users(6), PlackettLuce(), random.Random(1)
    expected = {user.id: model.rating() for user in users}
    for week in range(12):
        north, east, south, west = (user.id for user in shuffler.sample(users, 4))
        table_id = conceded([User.objects.get(id=each) for each in (north, east, south, west)])
        count(table_id, START + timedelta(weeks=week))
        winners, losers = model.rate([[expected[north], expected[south]], [expected[east], expected[west]]])
        expected |= dict(zip((north, south, east, west), winners + losers, strict=True))
    skills = selectors.skills([*expected, "stranger"], "classic")
    assert skills == pytest.approx({"stranger": 25} | {user_id: each.mu for user_id, each in expected.items()})


def test_guests_bots_and_abandoned_games_move_no_rating(api, four):
    Game(api, players=[*four[:3], api.guest()]).play()
    directing.abandon(table_id=Game(api, players=four).id)
    table_id = against_bots(four[0])
    change(table_id, lambda table: table.with_events(play.concede(table.state, table.seat_of(four[0].id))))
    outbox.drain()
    mine = statistics(four[0])
    assert (mine["games"]["played"], mine["rating"]["games"]["played"], mine["rating"]["rating"]) == (2, 0, 1000)
    assert four[0].get("/leaderboards/classic")["items"] == []
    assert four[0].get(f"/players/{four[0].id}/ratings/classic")["items"] == []


def test_preset_cards_count_for_nothing(api, four):
    cards = {seat: [suit + rank for rank in "23456789TJQKA"] for seat, suit in zip("NESW", "SHDC", strict=True)}
    Game(api, players=four, rules={}, deals=[{"dealer": "N", "trump": "S", "cards": cards}]).play()
    outbox.drain()
    assert not Record.objects.exists()


def test_walking_out_or_deleting_the_account_dodges_no_result(api, four):
    game = Game(api, players=four, turn_seconds=30)
    four[3].call("DELETE", "/me", status=204)
    while not store.load(game.id).state.status.is_over:
        clock.run_out(game.id)
    outbox.drain()
    for player in four[:3]:
        mine = statistics(player)
        assert (mine["walkouts"], mine["rating"]["games"]["played"]) == (1, 0)
        assert mine["rating"]["rating"] == 921
    assert four[0].get("/leaderboards/classic")["items"] == []
    assert rebuild.rebuild() == (1, 0, 0)


def test_workers_that_race_count_each_game_once_and_in_an_order_that_replays(transactional_db):
    table_ids = season(make_users(6), 12)

    def work(seed):
        try:
            for table_id in random.Random(seed).sample(table_ids, len(table_ids)):
                ledger.count_games({table_id: timezone.now()})
        finally:
            connection.close()

    with ThreadPoolExecutor() as pool:
        list(pool.map(work, range(3)))
    outbox.drain()
    assert sum(Record.objects.values_list("games", flat=True)) == Entry.objects.count() == 48
    before = figures()
    assert rebuild.rebuild() == (12, 0, 0)
    assert figures() == before


def test_a_rebuild_repairs_the_figures_and_a_deleted_account_changes_nobody_elses(api, four, monkeypatch):
    monkeypatch.setattr(rebuild, "_ENTRY_BATCH_SIZE", 10)
    season(list(User.objects.all()) + make_users(2), 15)
    outbox.drain()
    others = {row for row in figures()[0] if row[0] != four[0].id}
    four[0].call("DELETE", "/me", status=204)
    before = figures()
    Record.objects.update(mu=3, wins=99)
    Entry.objects.update(rating_after=0)
    Band.objects.update(players=7)
    call_command("rebuild_ratings", stdout=(printed := io.StringIO()))
    assert figures() == before
    assert before[0] == others
    assert "Games replayed: 15." in printed.getvalue()


def test_a_rebuild_from_nothing_gives_the_same_figures(db):
    season(make_users(6), 15)
    outbox.drain()
    before = figures()
    Record.objects.all().delete()
    assert rebuild.rebuild() == (0, 0, 15)
    assert figures() == before


def test_ranks_hold_across_pages_and_suspended_players_are_left_out(api, django_assert_max_num_queries):
    reader, users = api.guest(), make_users(14)
    season(users, 20)
    outbox.drain()
    ratings = list(Record.objects.filter(variant="classic").values_list("rating", flat=True))
    lines, query = [], ""
    while query is not None:
        with django_assert_max_num_queries(8):
            page = reader.get(f"/leaderboards/classic?limit=3{query}")
        lines += page["items"]
        query = page["next_cursor"] and f"&cursor={page['next_cursor']}"
    assert [line["rating"]["rating"] for line in lines] == sorted(ratings, reverse=True)
    for line in lines:
        assert line["rating"]["rank"] == 1 + sum(other > line["rating"]["rating"] for other in ratings)
        assert reader.get(f"/players/{line['user_id']}/statistics")["variants"][0]["rating"] == line["rating"]
    User.objects.filter(id=lines[0]["user_id"]).update(is_active=False)
    assert reader.get("/leaderboards/classic")["items"] == lines[1:]


def test_an_unknown_player_or_variant_is_refused(api):
    reader = api.guest()
    assert reader.refused("GET", "/players/nobody/statistics")["code"] == "not_found"
    assert reader.refused("GET", "/leaderboards/bridge")["status"] in (400, 404)


def test_the_export_holds_the_rating_history(db):
    users = make_users(4)
    table_id = conceded(users)
    outbox.drain()
    sections = {
        name: part for _, parts in signals.export_requested.send(User, user=users[0]) for name, part in parts.items()
    }
    assert [step.table_id for step in sections["rating_history"]["classic"]] == [table_id]
    assert sections["statistics"][0].games.won == 1


def test_a_draw_moves_the_teams_towards_each_other_by_these_amounts():
    """The figures are openskill 6.2's. Were a later version to differ, a rebuild would change stored ratings."""
    before = dict(
        zip(SEATS, [scale.Belief(30, 4), scale.Belief(20, 6), scale.Belief(28, 3), scale.NEWCOMER], strict=True)
    )
    assert scale.after_game(before, winner=None) == {
        Seat.N: pytest.approx((29.709441, 3.986089)),
        Seat.E: pytest.approx((20.653599, 5.897506)),
        Seat.S: pytest.approx((27.836506, 2.994924)),
        Seat.W: pytest.approx((26.260684, 8.055360)),
    }
    newcomers = scale.after_game(dict.fromkeys(SEATS, scale.NEWCOMER), winner=None)
    assert newcomers == dict.fromkeys(SEATS, pytest.approx((25, 8.177963)))
