import msgspec
import pytest

from accounts import signals
from accounts.models import User
from games.tables import store
from games.tournaments.models import AuditEntry, Player
from games.tournaments.services import adjustments, entries, rounds
from tests.support.tournaments import Evening, signed_in


def open_to_all(format="swiss", entrants=0, **settings):
    return Evening(format, entrants, venue="online", open_registration=True, **settings)


def enter(player, evening, **body):
    return player.post(f"{evening.path}/entries", body, 201)


def leave(player, evening):
    player.call("DELETE", f"{evening.path}/entries/me", status=204)


def mine(player, evening):
    return player.get(evening.path)["my_entry"]


def refusal(player, evening, **body):
    return player.refused("POST", f"{evening.path}/entries", body)["code"]


def test_a_partner_joins_with_a_code_that_nobody_else_is_shown(api):
    evening, ann, bo, cy = open_to_all(), api.guest("Ann"), api.guest("Bo"), api.guest("Cy")
    code = enter(ann, evening, bring_partner=True)["partner_code"]
    assert code not in str([cy.get(evening.path), cy.get(f"{evening.path}/entries")])
    joined = enter(bo, evening, partner_code=code.upper())
    assert (joined["entry"]["name"], joined["partner_code"]) == ("Ann & Bo", None)
    assert enter(bo, evening, partner_code=code) == enter(ann, evening, bring_partner=True) == joined
    assert refusal(cy, evening, partner_code=code) == "not_found"
    leave(ann, evening)
    assert (mine(ann, evening), mine(bo, evening)["entry"]["seeks_partner"]) == (None, True)


def test_a_partners_code_works_after_entering_alone_and_says_why_where_it_cannot(api):
    evening, (ann, bo, cy) = open_to_all(), [api.guest(name) for name in ("Ann", "Bo", "Cy")]
    anns, bos, cys = (enter(player, evening)["partner_code"] for player in (ann, bo, cy))
    evening.change(open_registration=False)
    assert (refusal(bo, evening, partner_code=bos), refusal(bo, evening, partner_code="x")) == (
        "already_seated",
        "not_found",
    )
    joined = enter(bo, evening, partner_code=anns)
    assert (joined["entry"]["name"], evening.tournament.entries.count()) == ("Ann & Bo", 2)
    assert enter(bo, evening, partner_code=anns) == enter(ann, evening, partner_code=bos) == joined
    assert len(evening.logged("partnered")) == 1
    assert refusal(bo, evening, partner_code=cys) == "already_seated"
    assert refusal(cy, evening, partner_code=anns) == "not_found"
    assert mine(cy, evening)["partner_code"] == cys


def test_two_who_pair_up_keep_the_better_place_and_free_what_they_no_longer_need(api):
    evening, (ann, bo, cy, di, ed) = open_to_all(capacity=4), [api.guest() for _ in range(5)]
    anns, _ = (enter(player, evening, bring_partner=True)["partner_code"] for player in (ann, bo))
    _, dis, eds = (enter(player, evening)["partner_code"] for player in (cy, di, ed))
    enter(bo, evening, partner_code=anns)
    assert [mine(player, evening)["waiting_place"] for player in (bo, cy, di, ed)] == [None, None, None, 1]
    assert refusal(cy, evening, partner_code=eds) == refusal(ed, evening, partner_code=dis) == "conflict"
    leave(di, evening)
    leave(ed, evening)
    leave(cy, evening)
    enter(cy, evening, bring_partner=True)
    assert enter(cy, evening, partner_code=enter(di, evening)["partner_code"])["entry"]["status"] == "active"
    assert mine(di, evening)["entry"] == mine(cy, evening)["entry"]


def test_those_who_come_alone_get_partners_and_are_told_their_table(api):
    evening, players = open_to_all(), [api.guest(name) for name in ("Ann", "Bo", "Cy")]
    for player in players:
        enter(player, evening)
    (match,) = evening.start(1).matches
    assert {match.ns.name, match.ew.name} == {"Ann & Bo", "Cy & Bot"}
    assert [mine(player, evening)["table_id"] for player in players] == [match.table_id] * 3
    evening.complete(1)
    assert mine(players[0], evening)["table_id"] is None


