"""Who may name an app's players, what its server reads, and the tournaments of an app that keeps to itself."""

from collections import defaultdict

from django.test import Client

from accounts.models import RegisteredApp, User
from games.tournaments.admin import role
from games.tournaments.models import Player
from tests.access.asking import filled, in_rest
from tests.access.table import ROWS
from tests.support.accounts import App, with_key
from tests.support.organiser_admin import Organiser
from tests.support.tournaments import Evening, example_user, signed_in
from tests.tournaments.api.test_sealed_boards import CARD
from whist_service.kernel.api.operations import all_operations

SWISS = {"name": "Example Swiss", "variant": "classic", "format": "swiss"}


def test_who_may_be_named_by_id(api, new_studio):
    studio, rival = new_studio(), new_studio()
    role.grant(studio.developer)
    developer = signed_in(api, studio.developer)
    people = {name: signed_in(api, example_user()) for name in ("granted play", "granted read", "account")}
    studio.pair(people["granted play"], scope="read play")
    studio.pair(people["granted read"], scope="read")
    people |= {"own": studio.player("own"), "rival's": rival.player("own"), "guest": api.guest()}
    people |= {"organiser": studio.session, "suspended": studio.player("suspended")}
    User.objects.filter(pk=people["suspended"].id).update(is_active=False)
    ids = {name: person.id for name, person in people.items()} | {"nobody": "nobody"}

    def named_by(organiser):
        entering, substituting = (f"/tournaments/{organiser.post('/tournaments', SWISS, 201)['id']}" for _ in "ab")
        organiser.post(f"{substituting}/entrants", {"bots": 1}, 201)
        named = set()
        for name, user_id in ids.items():
            answers = [
                organiser.send("POST", f"{entering}/entrants", {"entrants": [{"user_id": user_id}]}),
                organiser.send("PUT", f"{substituting}/entries/1/players/0", {"user_id": user_id}),
            ]
            if all(answer.is_success for answer in answers):
                named.add(name)
            else:
                assert all("No player whom you may name" in answer.json()["detail"] for answer in answers)
        return named

    accounts = {"granted play", "granted read", "account", "organiser"}
    assert named_by(studio.organiser) == {"own", "granted play", "organiser"}
    assert named_by(studio.session) == accounts
    assert named_by(with_key(developer, "organise")) == accounts | {"own"}


def test_a_player_is_entered_once_however_they_are_named(studio):
    path, user, player = studio.creates(), example_user(), studio.player("ann")
    for entrants, saying in [
        ([{"user_id": player.id, "partner_user_id": player.id}], f"Line 1: ann ({player.id}) has entered already."),
        ([{"username": user.username, "user_id": player.id}], "not both"),
        ([{"name": "Ann"}], "Ann needs a username or a user id"),
    ]:
        assert saying in studio.organiser.refused("POST", f"{path}/entrants", {"entrants": entrants})["detail"]
    both_ways = [{"username": user.username}, {"user_id": user.id}]
    assert studio.session.refused("POST", f"{path}/entrants", {"entrants": both_ways})["code"] == "already_seated"


def test_a_developer_enters_finds_and_substitutes_their_players_in_the_admin(api):
    olga = Organiser()
    pages = olga.sets_up(venue="online", format="swiss")
    assert "user_id" not in pages.open("add-one").fields
    app = App(signed_in(api, olga.user))
    ann, bo, cy, di = (app.player(name) for name in ("Ann", "Bo", "Cy", "Di"))
    pages.open("add-one").send(user_id=ann.id, partner_user_id=bo.id)
    pages.open("add-one").send(user_id=di.id)
    pages.open("substitute", 1).send(user_id=cy.id, reason="Unwell")
    assert list(Player.objects.filter(replaced_at=None, entry__number=1).values_list("user", flat=True)) == [
        cy.id,
        bo.id,
    ]
    found = pages.open("entrants", query=f"?q={bo.id}").text
    assert ("Cy & Bo" in found, " Di " in found) == (True, False)
    assert "Cy for Ann" in pages.open("log").text
    assert b"Cy & Bo" in olga.client.get(pages.url("download", "standings.csv")).content


def test_a_server_reads_a_tournament_but_no_sealed_board(studio):
    server, path = studio.server(), studio.creates("howell", studio.pairs(4), listed=False)
    listed = Evening()
    first, _ = studio.organiser.post(f"{path}/rounds/1/start")["matches"]
    listed.play_table(first["table_id"])
    for tail in ("", "/entries", "/rounds", "/rounds/1", "/standings", "/prizes", "/bracket", "/boards"):
        assert not CARD.search(server.send("GET", path + tail).raise_for_status().text)
    match = server.get(f"{path}/rounds/1")["matches"][0]
    assert (match["finished"], match["result"]) == (True, None)
    assert [each["id"] for each in server.get("/tournaments")["items"]] == [listed.id]
    assert server.get("/tournaments?mine=true")["items"] == [server.get(path)]
    assert server.refused("GET", f"{path}/log")["code"] == "forbidden"
    assert server.refused("POST", f"{path}/entries/1/withdraw")["code"] == "forbidden"


