"""League tables, against a count that shares no code with them."""

from datetime import date
from random import Random

import pytest

from games.clubs.examples import example_club
from games.clubs.selectors.seasons import current_season
from games.clubs.services import clubs, evenings, members
from games.tournaments.services import adjustments, entries, rounds, scoring
from tests.support.clubs import FOUR, ExampleClub
from tests.support.recount.league import league, percentages, place_points
from tests.support.tournaments import Evening, example_user, refused

pytestmark = pytest.mark.django_db
WON, LOST = 61.54, 38.46  # 8 and 5 of 13 tricks.
PAIRS = [["Ada", "Bjørn"], ["Cleo", "Dag"], ["Eva", "Finn"], ["Gro", "Hugo"]]


def test_every_kind_of_table_matches_an_independent_count():
    random, names = Random(1), [f"Player {letter}" for letter in "ABCDEFGHIJK"]
    club, marks = ExampleClub(names), []
    for size, round_count, hands in (4, 1, 1), (9, 2, 3), (7, 3, 1), (12, 1, 2), (4, 2, 2):
        came = [*random.sample(names, size - 1), "A guest"]
        marks.append(club.evening(came, round_count=round_count, hands_per_round=hands).play_at_random(random))
    percents = [percentages({name: mark[0] for name, mark in each.items()}) for each in marks]
    for ranking, figures in ("total", percents), ("average", percents), ("places", [place_points(m) for m in marks]):
        for best_of, at_least, guests in (None, None, False), (2, 2, False), (3, 4, True):
            club.set_rules(ranking=ranking, best_of=best_of, min_evenings=at_least, ranks_guests=guests)
            needed = at_least or (3 if ranking == "average" else 1)
            rules = {"best_of": best_of, "needed": needed, "guests": () if guests else ["A guest"]}
            table = club.table()
            assert table == league(figures, average=ranking == "average", **rules)
            assert list(table.values()) == sorted(table.values(), key=lambda row: (row[0] is None, -row[1]))


def test_a_long_evening_is_worth_no_more_than_a_short_one(club):
    club.played(hands_per_round=1)
    club.played(FOUR[::-1], hands_per_round=8)
    assert set(club.table().values()) == {(1, 100, 2)}


def test_one_lucky_evening_does_not_win_an_average(club):
    club.set_rules(ranking="average")
    club.do(members.add_members, rows=[members.NewMember("Eva")])
    club.played(["Eva", "Bjørn", "Cleo", "Dag"])
    assert club.table()["Eva"] == (1, WON, 1)
    club.played(), club.played(FOUR[::-1])
    assert club.table()["Eva"] == (None, WON, 1)


def test_nobody_needs_more_evenings_than_have_been_held(club):
    club.set_rules(min_evenings=10)
    club.played()
    assert club.table()["Ada"] == (1, WON, 1)


def test_a_correction_a_penalty_and_a_reopening_flow_through(club):
    evening = club.played()
    assert club.table()["Ada"] == (1, WON, 1)
    evening.score(1, {1: evening.sheet(5)}, "Wrong way round")
    assert club.table() == {"Cleo": (1, WON, 1), "Dag": (1, WON, 1), "Ada": (3, LOST, 1), "Bjørn": (3, LOST, 1)}
    evening.do(adjustments.penalise, entry_number=evening.number_of("Dag"), amount=1, reason="Revoke")
    assert (club.table()["Cleo"], club.table()["Dag"]) == ((1, 64, 1), (2, 56, 1))
    evening.do(rounds.reopen, reason="Too soon")
    assert club.table() == {}
    evening.do(rounds.finish)
    assert club.table()["Cleo"] == (1, 64, 1)
    evening.tournament.delete()
    assert club.table() == {}


def test_an_evening_counts_in_each_season_that_has_its_date(club):
    first, second = club.played(), club.played()
    dates = {"starts_on": date(2026, 1, 9)}
    spring = club.do(clubs.create_season, settings={"name": "Spring"} | dates, follows=club.season_id)
    cup = club.do(
        clubs.create_season, settings={"name": "Cup", "starts_on": date(2026, 1, 8), "ends_on": date(2026, 1, 9)}
    )

    def evenings_in():
        return [club.table(each).get("Ada", [0])[-1] for each in (club.season_id, spring.pk, cup.pk)]

    assert evenings_in() == [1, 1, 1]
    assert current_season(club.club) == spring
    second.change(held_on=date(2026, 1, 8))
    assert evenings_in() == [2, 0, 1]
    evenings.change_evening(evening_id=first.evening.pk, by=club.user, counts=False)
    assert evenings_in() == [1, 0, 1]
    with refused("The last day is before the first"):
        club.set_rules(starts_on=date(2026, 2, 1))
    with refused("after the start of “Spring”"):
        club.do(clubs.create_season, settings={"name": "Too soon"} | dates, follows=spring.pk)


