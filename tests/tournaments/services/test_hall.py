import pytest

from games.rules.bidding import Bid
from games.rules.seats import Seat, Tally, Team
from games.tournaments.admin import role
from games.tournaments.files import EntrantRow
from games.tournaments.formats.records import ScoreCard
from games.tournaments.models import Action, CardTotals
from games.tournaments.selectors import running, seating, standings
from games.tournaments.services import adjustments, entries, rounds, scoring, setup
from games.tournaments.services.scoring import Line
from tests.support.tournaments import Evening, example_user, refused

pytestmark = pytest.mark.django_db


def prizes(evening):
    lists = standings.prize_lists(evening.progress)
    return {each.title: [winner.entry.number for winner in each.winners] for each in lists}


@pytest.mark.parametrize(
    ("variant", "lines", "said"),
    [
        ("classic", [Line(7, 7)], "Table 2. Hand 1: 7 and 7 make 14 tricks, and there are 13"),
        ("classic", [Line(14, -1)], "below zero"),
        ("classic", [], "this table has 0"),
        ("classic", [Line(7, 6)] * 2, "this table has 2"),
        ("classic", [Line(7, 6, Bid.PASS)], "no bidding"),
        ("norwegian", [Line(7, 6)], "grand or pass"),
        ("norwegian", [Line(7, 6, Bid.GRAND)], "who bid grand"),
        ("norwegian", [Line(7, 6, Bid.PASS, Seat.N)], "Nobody is the bidder"),
    ],
)
def test_one_bad_sheet_keeps_the_whole_round_out(variant, lines, said):
    evening = Evening("drive", 4, variant=variant)
    evening.start(1)
    with refused(said):
        evening.score(1, {1: evening.sheet(8), 2: lines})
    assert not any(match.finished for match in evening.round(1).matches)


def test_a_classic_drive_totals_tricks_and_credits_those_who_sit_out():
    evening = Evening("drive", 5, individuals=True, hands_per_round=2)
    evening.start(1)
    with refused("make 25 tricks, and there are 26"):
        evening.score(1, {1: [Line(15, 10)]})
    evening.score(1, {1: [Line(15, 11)]})
    assert evening.scores() == {1: 15, 2: 15, 5: 13, 3: 11, 4: 11}


@pytest.mark.parametrize(("pass_book", "expected"), [(6, {1: 2, 2: 6}), (7, {1: 4, 2: 6})])
def test_a_norwegian_drive_totals_points(pass_book, expected):
    evening = Evening("drive", 2, variant="norwegian", hands_per_round=3, pass_book=pass_book)
    evening.start(1)
    evening.score(1, {1: [Line(4, 9, Bid.PASS), Line(6, 7, Bid.PASS), Line(4, 9, Bid.GRAND, Seat.S)]})
    assert evening.scores() == expected


def test_sending_the_same_scores_again_changes_nothing():
    evening = Evening("drive", 2)
    evening.start(1)
    for _ in range(2):
        evening.score(1, {1: evening.sheet(8)})
    assert (len(evening.logged(Action.RESULT_ENTERED)), evening.logged(Action.RESULT_CORRECTED)) == (1, [])


def test_the_next_round_waits_for_every_table_and_names_it():
    evening = Evening("drive", 6)
    evening.start(1)
    evening.score(1, {2: evening.sheet(8)})
    with refused("without a result: 1, 3"):
        evening.start(2)


def test_players_who_keep_their_own_cards_give_two_totals():
    evening = Evening("drive", 4, individuals=True, self_scored=True, round_count=2, prize_places=1)
    halves = {1: 9, 2: 9, 3: 4, 4: 4}
    evening.do(scoring.record_cards, cards={number: ScoreCard(half) for number, half in halves.items()})
    with refused("can't be less"):
        evening.do(scoring.record_cards, cards={1: ScoreCard(9, 8)})
    with refused("from 0 to 26"):
        evening.do(scoring.record_cards, cards={1: ScoreCard(9, 27)})
    evening.do(
        scoring.record_cards, cards={1: ScoreCard(9, 17), 2: ScoreCard(9, 14), 3: ScoreCard(4, 13), 4: ScoreCard(4, 9)}
    )
    assert running.tricks_unaccounted_for(evening.progress) == 1
    with refused("Give a reason"):
        evening.do(scoring.record_cards, cards={3: ScoreCard(4, 12)})
    evening.do(scoring.record_cards, cards={3: ScoreCard(4, 12)}, reason="Added up wrongly")
    assert running.tricks_unaccounted_for(evening.progress) == 0
    assert [each.final for each in CardTotals.objects.filter(entry__number=3)] == [None, 13, 12]
    assert running.next_step(evening.progress).step == "finish"
    evening.do(rounds.finish)
    assert prizes(evening) == {"Overall": [1], "First half": [1, 2], "Second half": [1, 3], "Lowest score": [4]}


def test_each_category_has_a_prize_list():
    evening = Evening("drive", prize_places=1, round_count=1)
    rows = [EntrantRow(0, f"Example {n}", category="Veterans" if n > 2 else "") for n in range(1, 5)]
    evening.do(entries.add_entries, rows=rows)
    evening.start(1)
    evening.score(1, {1: evening.sheet(12), 2: evening.sheet(5)})
    assert prizes(evening) == {"Overall": [1], "Veterans": [4], "Lowest score": [2]}


