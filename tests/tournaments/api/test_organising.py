import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from games.tournaments.admin import role
from games.tournaments.examples import example_tournaments
from games.tournaments.models import Tournament
from tests.support.tournaments import Evening, example_user, signed_in

SWISS = {"name": "Example Swiss", "variant": "classic", "format": "swiss"}


@pytest.fixture
def organiser(api):
    role.grant(user := example_user())
    return signed_in(api, user)


def test_a_hall_tournament_from_start_to_finish(api, organiser):
    settings = {"venue": "hall", "variant": "norwegian", "hands_per_round": 1, "listed": False}
    made, anyone = organiser.post("/tournaments", SWISS | settings, 201), api.guest()
    path = f"/tournaments/{made['id']}"
    assert anyone.get("/tournaments")["items"] == []
    assert organiser.get("/tournaments?mine=true")["items"] == [made]
    organiser.post(f"{path}/entrants", {"entrants": [{"name": "Ann", "partner": "Bo"}, {"name": "The Lees"}]}, 201)
    assert anyone.refused("POST", f"{path}/rounds/1/start")["code"] == "forbidden"
    assert organiser.post(f"{path}/rounds/1/start") == organiser.post(f"{path}/rounds/1/start")
    sheet = {"table_number": 1, "hands": [{"ns": 4, "ew": 9, "contract": "grand", "bidder": "N"}]}
    (match,) = organiser.post(f"{path}/rounds/1/results", {"sheets": [sheet]})["matches"]
    assert match["result"]["points"] == {"ns": 0, "ew": 6}
    assert organiser.post(f"{path}/finish")["status"] == "finished"
    standings = anyone.get(f"{path}/standings?top=1")
    assert [(row["entry"]["name"], row["score"]) for row in standings["rows"]] == [("The Lees", 1)]
    assert [measure["name"] for measure in standings["tie_breaks"]] == ["Opponents", "Difference", "Scored"]


def test_the_same_in_graphql(api, organiser):
    made = organiser.graphql(
        'mutation { createTournament(tournament: {name: "Example", variant: CLASSIC, format: KNOCKOUT}) { id } }'
    )["createTournament"]
    player = api.guest("Ann")
    player.graphql("mutation($id: ID!) { enterTournament(tournamentId: $id) { partnerCode } }", **made)
    organiser.graphql(
        """mutation($id: ID!) {
            addTournamentEntrants(tournamentId: $id, bots: 2) { entryCount }
            startTournamentRound(tournamentId: $id, number: 1) { status }
        }""",
        **made,
    )
    seen = player.graphql(
        """query($id: ID!) {
            tournament(id: $id) { status format myEntry { entry { name } } }
            tournamentEntries(tournamentId: $id) { items { isBot } }
            tournamentRounds(tournamentId: $id) { items { status } }
            tournamentRound(tournamentId: $id, number: 1) { byes { name } matches { result { winner } } }
            tournamentStandings(tournamentId: $id) { totalRounds rows { score } }
            tournamentBracket(tournamentId: $id) { rounds { title } }
        }""",
        **made,
    )
    assert seen == {
        "tournament": {"status": "RUNNING", "format": "KNOCKOUT", "myEntry": {"entry": {"name": "Ann & Bot"}}},
        "tournamentEntries": {"items": [{"isBot": False}, {"isBot": True}, {"isBot": True}]},
        "tournamentRounds": {"items": [{"status": "PLAYING"}]},
        "tournamentRound": {"byes": [{"name": "Ann & Bot"}], "matches": [{"result": None}]},
        "tournamentStandings": {"totalRounds": 2, "rows": [{"score": 0}] * 3},
        "tournamentBracket": {"rounds": [{"title": "Semi-finals"}, {"title": "Final"}]},
    }


def test_making_a_tournament_takes_the_role(api):
    assert api.account().refused("POST", "/tournaments", SWISS)["code"] == "forbidden"


@pytest.mark.parametrize(
    "setting",
    [
        {"name": " "},
        {"colour": "red"},
        {"individuals": True},
        {"round_count": 0},
        {"hands_per_round": -1},
        {"pass_book": 8},
        {"direction": "apart"},
        {"starts_at": "0001-01-01T00:00:00+14:00"},
        {"starts_at": "2030-01-01T19:00:00"},
        {"capacity": 2_000_000_000},
    ],
    ids=str,
)
def test_a_bad_setting_is_refused_by_name(organiser, setting):
    problem = organiser.refused("POST", "/tournaments", SWISS | setting)
    assert (problem["code"], [problem["field"]]) == ("invalid", list(setting))
    assert not Tournament.objects.exists()


def test_a_change_leaves_other_settings_alone_and_null_clears_one(organiser):
    made = organiser.post("/tournaments", SWISS | {"capacity": 8, "round_count": 3, "trump_order": ["NT"]}, 201)
    assert made["rules"]["trump_order"] == ["NT"]
    changed = organiser.call("PATCH", f"/tournaments/{made['id']}", {"capacity": None, "name": "Renamed"})
    assert changed == made | {"capacity": None, "name": "Renamed"}
    query = "mutation($id: ID!) { changeTournament(id: $id, settings: {roundCount: null}) { roundCount } }"
    assert organiser.graphql(query, id=made["id"]) == {"changeTournament": {"roundCount": None}}


def test_one_bad_entrant_keeps_all_out(organiser):
    path = f"/tournaments/{organiser.post('/tournaments', SWISS, 201)['id']}"
    entrants = [{"username": example_user().username}, {"username": "nobody"}]
    problem = organiser.refused("POST", f"{path}/entrants", {"entrants": entrants, "bots": 2})
    assert problem["detail"] == "Line 2: No account has the username nobody."
    assert organiser.get(path)["entry_count"] == 0


def test_reading_takes_as_many_queries_for_many_as_for_few(api):
    player = api.guest()

    def queries(size):
        for _ in range(size // 2):
            evening = Evening("drive", open_registration=True, individuals=True)
            player.post(f"{evening.path}/entries", {}, 201)
        evening.enter(2 * size - 1)
        evening.play(*range(1, size // 2 + 1))
        with CaptureQueriesContext(connection) as captured:
            player.get("/tournaments?mine=true")
            for part in ("", "/entries", "/rounds", "/rounds/1", "/standings", "/prizes"):
                player.get(evening.path + part)
        return len(captured)

    assert queries(2) == queries(8)


def test_the_demo_makes_a_finished_and_a_running_tournament_once(api):
    made, anyone = example_tournaments(), api.guest()
    assert example_tournaments() == made
    assert [each["status"] for each in anyone.get("/tournaments")["items"]] == ["running", "finished"]
    for tournament in made:
        rows = anyone.get(f"/tournaments/{tournament.pk}/standings")["rows"]
        assert rows[0]["score"] > 0
        assert all("Example" in row["entry"]["name"] for row in rows)


def test_one_who_loses_the_role_runs_their_tournaments_no_more(api):
    evening = Evening("swiss", 2)
    former = signed_in(api, evening.organiser)
    role.revoke(evening.organiser)
    assert former.refused("POST", f"{evening.path}/rounds/1/start")["code"] == "forbidden"
    assert former.refused("PATCH", evening.path, {"name": "Mine"})["code"] == "forbidden"
