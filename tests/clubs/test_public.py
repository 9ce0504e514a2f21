"""The public pages and the API, and who sees names there."""

import io
import re

import pytest
from openpyxl import load_workbook

from games.clubs.services import clubs, members
from tests.support.accounts import App
from tests.support.clubs import FOUR, ExampleClub
from tests.support.tournaments import example_user, signed_in

pytestmark = pytest.mark.django_db
GRAPH = """query($id: ID!) { club(id: $id) {
  members { items { name userId otherSpellings } }
  evenings { items { tournamentId tournament { id } results { items { member { name } } } } }
  seasons(limit: 2) { items {
    leagueTable { rows { rank score member { name results(limit: 5) { items { percent } } } } }
  } }
} }"""


def every_page(client, club):
    """All that can be reached from the club's page and the list of tournaments, by address."""
    pages, waiting = {}, {f"/clubs/{club.id}/", "/room/"}
    while waiting:
        response = client.get(url := waiting.pop())
        assert response.status_code == 200, url
        if url.endswith("xlsx"):
            pages[url] = str(list(load_workbook(io.BytesIO(response.content)).active.values))
        else:
            pages[url] = response.text
            waiting |= set(re.findall(r'href="(/(?:clubs|room)/[^"]*)"', response.text)) - pages.keys()
    return pages


def every_answer(caller, club, evening):
    member = club.member("Ada").pk
    paths = [f"/clubs/{club.id}{rest}" for rest in ("", "/members", "/seasons", "/evenings")]
    paths += [f"/seasons/{club.season_id}{rest}" for rest in ("", "/league-table", "/evenings")]
    paths += [f"/evenings/{evening.evening.pk}{rest}" for rest in ("", "/results")]
    paths += [f"/members/{member}", f"/members/{member}/results", "/tournaments"]
    graph = caller.send("POST", "/graphql", {"query": GRAPH, "variables": {"id": club.id}}).json()
    assert "errors" not in graph
    return str([graph, *map(caller.get, paths)])


def test_names_and_the_ways_to_them_are_hidden_until_the_club_shows_them(api, client):
    club = ExampleClub([*FOUR, "Never came"], shows_names=True)
    evening, stranger = club.played(), api.guest()
    for seen in str(every_page(client, club)), every_answer(stranger, club, evening):
        assert [word for word in (*FOUR, evening.id, "Never came") if word in seen] == [*FOUR, evening.id]
    club.do(clubs.change_club, settings={"shows_names": False})
    later, pages = club.played(), every_page(club.organiser.client, club)
    assert sum("Player 1" in page for page in pages.values()) >= 6
    for seen in str(pages), every_answer(stranger, club, evening):
        assert [word for word in (*FOUR, evening.id, later.id) if word in seen] == []
    assert stranger.refused("GET", f"/members/{club.member('Never came').pk}")["code"] == "not_found"
    assert "Never came" in every_answer(signed_in(api, club.user), club, evening)


def test_a_member_sees_their_own_name_and_finds_their_club(api, club):
    club.played()
    ada = signed_in(api, user := example_user())
    member = club.change("Ada", username=user.username)
    assert [(each["id"], each["my_member_id"]) for each in ada.get("/clubs")["items"]] == [(club.id, member.pk)]
    rows = ada.get(f"/seasons/{club.season_id}/league-table")["rows"]
    assert [row["member"]["name"] for row in rows] == ["Ada", None, None, None]


def test_the_page_can_be_embedded_and_keeps_text_as_text(client):
    names = ["<script>alert(1)</script>", "=1+1", "Cleo", "Dag"]
    club = ExampleClub(names, shows_names=True, name="<b>Club</b>")
    club.played(names, name="<i>Evening</i>")
    pages = every_page(client, club)
    html = [page for url, page in pages.items() if url.startswith("/clubs") and url.endswith("/")]
    assert not [page for page in html if re.search("<script>alert|<b>Club|<i>Evening", page)]
    assert ",'=1+1,61.54," in pages[f"/clubs/{club.id}/seasons/{club.season_id}/table.csv"]
    assert "X-Frame-Options" not in client.get(f"/clubs/{club.id}/").headers


def test_a_norwegian_club_has_decimal_commas_and_its_own_alphabet(client):
    names = ["Åse", "Øystein", "Ærlend", "Zara"]
    club = ExampleClub(names, shows_names=True, language="nb")
    club.played(names), club.played(names[::-1])
    page = client.get(f"/clubs/{club.id}/").text
    assert sorted(names, key=page.index) == ["Zara", "Ærlend", "Øystein", "Åse"]
    assert "100,00" in page
    assert ";Zara;100;2;38,46;61,54" in client.get(f"/clubs/{club.id}/seasons/{club.season_id}/table.csv").text


