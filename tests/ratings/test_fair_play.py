"""Who gains from a game. The expected figures come from openskill and arithmetic, and not from the product."""

from datetime import timedelta

import pytest
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.test.utils import CaptureQueriesContext
from openskill.models import PlackettLuce

from accounts.models import User
from accounts.services import delete_account
from games.ratings import allowances, ledger, rebuild, selectors
from games.ratings.models import FIGURES, Allowances, Entry, MonthRecord, Record
from games.rules.seats import Seat
from games.tables.services import directing
from tests.ratings.playing import START, conceded, count, make_users, play_on, start

WON, LOST = 1097, 940
FORFEIT = round(1000 - 40 * 0.5 * (25 / 3) ** 2 / (4 * (25 / 3) ** 2 + 2 * (25 / 6) ** 2) ** 0.5)
ALWAYS = range(1000)
WEEK = timedelta(weeks=1)


@pytest.fixture
def four(db):
    return make_users(4)


def lines(user):
    newest_first = selectors.history(user.id, "classic", user.id, None, 100).items
    return [(line.reason, line.after) for line in reversed(newest_first)]


def rating(user):
    return selectors.ratings_of([user.id], "classic")[user.id]


def board(reader, month=None):
    return {line.user_id: line for line in selectors.leaderboard("classic", reader.id, None, 100, month=month).items}


def north_after(weights):
    """North's ratings as the same side wins each game among four newcomers, and each game has its weight."""
    model, ratings = PlackettLuce(), []
    beliefs = [(25, 25 / 3)] * 2
    for weight in weights:
        rated = model.rate([[model.rating(*side), model.rating(*side)] for side in beliefs])
        beliefs = [
            ((1 - weight) * mu + weight * new.mu, (1 - weight) * sigma + weight * new.sigma)
            for (mu, sigma), (new, _) in zip(beliefs, rated, strict=True)
        ]
        ratings.append(round(1000 + 40 * (beliefs[0][0] - 3 * beliefs[0][1])))
    return ratings


def stored():
    return (
        list(Record.objects.order_by("id").values_list("id", *FIGURES)),
        set(Entry.objects.values_list("id", "rating_before", "rating_after", "reason", "rule")),
        set(MonthRecord.objects.values_list("record", "month", "gain", "games", "wins")),
        {pk: full_at for pk, full_at in Allowances.objects.values_list("record", "full_at") if full_at},
    )


@pytest.mark.parametrize("tricks", [0, 1, 6])
def test_early_concessions_give_nothing_and_cost_every_time(four, tricks):
    ledger.count_games({conceded(four, tricks=tricks): START + timedelta(minutes=n) for n in range(11)})
    assert lines(four[0]) == [("too_short", 1000)] * 11
    reasons, ratings = zip(*lines(four[1]), strict=True)
    assert (set(reasons), ratings[0]) == ({"conceded_early"}, FORFEIT)
    assert list(ratings) == sorted(set(ratings), reverse=True)
    for each in map(rating, four):
        assert (each.best, each.sigma, each.provisional, each.rank) == (1000, 25 / 3, True, None)
    assert board(four[0]) == board(four[0], "2026-03") == {}


def test_a_forfeit_is_in_the_months_gain_once_a_game_is_played_and_takes_no_rank_before(db):
    users = make_users(7)
    count(conceded(users[:4], tricks=0))
    count(conceded([users[4], users[1], *users[5:]]))
    for _ in range(2):
        month = board(users[0], "2026-03")
        assert sorted(line.rank for line in month.values()) == [1, 1, 3, 4]
        line = month[users[1].id]
        assert (line.month.gain, line.month.games.played) == (line.rating.rating - 1000, 1)
        assert line.rating.rating < FORFEIT
        assert rebuild.rebuild() == (2, 0, 0)


def test_a_concession_in_a_game_that_was_played_is_rated_as_usual(four):
    count(conceded(four))
    assert [lines(each) for each in four] == [[("full", WON)], [("full", LOST)]] * 2


def test_four_no_shows_all_pay(four):
    count(play_on(start(four), missed=dict.fromkeys("NESW", ALWAYS)).id)
    assert [lines(each) for each in four] == [[("walked_out", FORFEIT)]] * 4
    assert board(four[0]) == {}


