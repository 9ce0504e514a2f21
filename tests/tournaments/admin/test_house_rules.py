import pytest

from games.tournaments.models import Tournament
from tests.slips.hall import two_phones
from tests.support.recount.game import points_of
from tests.support.tournaments import Evening, signed_in

ADD = "/admin/tournaments/tournament/add/"
TRICKS = {"t1-1-ns": "8", "t1-2-ns": "6"}


@pytest.fixture
def with_honours(olga):
    """One table of a drive, whose second hand has no trumps."""
    pages = olga.sets_up(4, individuals=True, honours=True, trump_order="H NT")
    pages.click("start", 1)
    return pages


def points(pages):
    tally = pages.tournament.rounds.get().matches.get().result.outcome.points
    return tally.ns, tally.ew


def test_the_form_keeps_only_the_house_rules_of_the_chosen_game(olga):
    for variant in ("classic", "norwegian"):
        olga.open(ADD).send(name=variant, variant=variant, honours="on", bidding="secret", failed_grand="1")
    kept = Tournament.objects.order_by("name").values_list("honours", "bidding", "failed_grand")
    assert list(kept) == [(True, "open", 2), (False, "secret", 1)]


@pytest.mark.parametrize(
    ("typed", "shown", "scored"), [("", "", (2, 1)), ("n-s 4", "NS4", (6, 1)), ("v2", "EW2", (2, 3))]
)
def test_a_drive_with_honours_adds_up_points(with_honours, typed, shown, scored):
    with_honours.open("scores", 1).send(TRICKS | {"t1-1-honours": typed})
    assert points(with_honours) == scored
    assert sorted(with_honours.scores().values()) == sorted(scored * 2)
    assert with_honours.open("scores", 1).fields["t1-1-honours"] == shown


@pytest.mark.parametrize(
    ("hand", "typed", "error"),
    [
        (1, "2", "type the side and its points"),
        (1, "NE2", "type the side and its points"),
        (1, "NS²", "type the side and its points"),
        (1, "NS3", "2 points for three of them, or 4 for all four"),
        (2, "NS2", "Hand 2: A hand without trumps has no honours."),
    ],
)
def test_wrong_honours_are_explained_and_save_nothing(with_honours, hand, typed, error):
    page = with_honours.open("scores", 1).send(TRICKS | {f"t1-{hand}-honours": typed})
    assert error in page.text and page.html.count('aria-invalid="true"') == 1
    assert with_honours.results() == {}


def test_every_wrong_hand_is_marked_at_once(with_honours):
    page = with_honours.open("scores", 1).send(TRICKS | {"t1-1-honours": "NS3", "t1-2-honours": "4"})
    assert "Hand 1: Only one side scores honours" in page.text and "Hand 2: For honours type the side" in page.text
    assert page.html.count('aria-invalid="true"') == 2


def test_forgotten_honours_are_a_correction_that_the_log_shows(with_honours):
    with_honours.open("scores", 1).send(TRICKS)
    with_honours.open("scores", 1).send({"t1-1-honours": "EW4"}, reason="Forgotten").send(reason="Forgotten")
    assert points(with_honours) == (2, 5)
    assert "8–5, honours 4 to E-W" in with_honours.open("log").text


def test_a_phone_sends_honours_and_the_other_side_sees_them(with_honours):
    north, east = two_phones(with_honours)
    assert "t1-2-honours" not in north.screen.forms["send"]
    north.post(north.filled(8, 6) | {"t1-1-honours": "EW2"})
    assert "Hand 1 Honours: 2 points to E-W 8 5 Hand 2 6 7 Points 2 3" in east.look().text
    east.press("confirm")
    assert points(with_honours) == (2, 3)


def test_the_print_outs_state_the_house_rules(olga, with_honours):
    for printout in ("table-cards", "score-cards"):
        assert "jack of trumps score 2" in with_honours.open("print", printout).text
    minnesota = olga.sets_up(4, individuals=True, variant="norwegian", bidding="secret", failed_grand=1)
    minnesota.click("start", 1)
    assert "All four bid in secret" in minnesota.open("print", "table-cards").text
    assert "Points, their grand 0 0 0 0 0 0 0 1 2 3 4 5 6 7" in minnesota.open("print", "score-cards").text
    minnesota.open("scores", 1).send({"t1-1-bid": "N", "t1-1-ns": "4", "t1-2-bid": "P", "t1-2-ns": "6"})
    assert points(minnesota) == (0, 3)


@pytest.mark.parametrize(
    ("setting", "said"),
    [
        ({"rubber": True}, "rubber: A tournament can't play rubbers"),
        ({"bidding": "secret"}, "bidding: Classic whist has no such rule."),
        ({"variant": "norwegian", "honours": True}, "honours: Norwegian whist has no such rule."),
        ({"variant": "norwegian", "failed_grand": 3}, "failed_grand"),
    ],
)
def test_the_api_refuses_what_a_tournament_cannot_play(api, olga, setting, said):
    body = {"name": "Friday", "variant": "classic", "format": "swiss"} | setting
    assert said in signed_in(api, olga.user).refused("POST", "/tournaments", body)["detail"]


@pytest.mark.parametrize(
    ("honours", "claimed", "said"),
    [
        (False, [{"ns": 2}, None], "Honours don't score"),
        (True, [{"ns": 2, "ew": 2}, None], "Only one side"),
        (True, [{"ns": -2}, None], "Only one side"),
        (True, [None, {"ew": 4}], "without trumps"),
    ],
)
def test_the_api_checks_a_sheets_honours(api, honours, claimed, said):
    evening = Evening("swiss", 2, hands_per_round=2, honours=honours, trump_order="H NT")
    evening.start(1)
    organiser, hands = signed_in(api, evening.organiser), [{"ns": 7, "ew": 6, "honours": each} for each in claimed]
    body = {"sheets": [{"table_number": 1, "hands": hands}]}
    assert said in organiser.refused("POST", f"{evening.path}/rounds/1/results", body)["detail"]
    assert "first round is paired" in organiser.refused("PATCH", evening.path, {"honours": not honours})["detail"]


@pytest.mark.parametrize("format", ["swiss", "howell"])
@pytest.mark.parametrize("rules", [{"honours": True}, {"variant": "norwegian", "bidding": "secret", "failed_grand": 1}])
def test_an_online_match_plays_the_house_rules(api, format, rules):
    evening = Evening(format, 4, venue="online", hands_per_round=4, **rules)
    evening.play(1)
    organiser = signed_in(api, evening.organiser)
    match = organiser.get(f"{evening.path}/rounds/1")["matches"][0]
    table = organiser.view(match["table_id"])
    assert table["rules"].items() >= {name: value for name, value in rules.items() if name != "variant"}.items()
    hands = [organiser.get(f"/tables/{table['id']}/hands/{number}") for number in (1, 2, 3, 4)]
    assert [(each["points"], each["honours"]) for each in match["result"]["hands"]] == [
        (points_of(hand, table["rules"], {"ns": 0, "ew": 0}), hand["honours"]) for hand in hands
    ]
