"""Duplicate's hand records, movement cards and results by board, read back from the pages."""

import random
import re
from collections import defaultdict

import pytest
from django.test import Client

from games.rules.bidding import Bid
from games.rules.cards import PACK, Trump
from games.rules.deals import Deal, deal_out
from games.rules.seats import Seat, Team
from games.tournaments.files import EntrantRow
from games.tournaments.services import adjustments, entries, rounds, scoring, setup
from games.tournaments.services.scoring import Line
from tests.support.tournaments import Evening
from tests.tournaments.admin.test_lists import admin, room, text

pytestmark = pytest.mark.django_db


def duplicate(format, pairs, **settings):
    evening = Evening(format, **{"hands_per_round": 2} | settings)
    evening.do(entries.add_entries, rows=[EntrantRow(0, f"Pair{number}") for number in range(1, pairs + 1)])
    return evening


def groups(page, tag):
    """Each element with this tag, as its markup and the texts of its rows."""
    for group in re.findall(rf"<{tag}.*?</{tag}>", page, re.DOTALL):
        rows = re.findall(r"<tr.*?</tr>", group, re.DOTALL)
        yield group, [[text(cell) for cell in re.findall(r"<t[dh].*?</t[dh]>", row, re.DOTALL)] for row in rows]


def cards(page):
    return {text(re.search("<h3.*?</h3>", card)[0]): rows[1:] for card, rows in groups(page, "section")}


def results(page):
    return {int(rows[0][0].split()[1]): rows[1:] for _, rows in groups(page, "tbody")}


def points(bid, bidder, tricks, side):
    """Norwegian whist with a pass book of 6, or classic whist if there is no bid."""
    if bid is Bid.PASS:
        return max(6 - tricks, 0)
    return max(tricks - 6, 0) * (2 if bidder and bidder not in side else 1)


@pytest.mark.parametrize(("format", "pairs", "variant"), [("mitchell", 8, "classic"), ("howell", 7, "norwegian")])
def test_results_by_board_match_a_count_by_hand(format, pairs, variant):
    evening, dice, played = duplicate(format, pairs, variant=variant), random.Random(4), defaultdict(list)
    bids = [(None, None)] if variant == "classic" else [(Bid.PASS, None), *((Bid.GRAND, seat) for seat in Seat)]
    for number in range(1, 5):
        for match in evening.start(number).matches:
            hands = [(dice.randint(4, 9), *dice.choice(bids)) for _ in match.boards]
            evening.score(number, {match.table_number: [Line(ns, 13 - ns, bid, by) for ns, bid, by in hands]})
            for board, (ns, bid, by) in zip(match.boards, hands, strict=True):
                north = (match.ns.name, ns, points(bid, by, ns, "NS"))
                played[board].append((north, (match.ew.name, 13 - ns, points(bid, by, 13 - ns, "EW"))))
    evening.do(rounds.finish)

    most, expected, earned = max(map(len, played.values())), defaultdict(dict), defaultdict(list)
    for board, tables in played.items():
        for us, them in ((0, 1), (1, 0)):
            margins = [table[us][2] - table[them][2] for table in tables]
            for table, margin in zip(tables, margins, strict=True):
                raw = sum(2 if margin > other else margin == other for other in margins) - 1
                name, tricks, scored = table[us]
                earned[name].append(matchpoints := (raw + 1) * most / len(tables) - 1)
                expected[board][name] = (tricks, scored, pytest.approx(matchpoints, abs=0.006))
    for page in (room(evening, "boards"), admin(evening, "print", "board-results")):
        shown = {
            board: {row[at]: tuple(map(float, row[at + 1 : at + 4])) for row in rows for at in (1, 5)}
            for board, rows in results(page).items()
        }
        assert shown == expected
        assert f"Matchpoints, out of {2 * most - 2}." in page
    percents = {int(name[4:]): 100 * sum(own) / len(own) / (2 * most - 2) for name, own in earned.items()}
    assert evening.scores() == pytest.approx(percents, abs=0.006)


def test_a_walkover_and_a_correction_show_on_their_boards():
    evening = duplicate("howell", 6, hands_per_round=1)
    table = evening.start(1).matches[2]
    evening.score(1, {1: evening.sheet(9), 2: evening.sheet(8)})
    evening.do(scoring.award, round_number=1, table_number=3, winner=Team.EW, reason="Late")
    evening.score(1, {2: evening.sheet(10)}, "Misread")
    [rows] = results(admin(evening, "print", "board-results")).values()
    assert [(row[2], row[4]) for row in rows[:1]] == [("10", "2.0")]
    assert ["Walkover", table.ns.name, "–", "–", "0.0", table.ew.name, "–", "–", "1.2"] in rows


