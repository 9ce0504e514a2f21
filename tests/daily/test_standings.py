"""Matchpoints, standings and streaks."""

import re
from collections import Counter
from datetime import UTC, datetime
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from accounts.models import RegisteredApp, User
from accounts.services import set_suspended
from games.daily.matchpoints import GIVEN_UP, awards
from games.daily.services.boards import close_days
from tests.support.accounts import App
from tests.support.daily import experts_table, finish, play_at_random, ranking, score, start
from tests.support.service import ROOT
from tests.support.social import befriend


def by_pairs(nets):
    """Each result's matchpoints and percentage, by comparing it with every other. None was not played out."""
    found = []
    for index, own in enumerate(nets):
        others = [other for other in nets[:index] + nets[index + 1 :] if other is not None]
        earned = 0 if own is None else sum(2 if own > other else own == other for other in others)
        share = Fraction(earned, 2 * len(others)) if others else Fraction(own is not None, 2)
        found.append((earned, Fraction(int(share * 10_000 + Fraction(1, 2)), 100)))
    return found


@given(st.lists(st.none() | st.integers(-8, 8), min_size=1, max_size=60))
def test_matchpoints_agree_with_a_count_by_pairs(nets):
    stored = [GIVEN_UP if net is None else net for net in nets]
    scored = awards(Counter(stored))
    assert [(scored[net].matchpoints, Fraction(scored[net].score, 100)) for net in stored] == by_pairs(nets)


def net_at(player, table_id):
    results = player.view(table_id)["results"]
    return results[0]["points"]["ns"] - results[0]["points"]["ew"] if results else None


def ranked(totals, counts):
    return sorted(
        (1 + sum(other > total for other in totals.values()), user_id, float(total), counts[user_id])
        for user_id, total in totals.items()
    )


@pytest.mark.parametrize("variant", ["classic", pytest.param("norwegian", marks=pytest.mark.slow)])
def test_days_and_months_agree_with_a_count_by_pairs(api, set_day, variant):
    players, guest = [api.account() for _ in range(4)], api.guest()
    months = {"2026-03": (Counter(), Counter()), "2026-04": (Counter(), Counter())}
    for seed, day in enumerate(("2026-03-30", "2026-03-31", "2026-04-01")):
        set_day(day)
        totals, counts = Counter(), Counter()
        for number in 1, 2:
            field = [guest, *players[number - 1 :]]
            tables = [start(each, number, variant) for each in field]
            field[-1].post(f"/tables/{tables[-1]}/concede")
            for index, table_id in enumerate(tables):
                play_at_random(table_id, f"{seed} {index}")
            score()  # The expert's result comes late, and changes everyone's.
            play_at_random(experts_table(number, variant))
            score()
            points = guest.get(f"/daily/{variant}")["boards"][number - 1]["expert"]["points"]
            expected = by_pairs([*map(net_at, field, tables), points["ns"] - points["ew"]])
            for player, (matchpoints, percent) in zip(field, expected, strict=False):
                shown = player.get(f"/daily/{variant}")["boards"][number - 1]
                assert (shown["result"]["matchpoints"], shown["result"]["percent"]) == (matchpoints, float(percent))
                assert (shown["players"], shown["result"]["top"]) == (len(field), 2 * (len(field) - 1))
                if player is not guest:
                    for sums, boards in (totals, counts), months[day[:7]]:
                        sums[player.id] += percent
                        boards[player.id] += 1
        assert sorted(ranking(guest, variant=variant)) == ranked(totals, counts)
    for month, (totals, counts) in months.items():
        assert sorted(ranking(guest, f"month={month}", variant)) == ranked(totals, counts)
    mine = players[1].get(f"/daily/{variant}?day=2026-03-31")
    assert mine["score"] == mine["standing"]["score"]
    assert tuple(mine["month_standing"][each] for each in ("rank", "user_id", "score", "boards")) in ranked(
        *months["2026-03"]
    )


@pytest.fixture
def five(api):
    """Accounts that have finished the first board, best first."""
    players = [api.account() for _ in range(5)]
    nets = {each.id: net_at(each, finish(each, seed=index)) for index, each in enumerate(players)}
    assert len(set(nets.values())) > 1
    play_at_random(experts_table())
    score()
    return sorted(players, key=lambda each: -nets[each.id])


def listed(reader, query=""):
    return [row["user_id"] for row in reader.get(f"/daily/classic/boards/1/results?{query}")["items"]]


@pytest.mark.parametrize("path", ["/daily/classic/standings", "/daily/classic/boards/1/results"])
def test_pages_of_one_row_give_the_whole_list(five, path):
    me, rows, cursor = five[0], [], ""
    while cursor is not None:
        page = me.get(f"{path}?limit=1{cursor and '&cursor='}{cursor}")
        rows, cursor = rows + page["items"], page["next_cursor"]
    assert rows == me.get(path)["items"]
    assert len(rows) >= 5


