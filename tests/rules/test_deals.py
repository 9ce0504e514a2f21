import hashlib
import hmac

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from games.rules import events as ev
from games.rules.cards import PACK, Card, Trump
from games.rules.options import Rules
from games.rules.refusals import Illegal
from games.rules.setup import resolve_rules
from tests.support.rules import PureGame, random_deal


def pack_by_the_docs(secret, label):
    mix = hashlib.sha256(b"from-N\nfrom-E\nfrom-S\nfrom-W").hexdigest()
    return sorted(PACK, key=lambda card: hmac.new(secret, f"{mix}:{label}:{card}".encode(), "sha256").hexdigest())


@given(st.integers(0, 2**32))
def test_anyone_can_work_out_the_cut_and_the_deal(seed):
    game = PureGame("classic", seed=seed)
    secret = game.shoe.secret
    assert game.state.commitment == hashlib.sha256(secret).hexdigest()

    pack = pack_by_the_docs(secret, 1)
    hand = game.state.hand
    assert [set(hand.held[seat]) for seat in "ESWN"] == [set(pack[first::4]) for first in range(4)]
    assert (hand.turned_card, hand.trump) == (pack[-1], pack[-1][0])

    (cut,) = (event for event in game.log if isinstance(event, ev.PartnersCut))
    assert [(draw.seat, draw.card) for draw in cut.draws] == list(
        zip("NESW", pack_by_the_docs(secret, "cut"), strict=False)
    )
    ranked = sorted(cut.draws, key=lambda draw: ("AKQJT98765432".index(draw.card[1]), "SHDC".index(draw.card[0])))
    assert [draw.moves_to for draw in ranked] == list("NSEW")


@pytest.mark.parametrize(
    ("typed", "card"), [("sa", "SA"), ("S10", "ST"), ("♠A", "SA"), ("♥\ufe0f10", "HT"), ("10d", "DT"), (" Qc ", "CQ")]
)
def test_cards_are_read_as_people_write_them(typed, card):
    assert Card(typed) == card


@pytest.mark.parametrize("typed", ["", "S", "S1", "S11", "SS", "X9", "SAS", "S01"])
def test_what_is_no_card(typed):
    with pytest.raises(ValueError, match="not a valid Card"):
        Card(typed)


@pytest.mark.parametrize(
    ("variant", "asked", "played"),
    [
        ("classic", {}, {"partners": "cut", "target": 5, "trump": "turned"}),
        ("norwegian", {}, {"partners": "seats", "target": 13, "pass_book": 6}),
        ("norwegian", {"hands": 1, "pass_book": 7}, {"partners": "seats", "hands": 1, "pass_book": 7}),
        (
            "classic",
            {"trump": "rotation"},
            {"partners": "cut", "target": 5, "trump": "rotation", "trump_order": ("S", "D", "C", "H")},
        ),
    ],
)
def test_defaults(variant, asked, played):
    off = {"honours": False, "rubber": False} if variant == "classic" else {"bidding": "open", "failed_grand": 2}
    resolved = msgspec.to_builtins(resolve_rules(variant, msgspec.convert(asked, Rules)))
    assert resolved == played | off | {"open_tricks": False}


@pytest.mark.parametrize(
    ("variant", "asked", "deals", "field"),
    [
        ("classic", {"pass_book": 7}, [], "rules.pass_book"),
        ("norwegian", {"trump": "turned"}, [], "rules.trump"),
        ("norwegian", {"trump_order": ["S"]}, [], "rules.trump_order"),
        ("classic", {"trump_order": ["S"]}, [], "rules.trump_order"),
        ("classic", {"target": 5, "hands": 2}, [], "rules.hands"),
        ("classic", {"bidding": "secret"}, [], "rules.bidding"),
        ("classic", {"failed_grand": 1}, [], "rules.failed_grand"),
        ("norwegian", {"honours": True}, [], "rules.honours"),
        ("norwegian", {"rubber": False}, [], "rules.rubber"),
        ("classic", {"rubber": True, "hands": 2}, [], "rules.rubber"),
        ("classic", {"rubber": True}, [random_deal(1)], "rules.rubber"),
        ("classic", {"partners": "cut"}, [random_deal(1)], "rules.partners"),
        ("classic", {"hands": 2}, [random_deal(1)], "rules.hands"),
        ("classic", {}, [random_deal(1), random_deal(2, trump=None)], "deals[1].trump"),
        ("norwegian", {}, [random_deal(1, trump=Trump.S)], "deals[0].trump"),
    ],
)
def test_options_that_do_not_apply_are_refused(variant, asked, deals, field):
    with pytest.raises(Illegal) as refused:
        resolve_rules(variant, msgspec.convert(asked, Rules), deals)
    assert refused.value.field == field


def test_a_preset_game_is_exactly_its_hands():
    deals = [random_deal(1, Trump.D), random_deal(2)]
    game = PureGame("classic", deals=deals)
    game.play()
    dealt = [(event.cards, event.trump) for event in game.log if isinstance(event, ev.HandDealt)]
    assert dealt == [(deal.cards, deal.trump) for deal in deals]