def test_a_level_knockout_match_takes_extra_hands_until_it_is_decided():
    evening = Evening("knockout", 2, hands_per_round=2)
    evening.start(1)
    with refused("Play an extra hand"):
        evening.score(1, {1: evening.sheet(8, 5)})
    with refused("decided after hand 3"):
        evening.score(1, {1: evening.sheet(8, 5, 6, 9)})
    evening.score(1, {1: evening.sheet(8, 5, 6)})
    (final,) = seating.bracket(evening.progress)
    assert (final.title, final.ties[0].score, final.ties[0].winner_number) == ("Final", Tally(2, 3), 2)


def test_a_finalist_whose_opponent_withdraws_wins_alone_unless_the_opponent_is_brought_back():
    evening = Evening("knockout", 4)
    evening.play(1)
    evening.do(adjustments.withdraw, entry_number=1)
    rows = standings.standings_view(evening.progress).rows
    assert [(row.entry.number, row.rank) for row in rows[:2]] == [(2, 1), (1, 2)]
    assert running.next_step(evening.progress).step == "finish"
    evening.do(entries.admit, entry_number=1)
    evening.play(2)
    assert evening.scores() == {1: 2, 2: 1, 3: 0, 4: 0}


def test_nobody_gains_from_having_met_a_pair_that_left_a_round_robin():
    evening = Evening("round_robin", 4)
    first = evening.start(1).matches[0]
    evening.complete(1)
    evening.do(adjustments.withdraw, entry_number=first.ew.entry_numbers[0])
    assert evening.scores()[first.ns.entry_numbers[0]] == 0
    evening.play_to_the_end()
    assert sum(evening.scores().values()) == 3


def test_a_walkover_is_a_win_and_a_void_table_a_draw():
    evening = Evening("swiss", 4)
    evening.start(1)
    evening.do(scoring.award, round_number=1, table_number=1, winner=Team.EW, reason="Went home")
    evening.do(scoring.award, round_number=1, table_number=2, winner=None, reason="Misdeal")
    assert evening.scores() == {3: 1, 2: 0.5, 4: 0.5, 1: 0}


def test_a_tournament_that_was_finished_by_mistake_goes_on_where_it_was():
    evening = Evening("drive", 4)
    evening.start(1)
    evening.score(1, {1: evening.sheet(9)})
    before = evening.round(1)
    evening.do(rounds.finish)
    for _ in range(2):
        evening.do(rounds.reopen, reason="Wrong button")
    assert (evening.round(1), len(evening.logged(Action.REOPENED))) == (before, 1)
    evening.score(1, {2: evening.sheet(3)})
    assert evening.start(2).status == "playing"


@pytest.mark.parametrize("ruled_after_the_end", [False, True])
def test_reopening_keeps_a_ruling_that_a_table_was_not_played(ruled_after_the_end):
    evening = Evening("swiss", 6)
    evening.start(1)
    evening.score(1, {1: evening.sheet(9)})
    if ruled_after_the_end:
        evening.do(rounds.finish)
    evening.do(scoring.award, round_number=1, table_number=2, winner=None, reason="Misdeal")
    evening.do(rounds.finish)
    evening.do(rounds.reopen, reason="Wrong button")
    assert [match.finished for match in evening.round(1).matches] == [True, True, False]


def test_a_full_movement_takes_no_late_pair():
    evening = Evening("howell", 4)
    evening.start(1)
    with refused("movement is full"):
        evening.enter(1)


def test_settings_that_give_rounds_their_meaning_are_fixed_once_paired():
    evening = Evening("drive", 4)
    evening.play(1, 2)
    for name, value in {"variant": "norwegian", "trump_order": "H", "round_count": 1, "status": "finished"}.items():
        with refused(name):
            evening.change(**{name: value})
    evening.change(round_count=2)
    assert running.next_step(evening.progress).step == "finish"


def test_only_its_own_organisers_change_a_tournament():
    evening = Evening("drive", 4)
    with refused("needs an organiser"):
        evening.do(setup.set_organiser, user=evening.organiser, organises=False)
    role.grant(successor := example_user())
    evening.do(setup.set_organiser, user=successor, organises=True)
    evening.do(setup.set_organiser, user=evening.organiser, organises=False)
    with refused("Only this tournament's organisers"):
        evening.start(1)
    evening.organiser = successor
    assert evening.start(1).status == "playing"


def test_the_last_table_of_four_is_slow():
    evening = Evening("drive", 8)
    evening.start(1)
    assert not any(table.is_slow for table in running.unfinished_matches(evening.progress).values())
    evening.score(1, {number: evening.sheet(7) for number in (1, 2, 4)})
    assert running.unfinished_matches(evening.progress) == {3: running.UnfinishedMatch(3, is_slow=True)}


def test_the_exported_standings_mark_only_those_who_withdrew():
    evening = Evening("swiss", 2)
    evening.play(1)
    evening.do(adjustments.withdraw, entry_number=1)
    header, rows = standings.as_sheet(standings.standings_view(evening.progress))
    assert [(row[1], row[header.index("Status")]) for row in rows] == [(2, ""), (1, "Withdrawn")]
