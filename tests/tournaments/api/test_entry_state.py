"""What `my_entry` tells a player at each point of a tournament."""

from games.rules.seats import Team
from games.tournaments.services import adjustments, entries, rounds, scoring
from tests.support.tournaments import Evening, signed_in


def told(api, evening, number):
    mine = signed_in(api, evening.users(number)[0]).get(evening.path)["my_entry"]
    return mine["state"], mine["round"], mine["table_number"], bool(mine["table_id"])


def award(evening, round_number, winner):
    match = evening.match_of(winner, round_number)
    side = Team.NS if winner in match.ns.entry_numbers else Team.EW
    evening.do(scoring.award, round_number=round_number, table_number=match.table_number, winner=side, reason="Agreed")


def test_a_knockout_from_before_the_draw_to_the_end(api):
    evening = Evening("knockout", 3, venue="online")
    assert told(api, evening, 2) == ("awaiting_draw", 1, None, False)
    evening.do(rounds.pair_round, number=1)
    assert [told(api, evening, n) for n in (1, 2)] == [("bye", 1, None, False), ("drawn", 1, 1, False)]
    evening.start(1)
    assert told(api, evening, 2) == ("playing", 1, 1, True)
    award(evening, 1, winner=2)
    assert [told(api, evening, n)[:2] for n in (2, 3)] == [("match_over", 1), ("knocked_out", None)]
    award(evening, 1, winner=3)
    assert [told(api, evening, n)[0] for n in (2, 3)] == ["knocked_out", "match_over"]
    evening.start(2)
    assert [told(api, evening, n)[0] for n in (1, 2, 3)] == ["playing", "knocked_out", "playing"]
    evening.do(adjustments.withdraw, entry_number=1)
    evening.do(rounds.finish)
    assert [told(api, evening, n)[0] for n in (1, 3)] == ["withdrawn", "finished"]


def test_a_late_player_is_told_their_first_round_and_when_no_prize_is_in_reach(api):
    evening = Evening("drive", 4, venue="online", individuals=True, round_count=4, late_registration=True)
    evening.change(open_registration=True, capacity=6)

    def enter():
        mine = api.guest().post(f"{evening.path}/entries", {}, 201)
        return mine["state"], mine["round"], mine["too_late_for_a_prize"]

    evening.play(1)
    evening.do(rounds.pair_round, number=2)
    assert enter() == ("awaiting_draw", 3, False)
    evening.play(2, 3)
    assert [enter(), enter()] == [("awaiting_draw", 4, True), ("waiting_list", None, False)]
    evening.start(4)
    first, second, waiting = (entry.number for entry in evening.tournament.entries.filter(kind="people")[4:])
    assert evening.match_of(first, 3) and evening.match_of(second, 4)
    assert not api.guest().get(evening.path)["registration_open"]
    assert "last round is drawn" in api.guest().refused("POST", f"{evening.path}/entries", {})["detail"]
    assert (
        signed_in(api, evening.organiser).refused("POST", f"{evening.path}/entries/{waiting}/admit", {})["code"]
        == "wrong_phase"
    )
    assert told(api, evening, waiting)[0] == "waiting_list"
    evening.change(round_count=5)
    evening.do(entries.admit, entry_number=waiting)
    assert told(api, evening, waiting)[:2] == ("awaiting_draw", 5)