def test_a_percentage_is_at_most_100(club):
    club.set_rules(ranks_guests=True)
    evening = club.evening([*FOUR, "Eva", "Finn", "Gro", "Hugo"], variant="norwegian")
    evening.start(1)
    evening.score(1, {1: evening.sheet(13), 2: evening.sheet(7)})
    evening.do(rounds.finish)
    assert sorted({score for _, score, _ in club.table().values()}) == [0, 25, 100]


def test_one_who_hardly_played_gets_no_result_and_a_substitute_only_for_most_of_the_evening(club):
    evening = club.evening(round_count=3)
    evening.play(1)
    evening.do(adjustments.substitute, entry_number=evening.number_of("Ada"), name="Early sub")
    evening.play(2)
    evening.do(adjustments.substitute, entry_number=evening.number_of("Dag"), name="Late sub")
    evenings.set_attendance(evening_id=evening.evening.pk, by=club.user, came=[["Latecomer"]])
    evening.play(3)
    evening.do(rounds.finish)
    assert set(club.table()) == {"Early sub", "Bjørn", "Cleo", "Dag"}


@pytest.mark.parametrize("format", ["swiss", "round_robin", "howell", "drive"])
@pytest.mark.parametrize("variant", ["classic", "norwegian"])
def test_both_of_a_pair_get_its_percentage(club, format, variant):
    club.set_rules(ranks_guests=True)
    evening = club.played(PAIRS, format=format, variant=variant, individuals=False, round_count=3)
    expected = percentages(evening.scores())
    for name, (_, score, _) in club.table().items():
        assert score == pytest.approx(min(100, float(expected[evening.number_of(name)])), abs=0.011)
    assert len(club.table()) == 8


def test_a_knockout_counts_by_its_places_and_a_mitchell_by_direction(club):
    knockout = club.played(PAIRS, format="knockout", individuals=False, round_count=None)
    assert sorted({score for _, score, _ in club.table().values()}) == [37.5, 75, 100]
    evenings.remove_evening(evening_id=knockout.evening.pk, by=club.user)
    mitchell = club.played(PAIRS, format="mitchell", individuals=False, round_count=None)
    assert set(mitchell.evening.results.values_list("out_of", flat=True)) == {2}


def test_an_evening_in_which_nobody_scored_is_shared(club):
    evening = club.evening(self_scored=True)
    evening.start(1)
    evening.do(scoring.record_cards, cards={number: scoring.ScoreCard(0, 0) for number in range(1, 5)})
    evening.do(rounds.finish)
    assert set(club.table().values()) == {(1, 62.5, 1)}


def test_online_a_member_is_known_by_account_and_never_by_name(club):
    ada, impostor = example_user("Whoever"), example_user("Bjørn")
    club.change("Ada", username=ada.username)
    evening = club.evening(["Ada"], venue="online", open_registration=True)
    entries.add_own_entry(tournament_id=evening.id, user=impostor)
    evening.play(1)
    evening.play_to_the_end()
    assert {name: rank for name, (rank, *_) in club.table().items()} == {"Ada": 1, "Bjørn (2)": None}
    with refused("Online, Cleo needs an account"):
        club.evening(["Cleo"], venue="online")


def test_an_earlier_tournament_can_join_and_one_of_no_club_changes_nothing(club):
    earlier = Evening("swiss", 2)
    earlier.play_to_the_end()
    assert club.table() == {}
    with refused("Only this tournament's organisers"):
        club.do(evenings.add_evening, tournament_id=earlier.id)
    earlier.tournament.organisers.add(club.user)
    club.do(evenings.add_evening, tournament_id=earlier.id)
    assert set(club.table()) == {"Ann Example", "Bo Example", "Ann Example (2)", "Bo Example (2)"}
    assert not earlier.tournament.listed
    with refused("can't be on the public list"):
        earlier.change(listed=True)
    with refused("belongs to another club"):
        ExampleClub(organiser=club.organiser).do(evenings.add_evening, tournament_id=earlier.id)


@pytest.mark.slow
def test_the_demo_has_a_season(client):
    club = example_club()
    assert example_club() == club
    page = client.get(f"/clubs/{club.pk}/").text
    assert "After 8 evenings" in page
    assert "Ada Example" in page