def test_a_hall_sees_no_results_and_nobody_sees_cards_until_the_end():
    evening, pack = duplicate("mitchell", 6), random.Random(1).sample(list(PACK), 52)
    deals = [Deal(Seat.W, deal_out(pack[n:] + pack[:n], Seat.W), Trump.NT if n else None) for n in range(7)]
    evening.do(setup.import_boards, deals=deals)
    for number in (1, 2, 3):
        evening.play(number)
        assert results(room(evening, "boards")) == {}
        assert "Keep this from the players" in admin(evening, "print", "board-results")
        assert admin(evening, "print", "hand-records") == ""
        assert "hand-records" not in admin(evening, "run")
    evening.do(rounds.finish)
    assert list(results(room(evening, "boards"))) == [1, 2, 3, 4, 5, 6]
    assert "Keep this from the players" not in admin(evening, "print", "board-results")

    diagrams = [diagram for diagram, _ in groups(admin(evening, "print", "hand-records"), "section")]
    assert len(diagrams) == 6, "Board 7 was never played."
    assert text(diagrams[0]).startswith("Board 1 Dealer W Trumps ♠")
    assert text(diagrams[1]).startswith("Board 2 Dealer W Trumps NT")
    for diagram, deal in zip(diagrams, deals, strict=False):
        for seat in Seat:
            hand = text(re.search(rf'<div class="hand-{seat}">.*?</div>', diagram)[0]).replace("10", "T")
            suits = zip("SHDC", re.split("[♠♥♦♣]", hand)[1:], strict=True)
            assert {suit + rank for suit, ranks in suits for rank in ranks.strip(" –").split()} == {*deal.cards[seat]}


def test_online_a_board_is_shown_when_its_last_table_has_finished():
    evening = Evening("howell", 4, venue="online")
    evening.play(1)
    first, second = evening.start(2).matches
    for match, shown in ((first, [1]), (second, [1, 2])):
        evening.play_table(match.table_id)
        assert list(results(room(evening, "boards"))) == shown
        assert list(results(admin(evening, "print", "board-results"))) == shown
        assert list(cards(admin(evening, "print", "hand-records"))) == [f"Board {number}" for number in shown]


@pytest.mark.parametrize(
    ("format", "pairs", "settings"),
    [("mitchell", 8, {"arrow_switch": True}), ("mitchell", 9, {}), ("howell", 7, {"round_count": 5})],
)
def test_movement_cards_printed_in_round_1_say_what_then_happens(format, pairs, settings):
    evening = duplicate(format, pairs, **settings)
    evening.start(1)
    evening.do(adjustments.set_bye, entry_number=3, round_number=2)
    by_pair, by_table = (cards(admin(evening, "print", name)) for name in ("pair-movement", "table-movement"))
    evening.play_to_the_end()
    drawn = [evening.round(number).matches for number in range(1, len(evening.progress.rounds) + 1)]

    def label(side):
        return f"{side.entry_numbers[0]}. {side.name}"

    def boards(match):
        return "–".join(map(str, match.boards))

    sat = [
        {
            label(us): [str(match.table_number), side, label(them), boards(match)]
            for match in matches
            for us, them, side in ((match.ns, match.ew, "N-S"), (match.ew, match.ns, "E-W"))
        }
        for matches in drawn
    ]
    assert by_pair == {
        pair: [[str(number), *seats.get(pair, ["Sits out"])] for number, seats in enumerate(sat, 1)]
        for pair in (f"{number}. Pair{number}" for number in range(1, pairs + 1))
    }
    in_use = [row for rows in by_table.values() for row in rows if row[1] != "Nobody plays here"]
    assert len(in_use) == sum(map(len, drawn))
    for number, matches in enumerate(drawn, 1):
        for match in matches:
            _, ns, ew, played, *moves = by_table[f"Table {match.table_number}"][number - 1]
            sharing = [other.table_number for other in matches if other.boards == match.boards and other != match]
            assert (ns, ew, played.split()[0]) == (label(match.ns), label(match.ew), boards(match))
            assert numbers(played)[2:] == sharing
            if number == len(drawn):
                assert moves == ["Last round"]
                continue
            places = [sat[number].get(pair) for pair in (ns, ew)]
            assert moves[:2] == [f"Table {place[0]}, {place[1]}" if place else "Sits out" for place in places]
            assert numbers(moves[2]) == [other.table_number for other in drawn[number] if other.boards == match.boards]


def numbers(cell):
    return [int(digits) for digits in re.findall(r"\d+", cell)]


def test_other_formats_have_none_of_these():
    evening = Evening("swiss", 4)
    evening.play(1)
    assert Client().get(f"/room/{evening.id}/boards/").status_code == 404
    assert not re.search("movement/|board-results|hand-records", admin(evening, "run"))