def test_friends_are_ranked_among_themselves_with_their_scores_from_the_whole_field(five):
    me, friend = five[-1], five[0]
    befriend(me, friend)
    whole = {row[1]: row[2:] for row in ranking(me)}
    assert ranking(me, "friends=true") == [(1, friend.id, *whole[friend.id]), (2, me.id, *whole[me.id])]
    assert set(listed(me, "friends=true")) == {me.id, friend.id, None}


def test_a_deleted_or_suspended_player_leaves_the_lists_and_changes_no_score(five):
    deleted, suspended, other, renamed, me = five
    before = {row[1]: row[2] for row in ranking(me)}
    deleted.call("DELETE", "/me", status=204)
    set_suspended(user=User.objects.get(id=suspended.id), suspended=True)
    renamed.call("PATCH", "/me", {"name": "<b>Åse</b>"})
    finish(me.guest(), 2)  # So that the day is scored again.
    score()
    assert {row[1]: row[2] for row in ranking(me)} == {each.id: before[each.id] for each in (other, renamed, me)}
    assert set(listed(me)) == {other.id, renamed.id, me.id, None}
    assert "<b>Åse</b>" in [row["name"] for row in me.get("/daily/classic/standings")["items"]]


def test_those_who_open_a_board_and_leave_change_no_score(api, five):
    before, conceder = ranking(five[0]), api.guest()
    conceder.post(f"/tables/{start(conceder)}/concede")
    start(api.guest())
    close_days(now=datetime(2026, 4, 1, tzinfo=UTC))
    score()
    board = five[0].get("/daily/classic")["boards"][0]
    assert (ranking(five[0]), board["players"], board["result"]["top"]) == (before, 7, 10)


def test_an_abandoned_go_of_the_expert_is_no_result_to_beat(api):
    me = api.account()
    finish(me)
    close_days(now=datetime(2026, 4, 1, tzinfo=UTC))
    score()
    board = me.get("/daily/classic")["boards"][0]
    assert (board["expert"]["played_out"], board["result"]["top"], board["result"]["percent"]) == (False, 0, 50)


def test_an_app_that_keeps_to_itself_has_its_own_standings(api):
    me, app = api.account(), App(api.account(), client_type="confidential")
    theirs, server = app.player("42"), app.server()
    RegisteredApp.objects.filter(id=app.id).update(keeps_to_itself=True)
    finish(me), finish(theirs)
    score()
    assert ranking(me) == [(1, me.id, 50, 1)]
    assert ranking(theirs) == ranking(server) == [(1, theirs.id, 50, 1)]
    assert (listed(me), listed(theirs)) == ([me.id], [theirs.id])
    result = theirs.get("/daily/classic")["boards"][0]["result"]
    for path in f"/players/{theirs.id}/daily-streak", f"/daily/results/{result['id']}/hand":
        assert me.refused("GET", path)["code"] == "not_found"
    RegisteredApp.objects.filter(id=app.id).update(keeps_to_itself=False)
    assert {row[1] for row in ranking(me)} == {me.id, theirs.id}


def test_a_streak_counts_days_in_any_variant_and_lasts_until_a_day_is_missed(api, set_day):
    me, seen = api.account(), []
    for day, variant in (
        ("03-30", "classic"),
        ("03-31", "norwegian"),
        ("04-01", ""),
        ("04-02", ""),
        ("04-03", "classic"),
    ):
        set_day(f"2026-{day}")
        if variant:
            finish(me, variant=variant)
        seen.append(tuple((streak := me.get("/daily/classic")["streak"]).values()))
    assert seen == [(1, 1, True), (2, 2, True), (2, 2, False), (0, 2, False), (1, 2, True)]
    assert me.guest().get(f"/players/{me.id}/daily-streak") == streak
    assert me.refused("GET", "/players/nobody/daily-streak")["code"] == "not_found"


def test_an_export_lists_my_boards_and_standings(api):
    me = api.account()
    table_id = finish(me)
    score()
    assert me.get("/me/export")["sections"]["daily"] == {
        "boards": [{"day": "2026-03-30", "variant": "classic", "number": 1, "table_id": table_id}],
        "standings": [
            {"variant": "classic", "period": period, "score": 50, "boards": 1} for period in ("2026-03", "2026-03-30")
        ],
    }


def test_the_docs_query_runs_and_their_worked_example_holds(five):
    page = (ROOT / "docs/daily.md").read_text()
    answer = five[0].graphql(re.search(r"```graphql\n(.*?)```", page, re.DOTALL)[1])
    assert answer["me"]["dailyDeal"]["standing"] == {"rank": 1}
    rows = re.findall(r"\| (-?\d+|null) \| (\d+) \| ([\d.]+) \|", page)
    nets = [GIVEN_UP if net == "null" else int(net) for net, *_ in rows]
    scored = awards(Counter(nets))
    assert [scored[net] for net in nets] == [(int(earned), 6, 100 * float(percent)) for _, earned, percent in rows]
    assert len(rows) == 5