def test_the_waiting_list_moves_up_in_order_until_the_start(api):
    evening, players = open_to_all("drive", individuals=True, capacity=2), [api.guest() for _ in range(6)]

    def places():
        return [entry["waiting_place"] for player in players if (entry := mine(player, evening))]

    for player in players:
        enter(player, evening)
    assert places() == [None, None, 1, 2, 3, 4]
    leave(players[0], evening)
    assert places() == [None, None, 1, 2, 3]
    evening.change(capacity=3)
    assert places() == [None, None, None, 1, 2]
    evening.start(1)
    leave(players[1], evening)
    evening.do(entries.admit, entry_number=6)
    assert places() == [None, None, None, 1, None]


def test_a_place_is_held_for_a_partner(api):
    evening = open_to_all(capacity=2)
    code = enter(api.guest(), evening, bring_partner=True)["partner_code"]
    assert enter(api.guest(), evening)["waiting_place"] == 1
    assert enter(api.guest(), evening, partner_code=code)["entry"]["status"] == "active"


def test_who_may_enter_and_when(api):
    evening, player = open_to_all("drive", 4, individuals=True), api.guest()
    assert refusal(api, evening) == "unauthenticated"
    assert refusal(player, evening, bring_partner=True) == "invalid"
    evening.start(1)
    assert refusal(player, evening) == "wrong_phase"
    evening.change(late_registration=True)
    enter(player, evening)
    leave(player, evening)
    assert refusal(player, evening) == "forbidden"
    evening.change(open_registration=False)
    assert refusal(api.guest(), evening) == "forbidden"


@pytest.mark.parametrize("rounds_started", [0, 1])
def test_a_deleted_account_leaves_no_name_and_the_tournament_goes_on(api, rounds_started):
    evening, player = open_to_all("drive", 3, individuals=True, round_count=2), api.guest("Zelda Example")
    enter(player, evening)
    evening.do(adjustments.penalise, entry_number=4, amount=1, reason="The tall one revoked")
    evening.do(adjustments.penalise, entry_number=1, amount=1, reason="Rude to zelda example")
    table_id = rounds_started and evening.start(1).matches[0].table_id
    player.call("DELETE", "/me", status=204)
    stored = str([*Player.objects.values(), *AuditEntry.objects.values()]).lower()
    assert not any(trace in stored for trace in ("zelda", "the tall one", player.id))
    assert not table_id or sum(chair.away for chair in store.load(table_id).state.chairs) == 1
    evening.play_to_the_end()
    names = [row["entry"]["name"] for row in api.guest().get(f"{evening.path}/standings")["rows"]]
    assert (len(evening.progress.rounds), names.count("Deleted player")) == (2, rounds_started)


@pytest.mark.parametrize("enters_late", [False, True])
def test_taking_a_phrase_as_a_name_does_not_erase_it_from_the_log(api, enters_late):
    evening, player = open_to_all(entrants=2, late_registration=True), api.guest()
    enter(api.guest(), evening)
    if not enters_late:
        enter(player, evening)
    player.call("PATCH", "/me", {"name": "Table talk"})
    evening.start(1)
    evening.do(adjustments.penalise, entry_number=1, amount=1, reason="Table talk")
    enter(player, evening)
    player.call("DELETE", "/me", status=204)
    assert evening.logged("penalty")[0].reason == "Table talk"


def test_a_bot_partners_one_whose_partner_deleted_their_account(api):
    evening = open_to_all(entrants=2, round_count=2)
    evening.start(1)
    gone, stayer = evening.users(1)
    signed_in(api, gone).call("DELETE", "/me", status=204)
    evening.complete(1)
    table = store.load(evening.start(2).matches[0].table_id)
    assert table.state.chair(table.seat_of(stayer.id).partner).kind == "bot"


def test_a_deleted_organisers_acts_stay_in_the_log(api):
    evening = Evening("drive", 2)
    evening.play(1)
    evening.do(rounds.finish)
    signed_in(api, evening.organiser).call("DELETE", "/me", status=204)
    assert {each.who for each in evening.tournament.audit_log.all()} == {"A deleted account"}
    assert evening.scores() == {1: 8, 2: 5}


def test_the_export_has_my_entries_and_what_i_did(api):
    evening = open_to_all()
    enter(signed_in(api, evening.organiser), evening)
    answers = signals.export_requested.send(User, user=evening.organiser)
    export = msgspec.to_builtins({name: rows for _, sections in answers for name, rows in sections.items()})
    assert [(row["tournament_id"], row["number"]) for row in export["tournament_entries"]] == [(evening.id, 1)]
    assert [row["id"] for row in export["tournaments_organised"]] == [evening.id]
    assert [row["action"] for row in export["tournament_actions"]] == ["entered", "created"]