@pytest.mark.parametrize(
    ("missed", "reason", "if_won", "if_lost"),
    [
        ((3, 4), "full", WON, LOST),
        (range(6), "full", WON, LOST),
        (range(9, 13), "full", WON, LOST),
        (range(8, 13), "walked_out", FORFEIT, FORFEIT),
        (range(7), "absent", 1000, FORFEIT),
        (range(12), "absent", 1000, FORFEIT),
    ],
)
def test_missed_turns_count_against_that_player_alone(four, missed, reason, if_won, if_lost):
    table = play_on(start(four), missed={"N": missed, "E": missed})
    count(table.id)
    won, lost = (0, 1) if table.state.winner == "NS" else (1, 0)
    assert (lines(four[won]), lines(four[lost])) == ([(reason, if_won)], [(reason, if_lost)])
    assert (lines(four[won + 2]), lines(four[lost + 2])) == ([("full", WON)], [("full", LOST)])
    assert len(board(four[0])) == (4 if reason == "full" else 2)


@pytest.mark.parametrize(
    ("joins_after", "concede", "expected"),
    [
        (3, "EW", ("full", WON)),
        (10, "EW", ("late_substitute", 1000)),
        (10, "NS", ("late_substitute", FORFEIT)),
    ],
)
def test_a_substitute_answers_for_their_own_turns(db, joins_after, concede, expected):
    *four, substitute = make_users(5)
    table_id = play_on(start(four), joins_after, missed={"N": range(1, 13)}).id
    directing.substitute(table_id=table_id, seat=Seat.N, player=substitute)
    count(play_on(table_id, 12, concede=concede).id)
    assert lines(substitute) == [expected]


def test_late_substitutes_neither_win_nor_lose_a_game_that_is_played_out(db):
    users = make_users(6)
    table_id = play_on(start(users[:4]), 10).id
    for seat, user in zip((Seat.N, Seat.E), users[4:], strict=True):
        directing.substitute(table_id=table_id, seat=seat, player=user)
    count(play_on(table_id).id)
    assert lines(users[4]) == lines(users[5]) == [("late_substitute", 1000)]


@pytest.mark.parametrize("tricks", [0, 7])
def test_conceding_costs_even_a_side_that_had_no_chance(four, tricks):
    for user, (mu, sigma) in zip(four, [(70, 1), (25, 25 / 3), (70, 1), (10, 1)], strict=True):
        Record.objects.create(user=user, variant="classic", mu=mu, sigma=sigma)
    count(conceded(four, tricks=tricks))
    assert (rating(four[1]).rating, rating(four[3]).rating) == (999, 1279)


def test_the_same_four_soon_stop_gaining_and_conceding_still_costs(four):
    for _ in range(12):
        count(conceded(four))
    reasons = ["full"] * 2 + ["repeated_opponents"] * 2 + ["repeat_limit"] * 8
    assert lines(four[0]) == list(zip(reasons, north_after([1, 1, 0.5, 0.25] + [0] * 8), strict=True))
    assert (rating(four[0]).provisional, board(four[0], "2026-03")[four[0].id].month.games.played) == (True, 4)
    ratings = [after for _, after in lines(four[1])]
    assert ratings == sorted(set(ratings), reverse=True)


@pytest.mark.parametrize("trick", ["partners", "fresh opponent", "fresh partner"])
def test_changing_seats_or_one_account_gets_no_further(db, trick):
    hero, *rest = make_users(12)
    for n, fresh in enumerate(rest[3:]):
        left, partner, right = (rest[(n + k) % 3] for k in range(3))
        others = {
            "partners": [left, partner, right],
            "fresh opponent": [rest[0], rest[1], fresh] if n % 2 else [fresh, rest[0], rest[1]],
            "fresh partner": [rest[0], fresh, rest[1]],
        }
        count(conceded([hero, *others[trick]]))
    assert [reason for reason, _ in lines(hero)][4:] == ["repeat_limit"] * 4
    assert rating(hero).rating < 1000 + 2.75 * (WON - 1000)


def test_regular_partners_are_rated_in_full_against_strangers_and_so_is_a_stranger_among_friends(db):
    north, south, *rest = make_users(13)
    for n in range(0, 10, 2):
        count(conceded([north, rest[n], south, rest[n + 1]]))
    count(conceded([north, south, rest[0], rest[10]]))
    assert [reason for reason, _ in lines(north)] == ["full"] * 5 + ["repeat_limit"]
    assert [reason for reason, _ in lines(rest[10])] == ["full"]


