"""Taking out a score, correcting a knockout's winner, and doing what each refusal advises."""

import re

import pytest

from games.rules.seats import Team
from games.tables import store
from games.tournaments.formats.plan import FormatName
from games.tournaments.models import Action, Result, Tournament
from games.tournaments.selectors import running, seating
from games.tournaments.services import adjustments, entries, rounds, scoring
from tests.support.tournaments import Evening, play_out, refused, signed_in
from whist_service.kernel import outbox
from whist_service.kernel.errors import Refusal

pytestmark = pytest.mark.django_db


def take_out(evening, number, table):
    evening.do(scoring.remove_result, round_number=number, table_number=table, reason="Wrong table")


def reverse(evening, number, table):
    loser = evening.round(number).matches[table - 1].result.winner.other
    evening.score(number, {table: evening.sheet(13 if loser is Team.NS else 0)}, "Sides mixed up")


def seats(evening, number):
    return [(*match.ns.entry_numbers, *match.ew.entry_numbers) for match in evening.round(number).matches]


def follow_the_advice(evening, attempt):
    """Do the steps that the attempt's refusal names, in their order, and then try again. Returns how many."""
    with pytest.raises(Refusal) as caught:
        attempt()
    pattern = r"(reopen|take out every|take out the|undo)(?: the tournament|.*? round (\d+)(?:, table (\d+))?)"
    steps = re.findall(pattern, caught.value.detail, re.IGNORECASE)
    for step, number, table in steps:
        match step.lower():
            case "reopen":
                evening.do(rounds.reopen, reason="As advised")
            case "undo":
                evening.do(rounds.undo_pairing, number=int(number))
            case _:
                for each in [table] if table else [match.table_number for match in evening.round(int(number)).matches]:
                    take_out(evening, int(number), int(each))
    attempt()
    return len(steps)


@pytest.mark.slow
@pytest.mark.parametrize("format", FormatName)
def test_a_score_that_is_taken_out_leaves_no_trace_in_the_standings(format):
    evening = Evening(format, 4)
    evening.start(1)
    evening.score(1, {1: evening.sheet(9)})
    scores, tables = evening.scores(), evening.round(1)
    evening.score(1, {2: evening.sheet(4)})
    assert evening.round(1).status == "finished"
    for _ in range(2):
        take_out(evening, 1, 2)
    assert (evening.scores(), evening.round(1)) == (scores, tables)
    assert running.next_step(evening.progress).step == "enter_scores"
    (line,) = evening.logged(Action.RESULT_CORRECTED)
    assert line.detail.endswith("was taken out. Its tricks: 4-9.") and line.reason == "Wrong table"
    assert Result.objects.get(match__table_number=2).outcome.tricks.ns == 4
    evening.score(1, {2: evening.sheet(8)})
    assert evening.start(2).status == "playing"


def test_a_score_is_taken_out_of_a_finished_tournament_and_its_table_reopens_with_it():
    evening = Evening("drive", 4, round_count=1)
    evening.play(1)
    evening.do(rounds.finish)
    take_out(evening, 1, 2)
    assert (evening.tournament.status, evening.scores()) == ("finished", {1: 8, 2: 5, 3: 0, 4: 0})
    evening.do(rounds.reopen, reason="To play it")
    assert [match.finished for match in evening.round(1).matches] == [True, False]


@pytest.mark.parametrize(("finished", "steps"), [(False, 2), (True, 3)])
def test_an_earlier_rounds_score_comes_out_by_the_advice(finished, steps):
    evening = Evening("swiss", 4)
    evening.play(1, 2)
    if finished:
        evening.do(rounds.finish)
    assert follow_the_advice(evening, lambda: take_out(evening, 1, 1)) == steps
    assert [match.finished for match in evening.round(1).matches] == [False, True]


def test_a_draw_that_has_a_score_is_undone_by_the_advice():
    evening = Evening("drive", 4)
    evening.play(1)
    follow_the_advice(evening, lambda: evening.do(rounds.undo_pairing, number=1))
    assert evening.tournament.status == "registration"


def test_online_a_table_whose_result_is_taken_out_plays_a_new_game():
    evening = Evening("swiss", 2, venue="online", round_count=1)
    old = evening.start(1).matches[0].table_id
    evening.do(scoring.award, round_number=1, table_number=1, winner=Team.NS, reason="Wrong table")
    evening.do(rounds.pause)
    take_out(evening, 1, 1)
    outbox.drain()
    (match,) = evening.round(1).matches
    assert match.table_id != old and not match.finished and store.load(match.table_id).setup.paused
    assert evening.tournament.next_round_at is None
    evening.do(rounds.resume)
    evening.complete(1)
    evening.come_due()
    assert evening.tournament.status == "finished" and evening.round(1).matches[0].result.forfeit is None


