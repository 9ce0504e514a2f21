from datetime import timedelta

import pytest
from django.utils import timezone

from accounts.services import delete_account
from games.ratings.models import Entry, Record
from games.rules.seats import Team
from games.tables import store
from games.tables.services import directing
from games.tournaments.files import EntrantRow
from games.tournaments.models import Action, EntryKind, Result
from games.tournaments.selectors import running
from games.tournaments.selectors.progress import Progress
from games.tournaments.services import adjustments, automatic, entries, rounds, scoring
from tests.support.clock import run_out
from tests.support.tournaments import Evening, example_user, play_out, refused
from whist_service.kernel import outbox

pytestmark = pytest.mark.django_db


def online(format="swiss", entrants=4, **settings):
    return Evening(format, entrants, venue="online", **settings)


def in_minutes(minutes):
    return timezone.now() + timedelta(minutes=minutes)


def kinds_at(table_id):
    return [chair.kind for chair in store.load(table_id).state.chairs]


def test_it_starts_on_time_goes_on_after_each_break_and_finishes_by_itself():
    evening = online(starts_at=in_minutes(5), round_count=2, break_seconds=90)
    automatic.advance(tournament_id=evening.id)
    assert not evening.tournament.has_begun
    evening.change(starts_at=in_minutes(0))
    assert [each.pk for each in automatic.due()] == [evening.id]
    automatic.advance(tournament_id=evening.id)
    evening.complete(1)
    assert evening.tournament.next_round_at == evening.round(1).finished_at + timedelta(seconds=90)
    assert not automatic.due()
    evening.come_due()
    evening.complete(2)
    automatic.advance(tournament_id=evening.id)
    assert evening.tournament.status == "finished"
    assert [each.who for each in evening.logged(Action.ROUND_STARTED)] == ["The service"] * 2


def test_a_timetable_counts_from_the_last_real_start():
    evening = online(starts_at=in_minutes(0), round_interval_minutes=60, round_count=3)
    evening.play(1, 2)
    assert evening.tournament.next_round_at == evening.round(2).started_at + timedelta(hours=1)


def test_the_timetable_follows_a_change_of_settings():
    evening = online(starts_at=in_minutes(5), auto_advance=False)
    evening.do(rounds.pair_round, number=1)
    evening.change(starts_at=(later := in_minutes(30)))
    assert evening.tournament.next_round_at == later
    evening.come_due()
    evening.complete(1)
    assert evening.tournament.next_round_at is None
    evening.change(auto_advance=True, break_seconds=0)
    assert automatic.due()
    evening.change(auto_advance=False)
    assert not automatic.due()


def test_a_start_with_nobody_there_is_logged_once_and_left_to_the_organiser():
    evening = online(entrants=0, starts_at=in_minutes(0))
    for _ in range(2):
        automatic.advance(tournament_id=evening.id)
    assert ["A table needs 2 entries" in each.detail for each in evening.logged(Action.HELD_UP)] == [True]
    assert not automatic.due()


def test_an_undone_pairing_is_not_paired_again_by_the_schedule():
    evening = online(starts_at=in_minutes(-1), break_seconds=0)
    for number in (1, 2):
        evening.do(rounds.pair_round, number=number)
        evening.do(rounds.undo_pairing, number=number)
        assert not automatic.due()
        evening.play(number)


def test_a_pause_holds_the_next_round():
    evening = online(break_seconds=0)
    evening.start(1)
    evening.do(rounds.pause)
    evening.complete(1)
    assert not automatic.due()
    with refused("paused"):
        evening.start(2)
    evening.do(rounds.resume)
    assert automatic.due()


def test_results_come_through_the_outbox():
    evening = online(entrants=2)
    table = play_out(evening.start(1).matches[0].table_id)
    outbox.drain()
    assert evening.round(1).matches[0].result.points == table.state.score


def test_bots_play_a_whole_game_for_four_no_shows():
    evening = online(entrants=2)
    table_id = evening.start(1).matches[0].table_id
    for _ in range(16):
        run_out(table_id)
    assert set(running.unfinished_matches(evening.progress)[1].away) == set("NESW")
    for _ in range(52 - 16):
        run_out(table_id)
    outbox.drain()
    assert evening.round(1).matches[0].result.tricks.total == 13


