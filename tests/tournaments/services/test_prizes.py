"""Who wins what on an untidy evening, worked out on paper."""

from importlib import import_module

import pytest
from django.apps import apps
from django.db import connection
from django.utils import timezone

from games.rules import play
from games.rules.seats import Seat, Team
from games.rules.terms import By
from games.tables.announcements import GameEnded
from games.tables.changes import change
from games.tournaments.models import Tournament
from games.tournaments.selectors.seating import bracket
from games.tournaments.selectors.standings import as_sheet, prize_lists, standings_view
from games.tournaments.services import adjustments, automatic, rounds, scoring
from tests.support.tournaments import Evening

pytestmark = pytest.mark.django_db


def hall(format, entrants, **settings):
    return Evening(format, entrants, venue="hall", **settings)


def rows(evening):
    return {row.entry.number: row for row in standings_view(evening.progress).rows}


def prizes(evening):
    return {each.title: [(w.rank, w.entry.number) for w in each.winners] for each in prize_lists(evening.progress)}


def winners(evening):
    return {number for places in prizes(evening).values() for _, number in places}


def win_at_own_table(evening, entry, round_number, tricks=13):
    match = evening.match_of(entry, round_number)
    evening.score(
        round_number, {match.table_number: evening.sheet(tricks if entry in match.ns.entry_numbers else 13 - tricks)}
    )


def test_a_pair_that_joins_a_howell_for_its_last_round_wins_nothing():
    evening = hall("howell", 5)
    evening.play(1, 2, 3, 4)
    evening.enter(1)
    evening.start(5)
    win_at_own_table(evening, 6, 5)
    evening.play_to_the_end()
    late = rows(evening)[6]
    assert (late.score, late.rank, late.no_prize) == (100, 6, "Missed 4 of 5 rounds.")
    assert 6 not in winners(evening)
    header, lines = as_sheet(standings_view(evening.progress))
    assert (header[-1], lines[-1][-1]) == ("No prize", "Missed 4 of 5 rounds.")


def test_a_late_pair_that_plays_half_of_the_rounds_can_win():
    evening = hall("howell", 5, round_count=4)
    evening.play(1, 2)
    evening.enter(1)
    for number in (3, 4):
        evening.start(number)
        win_at_own_table(evening, 6, number)
        evening.complete(number)
    assert prizes(evening)["Overall"][0] == prizes(evening)["Second half"][0] == (1, 6)


def test_a_swiss_pair_earns_nothing_by_asking_for_byes():
    evening = hall("swiss", 5, round_count=3, prize_places=5)
    for number in (1, 2, 3):
        evening.do(adjustments.set_bye, entry_number=5)
        evening.play(number)
    assert (rows(evening)[5].score, rows(evening)[5].no_prize) == (0, "Did not play.")
    assert winners(evening) == {1, 2, 3, 4}


def test_a_late_swiss_pair_plays_at_once_and_a_walkover_rules_out_the_bye():
    evening = hall("swiss", 2, round_count=3)
    evening.start(1)
    evening.do(scoring.award, round_number=1, table_number=1, winner=Team.NS, reason="Not here")
    evening.do(adjustments.penalise, entry_number=1, amount=5, reason="To put it last")
    evening.enter(1)
    assert [side.entry_numbers for side in evening.start(2).byes] == [[2]]


def test_buchholz_makes_up_for_a_bye_and_for_an_opponent_that_left():
    evening = hall("swiss", 4, round_count=2)
    evening.play(1)  # 1 beats 3, and 2 beats 4.
    evening.do(adjustments.withdraw, entry_number=3)
    evening.start(2)  # 1 meets 2, and 4 has the bye.
    win_at_own_table(evening, 1, 2)
    buchholz = {number: row.tie_breaks[0] for number, row in rows(evening).items()}
    assert buchholz == {1: 0.5 + 1, 2: 1 + 2, 4: 1 + 1, 3: 2 + 0}


@pytest.mark.parametrize(("away", "marked"), [("NS", {1}), ("N", set())])
def test_a_pair_whose_cards_bots_played_wins_nothing(away, marked):
    evening = Evening("drive", 2, venue="online", round_count=1)

    def decide(table):
        while hand := table.state.hand:
            by = By.TIMEOUT if Seat(hand.to_move).name in away else By.PLAYER
            table = table.with_events(play.move(table.state, table.shoe, hand.to_move, hand.legal_moves()[0], by))
        return table

    table = change(evening.start(1).matches[0].table_id, decide)
    automatic.take_results([GameEnded(table.id, table.setup.origin, timezone.now())])
    assert {number for number, row in rows(evening).items() if row.no_prize} == marked
    assert winners(evening) == {1, 2} - marked
    assert rows(evening)[1].no_prize == ("Bots played their cards in 1 of 1 round." if marked else None)
    tricks = table.state.results[0].tricks.ns
    evening.score(1, {1: evening.sheet(tricks)}, "The same score, sent again")
    assert winners(evening) == {1, 2} - marked
    evening.score(1, {1: evening.sheet(13 - tricks)}, "They played it again with real cards")
    assert winners(evening) == {1, 2}