def test_online_no_table_plays_its_boards_twice():
    evening = Evening("howell", 4, venue="online")
    evening.play_table(evening.start(1).matches[0].table_id)
    with refused("seen its boards.* as not played"):
        take_out(evening, 1, 1)
    evening.do(scoring.award, round_number=1, table_number=1, winner=None, reason="As advised")
    assert evening.round(1).matches[0].result.hands == []


def test_the_right_pair_takes_its_place_though_another_table_has_a_score():
    evening = Evening("knockout", 8)
    evening.play(1)
    evening.start(2)
    evening.score(2, {2: evening.sheet(9)})
    assert seats(evening, 2) == [(1, 4), (2, 3)]
    reverse(evening, 1, 2)
    assert seats(evening, 2) == [(1, 5), (2, 3)] and evening.round(2).matches[1].finished
    evening.score(2, {1: evening.sheet(2)})
    evening.play_to_the_end()
    assert [tie.winner_number for each in seating.bracket(evening.progress) for tie in each.ties] == [
        1,
        5,
        2,
        3,
        5,
        2,
        5,
    ]
    assert (evening.scores()[5], evening.scores()[4]) == (3, 0)


@pytest.mark.slow
@pytest.mark.parametrize(("played", "finished", "steps"), [(2, False, 1), (2, True, 1), (3, False, 3), (3, True, 4)])
def test_a_wrong_winner_who_has_played_on_is_replaced_by_the_advice(played, finished, steps):
    evening = Evening("knockout", 8)
    evening.play(*range(1, played + 1))
    if finished:
        evening.do(rounds.finish)
    assert follow_the_advice(evening, lambda: reverse(evening, 1, 1)) == steps
    assert seats(evening, 2) == [(8, 4), (2, 3)]
    evening.score(2, {1: evening.sheet(9)}, "Played again")
    assert (evening.scores()[8], evening.scores()[1], evening.scores()[2]) == (2, 0, 2)


def test_the_right_pair_takes_a_bye_and_the_match_after_it():
    evening = Evening("knockout", 8)
    evening.play(1)
    evening.do(adjustments.withdraw, entry_number=4)
    evening.play(2)
    evening.start(3)
    reverse(evening, 1, 1)
    assert (evening.progress.history[1].byes, seats(evening, 3)) == ((8,), [(8, 2)])


def test_the_right_pair_gets_a_table_where_the_wrong_one_had_gone_home():
    evening = Evening("knockout", 8)
    evening.play(1)
    evening.do(adjustments.withdraw, entry_number=4)
    evening.play(2)
    reverse(evening, 1, 2)
    assert (evening.round(2).status, evening.round(2).byes, seats(evening, 2)) == ("playing", [], [(2, 3), (1, 5)])
    evening.play_to_the_end()
    assert seats(evening, 3) == [(1, 2)]


def test_online_the_right_pair_gets_a_new_game_and_the_wrong_pairs_game_is_stopped():
    evening = Evening("knockout", 4, venue="online")
    evening.start(1)
    for table in (1, 2):
        evening.do(scoring.award, round_number=1, table_number=table, winner=Team.NS, reason="Did not come")
    old = evening.start(2).matches[0].table_id
    reverse(evening, 1, 1)
    outbox.drain()
    (final,) = evening.round(2).matches
    assert store.load(old).state.status == "abandoned" and not final.finished
    assert store.load(final.table_id).seat_of(evening.users(4)[0].id) == "N"
    evening.play_to_the_end()
    follow_the_advice(evening, lambda: reverse(evening, 1, 1))
    assert seats(evening, 2) == [(1, 2)]


def test_online_a_right_pair_that_has_withdrawn_forfeits_until_it_is_let_in():
    evening = Evening("knockout", 4, venue="online")
    evening.start(1)
    for table in (1, 2):
        evening.do(scoring.award, round_number=1, table_number=table, winner=Team.NS, reason="Did not come")
    evening.do(adjustments.withdraw, entry_number=4)
    evening.start(2)
    reverse(evening, 1, 1)
    assert seats(evening, 2) == [(4, 2)] and seating.bracket(evening.progress)[-1].ties[0].winner_number == 2
    assert evening.round(2).matches[0].result.forfeit is Team.NS
    reverse(evening, 1, 1)
    assert seats(evening, 2) == [(1, 2)] and not evening.round(2).matches[0].finished
    reverse(evening, 1, 1)
    evening.do(entries.admit, entry_number=4)
    take_out(evening, 2, 1)
    assert store.load(evening.round(2).matches[0].table_id).seat_of(evening.users(4)[0].id) == "N"


