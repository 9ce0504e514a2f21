"""A player who connects after a round has started must still hear of it."""

import pytest

from games.tournaments.services import adjustments
from tests.support.tournaments import Evening, signed_in


def rounds_waiting(api, user):
    told = signed_in(api, user).get("/me/notices")["notices"]
    return [(each["tournament_id"], each["round"], each["table_id"]) for each in told if each["round"]]


@pytest.mark.parametrize(("format", "entrants", "individuals"), [("knockout", 7, False), ("drive", 8, True)])
def test_a_round_waits_for_a_player_until_their_table_has_a_result(api, format, entrants, individuals):
    evening = Evening(format, entrants, venue="online", individuals=individuals)
    assert rounds_waiting(api, evening.users(1)[0]) == []
    finished, *playing = evening.start(1).matches
    evening.play_table(finished.table_id)
    expected = {number: each.table_id for each in playing for number in each.ns.entry_numbers + each.ew.entry_numbers}
    expected |= dict.fromkeys(evening.progress.rounds[0].byes)
    for number in range(1, entrants + 1):
        wanted = [(evening.id, 1, expected[number])] if number in expected else []
        assert rounds_waiting(api, evening.users(number)[-1]) == wanted
    evening.do(adjustments.withdraw, entry_number=(leaver := playing[0].ns.entry_numbers[0]))
    assert rounds_waiting(api, evening.users(leaver)[0]) == []