def test_a_dealt_bye_costs_a_late_entry_no_prize():
    evening = hall("drive", 2, round_count=4)
    evening.play(1, 2)
    evening.enter(1)
    evening.play(3)
    for number in (1, 2):
        evening.do(adjustments.set_bye, entry_number=number)
    evening.play_to_the_end()
    assert (rows(evening)[3].played, rows(evening)[3].byes, rows(evening)[3].no_prize) == (1, 1, None)


def test_sitting_out_wins_no_half_and_no_evening():
    evening = hall("drive", 3, round_count=2, sit_out_credit=14)
    evening.play(1)
    (resting,) = evening.tournament.rounds.get().byes
    assert resting not in {number for _, number in prizes(evening)["First half"]}
    evening.do(rounds.finish)
    assert resting not in winners(evening) and rows(evening)[resting].no_prize == "Did not play."


def test_a_beaten_pair_comes_after_those_still_in_a_knockout():
    evening = hall("knockout", 8, prize_places=4)
    evening.play(1)
    evening.start(2)
    win_at_own_table(evening, 1, 2)
    evening.do(rounds.finish)
    assert prizes(evening)["Overall"] == [(1, 1), (2, 2), (2, 3), (4, 4)]


@pytest.mark.parametrize("format", ["drive", "swiss", "round_robin"])
def test_finishing_early_changes_no_score_and_gives_open_tables_no_prize_for_the_lowest(format):
    evening = hall(format, 6, round_count=3)
    evening.play(1)
    done = evening.start(2).matches[0]
    evening.score(2, {1: evening.sheet(7)})
    shown = rows(evening)
    evening.do(rounds.finish)
    assert rows(evening) == shown
    assert {number for _, number in prizes(evening)["Lowest score"]} <= {*done.ns.entry_numbers, *done.ew.entry_numbers}


@pytest.mark.parametrize("final_is_drawn", [False, True])
def test_when_a_finalist_withdraws_the_bracket_the_standings_and_the_prizes_agree(final_is_drawn):
    evening = hall("knockout", 4)
    evening.play(1)
    if final_is_drawn:
        evening.start(2)
    evening.do(adjustments.withdraw, entry_number=1)
    evening.do(rounds.finish)
    assert bracket(evening.progress)[-1].ties[0].winner_number == 2
    ranks = [(row.rank, number) for number, row in rows(evening).items()]
    assert ranks == prizes(evening)["Overall"] == [(1, 2), (2, 1), (3, 3), (3, 4)]


def test_a_mitchell_without_a_switch_has_a_winner_for_each_direction_and_none_overall():
    evening = hall("mitchell", 6)
    evening.play_to_the_end()
    listed = prizes(evening)
    assert "Overall" not in listed
    for title, team, pairs in (("North-South", Team.NS, {1, 3, 5}), ("East-West", Team.EW, {2, 4, 6})):
        assert listed[title] == [(row.direction_rank, n) for n, row in rows(evening).items() if row.direction is team]
        assert {number for _, number in listed[title]} == pairs
        assert {number for _, number in listed[f"First half, {title}"]} == pairs
        assert {number for _, number in listed[f"Lowest score, {title}"]} <= pairs


def test_the_halves_of_a_howell_make_up_its_score():
    evening = hall("howell", 8, round_count=6, prize_places=8)
    evening.play_to_the_end()
    scores = {each.title: {w.entry.number: w.score for w in each.winners} for each in prize_lists(evening.progress)}
    means = {number: (scores["First half"][number] + scores["Second half"][number]) / 2 for number in range(1, 9)}
    assert means == pytest.approx(scores["Overall"], abs=0.011)


def test_scores_round_half_upwards():
    evening = hall("drive", 2)
    evening.start(1)
    evening.score(1, {1: evening.sheet(7)})
    evening.do(adjustments.penalise, entry_number=1, amount=0.875, reason="Rounding")
    evening.do(adjustments.penalise, entry_number=2, amount=0.125, reason="Rounding")
    assert evening.scores() == {1: 6.13, 2: 5.88}


def test_an_upgrade_changes_the_scoring_only_of_tournaments_that_have_not_ended():
    _, running, ended = evenings = [hall("swiss", 5, round_count=1) for _ in range(3)]
    running.start(1)
    ended.do(adjustments.set_bye, entry_number=5)
    ended.play_to_the_end()
    Tournament.objects.update(movement_version=1, scoring_version=1)
    migration = import_module("games.tournaments.migrations.0005_versions_absences_and_time_zone")
    migration.use_the_new_rules_where_nothing_is_final(apps, connection.schema_editor())
    assert [(e.tournament.movement_version, e.tournament.scoring_version) for e in evenings] == [(2, 2), (1, 2), (1, 1)]
    assert (rows(ended)[5].score, rows(ended)[5].no_prize) == (1, None)
    assert 5 in winners(ended)


def test_a_late_pair_in_a_mitchell_is_listed_in_the_direction_of_its_position():
    evening = hall("mitchell", 4)
    evening.play(1)
    evening.do(adjustments.withdraw, entry_number=1)
    evening.enter(1)
    assert rows(evening)[5].direction is Team.NS


def test_late_entries_do_not_move_a_round_robins_half_time():
    evening = hall("round_robin", 4, prize_places=1)
    evening.play(1, 2)
    first_half = prizes(evening)["First half"]
    evening.enter(2)
    evening.play(3)
    assert prizes(evening)["First half"] == first_half
    assert "Second half" in prizes(evening)