def test_bots_make_up_the_last_table_and_give_way_to_late_players():
    evening = online("drive", 5, individuals=True)
    for number, bots in ((1, 3), (2, 1)):
        played = evening.start(number)
        assert not played.byes
        assert sum(kinds_at(match.table_id).count("bot") for match in played.matches) == bots
        evening.complete(number)
        evening.enter(2)


def test_two_late_players_take_the_one_position_that_bots_held_in_a_movement():
    evening = online("howell", 3)
    evening.play(1)
    for _ in range(2):
        evening.do(entries.add_entries, rows=[EntrantRow(0, "", username=example_user().username)])
    assert [kinds_at(match.table_id) for match in evening.start(2).matches] == [["human"] * 4] * 2


@pytest.mark.parametrize("format", ["swiss", "round_robin", "knockout"])
def test_a_pair_that_leaves_a_match_forfeits_it(format):
    evening = online(format)
    match = evening.start(1).matches[0]
    evening.do(adjustments.withdraw, entry_number=match.ns.entry_numbers[0])
    outbox.drain()
    assert evening.round(1).matches[0].result.winner is Team.EW
    state = store.load(match.table_id).state
    assert (state.end_reason, state.winner) == ("conceded", Team.EW)


@pytest.mark.parametrize("format", ["swiss", "drive"])
@pytest.mark.parametrize("deletes_account", [False, True])
def test_walking_out_of_a_tournament_leaves_the_game_rated(format, deletes_account):
    evening = online(format, 2)
    table_id = evening.start(1).matches[0].table_id
    for user in evening.users(1):
        delete_account(user=user) if deletes_account else adjustments.leave(tournament_id=evening.id, user=user)
    table = store.load(table_id)
    assert table.state.status.is_over or table.state.chairs[0].away
    play_out(table_id)
    outbox.drain()
    assert Entry.objects.filter(table_id=table_id, rated=True).count() == 4


@pytest.mark.parametrize("format", ["drive", "mitchell", "howell"])
def test_elsewhere_bots_stand_in_for_a_withdrawn_pair_and_the_seats_stay_its_own(format):
    evening = online(format)
    match = evening.start(1).matches[0]
    evening.do(adjustments.withdraw, entry_number=match.ns.entry_numbers[0])
    table = store.load(match.table_id)
    assert [chair.away for chair in table.state.chairs] == [True, False, True, False]
    assert (kinds_at(table.id), table.is_rated) == (["human"] * 4, format == "drive")


def test_a_pair_that_was_withdrawn_after_the_draw_gets_its_seats_when_it_is_brought_back():
    evening = online("drive", 2)
    evening.do(rounds.pair_round, number=1)
    evening.do(adjustments.withdraw, entry_number=1)
    table_id = evening.start(1).matches[0].table_id
    assert kinds_at(table_id) == ["bot", "human", "bot", "human"]
    evening.do(entries.admit, entry_number=1)
    assert kinds_at(table_id) == ["human"] * 4


@pytest.mark.parametrize("format", ["swiss", "drive"])
def test_a_game_that_ended_a_moment_before_a_withdrawal_counts(format):
    evening = online(format, 2)
    table = play_out(evening.start(1).matches[0].table_id)
    evening.do(adjustments.withdraw, entry_number=1)
    outbox.drain()
    result = evening.round(1).matches[0].result
    assert (result.forfeit, result.points) == (None, table.state.score)


def test_it_finishes_when_all_have_left():
    evening = online(entrants=3, round_count=5)
    evening.start(1)
    for number in (1, 2, 3):
        evening.do(adjustments.withdraw, entry_number=number)
    evening.come_due()
    assert (evening.tournament.status, len(evening.progress.rounds)) == ("finished", 1)


def test_a_substitute_comes_from_outside_the_tournament():
    evening = online()
    evening.start(1)
    with refused("entered this tournament already"):
        evening.do(adjustments.substitute, entry_number=1, username=evening.users(2)[0].username)


