"""Players who enter themselves once the first round has laid down the rest."""

import pytest

from games.rules.seats import Team
from games.tournaments.selectors.overview import tournament_view
from games.tournaments.services import adjustments, entries, scoring
from tests.support.tournaments import Evening, example_user, refused

pytestmark = pytest.mark.django_db
FILLER = 4


def taking_late_entries(format, entrants):
    return Evening(format, entrants, venue="online", open_registration=True, late_registration=True)


def enter(evening, user=None, **how):
    return entries.add_own_entry(tournament_id=evening.id, user=user or example_user(), **how)


def round_robin_with_a_win_against_the_bots():
    evening = taking_late_entries("round_robin", 3)
    evening.play(1)
    match = evening.match_of(FILLER, 1)
    winner, side = (Team.EW, match.ew) if FILLER in match.ns.entry_numbers else (Team.NS, match.ns)
    evening.do(scoring.award, round_number=1, table_number=match.table_number, winner=winner, reason="Agreed")
    return evening, side.entry_numbers[0]


def test_entering_and_leaving_before_the_draw_changes_no_score():
    (evening, winner), visitor = round_robin_with_a_win_against_the_bots(), example_user()
    enter(evening, visitor)
    assert evening.scores()[winner] == 1
    adjustments.leave(tournament_id=evening.id, user=visitor)
    evening.start(2)
    assert evening.scores()[winner] == 1


def test_the_bots_give_way_at_the_draw_and_come_back_with_their_results_if_the_newcomer_leaves():
    (evening, _), visitor = round_robin_with_a_win_against_the_bots(), example_user()
    late = enter(evening, visitor)
    evening.start(2)
    assert evening.match_of(late.number, 2) and FILLER not in evening.progress.field.active
    adjustments.leave(tournament_id=evening.id, user=visitor)
    evening.play_to_the_end()
    assert sum(score for number, score in evening.scores().items() if number != late.number) == 6


def test_the_bots_stay_when_it_is_a_withdrawal_that_evens_the_numbers():
    evening, winner = round_robin_with_a_win_against_the_bots()
    evening.do(adjustments.withdraw, entry_number=winner % 3 + 1)
    evening.start(2)
    assert evening.scores()[winner] == 1


def test_a_pair_holds_the_empty_position_and_the_next_pair_waits():
    evening = taking_late_entries("howell", 5)
    evening.play(1)
    codes = [enter(evening, bring_partner=True).partner_code for _ in range(2)]
    first, second = (enter(evening, partner_code=code) for code in codes)
    assert (first.status, second.status) == ("active", "waiting")
    assert not evening.start(2).byes and evening.match_of(first.number, 2)


def test_two_who_share_the_empty_position_cannot_each_get_a_partner():
    evening = taking_late_entries("howell", 5)
    evening.play(1)
    first, _ = enter(evening), enter(evening)
    with refused("holds no place for a partner"):
        enter(evening, partner_code=first.partner_code)
    with refused("movement is full"):
        evening.do(adjustments.substitute, entry_number=first.number, position=1)
    assert not evening.start(2).byes


@pytest.mark.parametrize("format", ["swiss", "round_robin", "howell", "knockout"])
def test_registration_is_shown_as_open_only_where_an_entry_is_taken(format):
    evening = taking_late_entries(format, 4)
    evening.start(1)
    assert tournament_view(evening.tournament).registration_open == (format != "knockout")
    if format == "knockout":
        with refused("bracket is drawn"):
            enter(evening)
    else:
        assert enter(evening).status == ("waiting" if format == "howell" else "active")