@pytest.mark.parametrize(
    ("games", "weights"), [(1, [1] * 10), (3, [1, 1, 0.5] + [0.5, 0.5, 0.25] + [0.5, 0.25, 0.25] * 2)]
)
def test_a_family_that_plays_weekly_gets_settled_ratings(four, games, weights):
    for n in range(len(weights)):
        count(conceded(four), START + n // games * WEEK + n % games * timedelta(minutes=20))
    assert [after for _, after in lines(four[0])] == north_after(weights)
    assert not rating(four[0]).provisional


def test_a_busy_player_keeps_a_small_row_that_remembers_their_regular_opponents():
    own = Allowances()
    allowances.spend(own, [1], 3, START)
    for other in range(2, 300):
        allowances.spend(own, [other], 1, START)
    assert (len(own.full_at), allowances.weight_against(own, [1, 299], START)) == (200, 0)
    allowances.spend(own, [7], 1, START + 3 * WEEK)
    assert list(own.full_at) == ["7"]


def test_batches_and_a_rebuild_agree_with_live_counting_after_accounts_are_deleted(db):
    users = make_users(5)
    count(conceded([users[0], users[4], *users[2:4]], tricks=0))  # All that the fifth ever does is forfeit.
    count(play_on(start([users[0], users[4], *users[2:4]]), missed={"E": ALWAYS}).id)
    count(conceded(users[:4]), START + WEEK)
    ledger.count_games({conceded(users[:4]): START + timedelta(days=n, microseconds=n) for n in range(6)})
    unfinished = play_on(start(users[:4]), 2).id
    for user in (users[4], users[1]):
        delete_account(user=User.objects.get(id=user.id))
    count(play_on(unfinished, missed={"E": ALWAYS}).id, START + 2 * WEEK)
    before = stored()
    assert rebuild.rebuild() == (10, 0, 0)
    Record.objects.update(mu=3)
    Entry.objects.update(reason="absent")
    Allowances.objects.update(full_at={"1": 2**40})
    rebuild.rebuild()
    assert stored() == before
    assert len(before[3]) == 3


def test_counting_takes_as_many_queries_for_ten_games_as_for_one(db):
    users, queries = make_users(8), []
    for players, games in ((users[:4], 1), (users[4:], 10)):
        ended_at = {conceded(players): START for _ in range(games)}
        with CaptureQueriesContext(connection) as made:
            ledger.count_games(ended_at)
        queries.append(len(made))
    assert queries[0] == queries[1]


@pytest.mark.slow
def test_games_counted_before_the_upgrade_keep_their_figures_in_a_rebuild(transactional_db):
    four = make_users(4)
    for _ in range(5):
        count(conceded(four, tricks=0))
    MigrationExecutor(connection).migrate([("ratings", "0002_apps_and_months")])
    executor = MigrationExecutor(connection)
    executor.migrate(executor.loader.graph.leaf_nodes("ratings"))
    rebuild.rebuild()
    old = [("full", after) for after in north_after([1] * 5)]
    assert lines(four[0]) == old
    count(conceded(four, tricks=0))
    assert rebuild.rebuild() == (6, 0, 0)
    assert lines(four[0]) == [*old, ("too_short", old[-1][1])]


def test_both_apis_give_the_reason(api):
    players = [api.account() for _ in range(4)]
    count(conceded([User.objects.get(id=each.id) for each in players], tricks=0))
    me = players[1]
    assert me.get(f"/players/{me.id}/ratings/classic")["items"][0]["reason"] == "conceded_early"
    asked = f'{{ ratingHistory(userId: "{me.id}", variant: CLASSIC) {{ items {{ reason }} }} }}'
    assert me.graphql(asked)["ratingHistory"]["items"] == [{"reason": "CONCEDED_EARLY"}]


@pytest.mark.parametrize(
    ("east_plays", "line"), [(0, ("too_short", 1000)), (6, ("too_short", 1000)), (7, ("full", WON))]
)
def test_a_win_against_two_no_shows_gives_nothing(four, east_plays, line):
    count(play_on(start(four), 7, {Seat.E: range(east_plays, 13), Seat.W: ALWAYS}, concede="EW").id)
    assert lines(four[0]) == [line]