def test_an_abandoned_knockout_table_waits_for_the_organiser():
    evening = online("knockout", 2)
    table_id = evening.start(1).matches[0].table_id
    assert store.load(table_id).state.break_ties
    directing.abandon(table_id=table_id)
    outbox.drain()
    assert running.unfinished_matches(evening.progress)[1].was_abandoned
    evening.do(scoring.award, round_number=1, table_number=1, winner=Team.EW, reason="Agreed")
    assert evening.scores() == {2: 1, 1: 0}


def test_a_walkover_concedes_the_game_and_keeps_its_hands_and_its_rating():
    evening = online(entrants=2, hands_per_round=3)
    table = play_out(evening.start(1).matches[0].table_id, hands=2)
    for _ in range(2):
        evening.do(scoring.award, round_number=1, table_number=1, winner=Team.NS, reason="Walked out")
    outbox.drain()
    state, result = store.load(table.id).state, evening.round(1).matches[0].result
    assert (state.end_reason, state.winner) == ("conceded", Team.NS)
    assert (result.winner, len(result.hands), Result.objects.count()) == (Team.NS, 2, 1)
    assert Entry.objects.filter(table_id=table.id, rated=True).count() == 4


def test_a_table_that_counts_as_not_played_is_abandoned_and_drawn():
    evening = online(entrants=2, hands_per_round=3)
    table = play_out(evening.start(1).matches[0].table_id, hands=1)
    evening.do(scoring.award, round_number=1, table_number=1, winner=None, reason="A fault")
    assert (store.load(table.id).state.status, evening.scores()) == ("abandoned", {1: 0.5, 2: 0.5})


@pytest.mark.parametrize("ruling", ["walkover", "not played", "score"])
def test_a_ruling_on_a_game_that_ended_a_moment_before_is_a_correction(ruling):
    evening = online(entrants=2)
    table = play_out(evening.start(1).matches[0].table_id)
    if ruling == "score":
        evening.score(1, {1: evening.sheet(13 - table.state.results[0].tricks.ns)}, "Agreed")
    else:
        winner = Team.NS if ruling == "walkover" else None
        evening.do(scoring.award, round_number=1, table_number=1, winner=winner, reason="Slow")
    outbox.drain()
    played, ruled = Result.objects.all()
    assert (played.outcome.points, played.entered_by) == (table.state.score, None)
    assert (ruled.match.result, len(evening.logged(Action.RESULT_CORRECTED))) == (ruled, 1)


def test_finishing_early_counts_the_hands_that_were_scored():
    evening = online("drive", 2, hands_per_round=2)
    table = play_out(evening.start(1).matches[0].table_id, hands=1)
    evening.do(rounds.finish)
    assert evening.scores()[1] == table.state.results[0].tricks.ns
    assert store.load(table.id).state.status == "abandoned"


def test_trumps_go_on_rotating_from_round_to_round():
    evening = online("drive", 2, hands_per_round=2, trump_order="H C NT")
    evening.play(1, 2)
    tables = [store.load(evening.round(number).matches[0].table_id) for number in (1, 2)]
    assert [hand.trump for table in tables for hand in table.state.results] == ["H", "C", "NT", "H"]
    assert evening.round(2).matches[0].trumps == ["NT", "H"]


def test_the_draw_goes_by_the_organisers_seeds_and_then_by_rating_in_that_game():
    evening = online("knockout")
    for number, variant, mu in ((3, "classic", 40), (1, "classic", 10), (1, "norwegian", 99)):
        Record.objects.create(user=evening.users(number)[0], variant=variant, mu=mu)
    evening.do(entries.edit_entry, entry_number=4, names=["Ann", "Bo"], category="", seed=1)
    matches = evening.start(1).matches
    assert [match.ns.entry_numbers + match.ew.entry_numbers for match in matches] == [[4, 1], [3, 2]]


@pytest.mark.parametrize(("entrants", "bots"), [(3, 0), (4, 1)])
def test_the_bots_foreseen_are_the_bots_entered_when_a_pair_has_a_bye(entrants, bots):
    evening = online(entrants=entrants)
    adjustments.set_bye(tournament_id=evening.id, by=evening.organiser, entry_number=1)
    assert len(Progress(evening.tournament).fillers_to_pair) == bots
    assert list(rounds.pair_round(tournament_id=evening.id, by=evening.organiser, number=1).byes) == [1]
    assert evening.tournament.entries.filter(kind=EntryKind.FILLER).count() == bots