def test_the_plot_rises_with_form(client, club):
    club.played(FOUR[::-1]), club.played()
    page = client.get(f"/clubs/{club.id}/members/{club.member('Ada').pk}/").text
    (x1, y1), (x2, y2) = [map(int, point) for point in re.findall(r'<circle cx="(\d+)" cy="(\d+)"', page)]
    average = int(re.search(r'y2="(\d+)" class="average"', page)[1])
    assert x1 < x2
    assert y1 > average > y2


def test_one_clubs_address_opens_nothing_of_another(client, club):
    evening, other = club.played(), ExampleClub(organiser=club.organiser, shows_names=True)
    for rest in f"seasons/{club.season_id}/", f"evenings/{evening.evening.pk}/", f"members/{club.member('Ada').pk}/":
        assert client.get(f"/clubs/{other.id}/{rest}").status_code == 404
    assert client.get(f"/clubs/{club.id}/seasons/{club.season_id}/table.pdf").status_code == 404


def test_a_table_takes_the_same_queries_however_long_the_season(client, club, django_assert_max_num_queries):
    club.do(members.add_members, rows=[members.NewMember(f"Player {n}") for n in range(8)])
    for _ in range(3):
        club.played([member.name for member in club.club.members.all()])
    with django_assert_max_num_queries(11):
        assert "After 3 evenings" in client.get(f"/clubs/{club.id}/").text


def test_one_apps_token_runs_no_club_made_through_another(api, club):
    session = signed_in(api, club.user)
    one, other = (
        app.caller(app.pair(session, scope="read organise")) for app in (App(api.account()), App(api.account()))
    )
    made = one.post("/clubs", {"name": "Ours"}, 201)["id"]
    one.post(f"/clubs/{made}/members", {"members": [{"name": "Ada"}]})
    assert other.refused("PATCH", f"/clubs/{made}", {"shows_names": True})["code"] == "forbidden"
    assert [len(each.get(f"/clubs/{made}/members")["items"]) for each in (one, other, session)] == [1, 0, 1]


def test_a_season_through_the_api(api, club):
    organiser = signed_in(api, club.user)
    made = organiser.post("/clubs", {"name": "Ours", "time_zone": "Europe/Oslo", "language": "nb"}, 201)
    listed = organiser.post(f"/clubs/{made['id']}/members", {"members": [{"name": name} for name in FOUR[:3]]})
    settings = {"name": "Friday", "variant": "classic", "format": "drive", "venue": "hall", "individuals": True}
    tournament = organiser.post("/tournaments", settings | {"round_count": 1, "hands_per_round": 1}, 201)["id"]
    evening = organiser.post(f"/clubs/{made['id']}/evenings", {"tournament_id": tournament}, 201)["id"]
    came = [*({"member_id": member["id"]} for member in listed["members"]), {"name": "Guest"}]
    for _ in range(2):
        organiser.post(f"/evenings/{evening}/attendees", {"attendees": came})
    for wrong in {"member_id": club.member("Ada").pk}, {}, {"name": " "}, {"name": "Eva", "partner": "Finn"}:
        assert organiser.refused("POST", f"/evenings/{evening}/attendees", {"attendees": [wrong]})["status"] in (
            400,
            404,
        )
    organiser.post(f"/tournaments/{tournament}/rounds/1/start")
    sheets = [{"table_number": 1, "hands": [{"ns": 13, "ew": 0}]}]
    organiser.post(f"/tournaments/{tournament}/rounds/1/results", {"sheets": sheets})
    assert organiser.post(f"/tournaments/{tournament}/finish")["time_zone"] == "Europe/Oslo"
    season = organiser.post(f"/clubs/{made['id']}/seasons", {"name": "All", "ranking": "places"}, 201)["id"]
    rows = organiser.get(f"/seasons/{season}/league-table")["rows"]
    assert [(row["rank"], row["score"]) for row in rows] == [(1, 87.5), (1, 87.5), (3, 37.5), (None, 37.5)]
    for wrong in {"time_zone": "Oslo"}, {"language": "sv"}, {"name": " "}:
        assert organiser.refused("PATCH", f"/clubs/{made['id']}", wrong)["field"] in wrong