def test_an_app_that_keeps_to_itself_has_its_own_tournaments(api, new_studio):
    apart, rival, mixing = new_studio(keeps_to_itself=True), new_studio(keeps_to_itself=True), new_studio()
    paths = {"Apart": apart.creates(name="Apart"), "Rival": rival.creates(name="Rival")}
    paths |= {"Mixing": mixing.creates(name="Mixing"), "Club": Evening(name="Club", open_registration=True).path}

    def listed(caller):
        return {each["name"] for each in caller.get("/tournaments")["items"]}

    def entered(player):
        return {name for name, path in paths.items() if player.send("POST", f"{path}/entries").is_success}

    def on_the_public_page():
        page = Client().get("/room/").content.decode()
        return {name for name, path in paths.items() if path.rpartition("/")[2] in page}

    insider, outsider, common = apart.player("ann"), api.guest(), {"Mixing", "Club"}
    assert listed(insider) == listed(apart.server()) == entered(insider) == {"Apart"}
    for player in (outsider, mixing.player("ann")):
        assert listed(player) == entered(player) == on_the_public_page() == common
    code = {"partner_code": insider.get(paths["Apart"])["my_entry"]["partner_code"]}
    assert "only for the players" in outsider.refused("POST", f"{paths['Apart']}/entries", code)["detail"]
    assert apart.player("bo").post(f"{paths['Apart']}/entries", code, 201)["entry"]["name"] == "ann & bo"

    apart.organiser.post(f"{paths['Apart']}/entrants", {"bots": 1}, 201)
    table_id = apart.organiser.post(f"{paths['Apart']}/rounds/1/start")["matches"][0]["table_id"]
    assert outsider.refused("GET", f"/tables/{table_id}")["code"] == "not_found"
    RegisteredApp.objects.filter(id__in=[apart.id, mixing.id]).delete()
    assert listed(outsider) == on_the_public_page() == common


def test_a_server_watches_its_tournaments_private_tables_but_no_sealed_card(studio, new_studio):
    pairs = studio.pairs(4)
    path = studio.creates("howell", pairs)
    studio.organiser.post(f"{path}/rounds/1/start")
    table = pairs[0][0].get(path)["my_entry"]["table_id"]
    view = studio.server().view(table)
    to_move = view["seats"]["NESW".index(view["turn"]["seat"])]["user_id"]
    mover = next(each for pair in pairs for each in pair if each.id == to_move)
    mover.move(mover.view(table))
    assert [play["card"] for play in studio.server().view(table)["hand"]["trick"]] == [None]
    assert new_studio().server().refused("GET", f"/tables/{table}")["code"] == "not_found"


def test_one_apps_token_does_not_run_a_tournament_made_through_another(studio, new_studio):
    path, other = studio.creates(pairs=studio.pairs(2)), new_studio()
    token = other.caller(other.pair(studio.session, scope="read organise"))
    assert token.get("/tournaments?mine=true")["items"] == []
    for operation in all_operations():
        if operation.scope == "organise" and operation.path.startswith("/tournaments/{"):
            arguments = filled(ROWS[operation.name], defaultdict(lambda: path.rpartition("/")[2], sheets=[]))
            assert in_rest(token, operation, arguments) == "forbidden", operation.name
    studio.session.post(f"{path}/rounds/1/start")


def test_an_app_neither_watches_nor_steps_in_at_a_private_table_of_outsiders(api, studio):
    accounts, path = [api.account() for _ in range(4)], studio.creates(listed=False)
    names = [each.user["username"] for each in accounts]
    entrants = [{"username": names[n], "partner_username": names[n + 1]} for n in (0, 2)]
    studio.organiser.post(f"{path}/entrants", {"entrants": entrants}, 201)
    studio.organiser.post(f"{path}/rounds/1/start")
    table = accounts[0].get(path)["my_entry"]["table_id"]
    assert studio.server().refused("GET", f"/tables/{table}")["code"] == "not_found"
    RegisteredApp.objects.filter(id=studio.id).update(user=studio.session.id)
    problem = studio.session.refused("PUT", f"{path}/entries/1/players/0", {"user_id": studio.player("spy").id})
    assert "only a bot can step in" in problem["detail"]