def test_a_score_of_the_first_release_is_typed_over_and_not_taken_out():
    evening = Evening("drive", 4, round_count=1)
    evening.play_to_the_end()
    Tournament.objects.update(scoring_version=1)
    with refused("Type the right score over it"):
        take_out(evening, 1, 1)


@pytest.mark.parametrize("format", ["round_robin", "howell"])
def test_a_late_pair_is_told_to_lengthen_a_shortened_schedule(format):
    evening = Evening(format, 5, round_count=1)
    evening.play(1)
    with refused("raise the number of rounds"):
        evening.enter(1)
    evening.change(round_count=3)
    assert len(evening.enter(1)) == 1


def test_a_late_pair_is_told_to_undo_a_bracket_only_while_that_helps():
    evening = Evening("knockout", 3)
    evening.start(1)
    assert follow_the_advice(evening, lambda: evening.enter(1)) == 1
    evening.play(1)
    evening.start(2)
    with refused(r"The bracket is drawn\.$"):
        evening.enter(1)


def test_a_withdrawn_knockout_pair_can_come_back_until_the_next_draw():
    evening = Evening("knockout", 8)
    evening.play(1)
    for number in (1, 2):
        evening.do(adjustments.withdraw, entry_number=number)
    evening.do(entries.admit, entry_number=1)
    evening.start(2)
    with refused("no place in round 2"):
        evening.do(entries.admit, entry_number=2)
    assert seats(evening, 2) == [(1, 4)]


def test_a_bye_in_the_last_round_is_refused_with_what_still_works():
    evening = Evening("drive", 6, round_count=1)
    evening.start(1)
    assert follow_the_advice(evening, lambda: evening.do(adjustments.set_bye, entry_number=1)) == 1
    scored, still_open = evening.start(1).matches
    evening.score(1, {1: evening.sheet(9)})
    with refused(r"No round is left to pair\.$"):
        evening.do(adjustments.set_bye, entry_number=scored.ns.entry_numbers[0])
    with refused("Settle table 2 as a walkover"):
        evening.do(adjustments.set_bye, entry_number=still_open.ns.entry_numbers[0])
    evening.do(scoring.award, round_number=1, table_number=2, winner=Team.EW, reason="As advised")
    assert evening.round(1).status == "finished"


def test_a_round_that_was_left_out_counts_again_after_reopening():
    evening = Evening("drive", 4)
    evening.play(1)
    after_one = evening.scores()
    evening.start(2)
    evening.score(2, {1: evening.sheet(13)})
    so_far = evening.scores()
    evening.do(rounds.finish, leave_out_open_round=True)
    assert evening.scores() == after_one != so_far
    assert evening.logged(Action.FINISHED)[0].detail == "Round 2. Tables still open: 1. The whole round is left out."
    evening.do(rounds.reopen, reason="There is time")
    assert evening.scores() == so_far
    evening.complete(2)
    whole = evening.scores()
    evening.do(rounds.finish, leave_out_open_round=True)
    assert evening.scores() == whole


def test_a_reopened_tournament_of_the_first_release_gives_no_credit_to_open_tables():
    evening = Evening("drive", 4)
    evening.start(1)
    evening.score(1, {1: evening.sheet(9)})
    evening.do(rounds.finish)
    Tournament.objects.update(scoring_version=1)
    evening.do(rounds.reopen, reason="Wrong button")
    evening.do(rounds.finish)
    assert evening.scores() == {1: 9, 2: 4, 3: 0, 4: 0}


def test_the_api_takes_out_a_result_and_leaves_out_the_open_round(api):
    evening = Evening("drive", 4, venue="online", hands_per_round=2)
    organiser, path = signed_in(api, evening.organiser), f"{evening.path}/rounds/1/tables/1/result"
    evening.play_table(evening.start(1).matches[0].table_id)
    assert organiser.refused("DELETE", f"{path}?reason=")["field"] == "reason"
    match = organiser.call("DELETE", f"{path}?reason=Wrong+table")["matches"][0]
    assert match["result"] is None
    play_out(match["table_id"], hands=1)
    organiser.post(f"{evening.path}/finish", {"leave_out_open_round": True})
    assert set(evening.scores().values()) == {0}


@pytest.mark.slow
@pytest.mark.parametrize("format", FormatName)
@pytest.mark.parametrize(("venue", "entrants"), [("hall", 7), ("online", 5)])
def test_the_tables_that_are_promised_before_a_start_are_those_that_open(format, venue, entrants):
    evening = Evening(format, entrants, venue=venue)
    if format != "knockout":
        evening.do(adjustments.set_bye, entry_number=2)
    promised = running.seats_to_start(evening.progress)
    evening.do(rounds.pair_round, number=1)
    assert promised == running.Seats(len(evening.round(1).matches), len(evening.round(1).byes))
