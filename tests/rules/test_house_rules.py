import msgspec
import pytest

from games.rules import events as ev
from games.rules import play
from games.rules.apply import replay
from games.rules.bidding import Bid, Contract
from games.rules.cards import Trump
from games.rules.knowledge import knowledge_of_mover
from games.rules.options import Bidding, Rules, TrumpRule
from games.rules.refusals import Illegal
from games.rules.scored_hands import scored_hand
from games.rules.seats import NOTHING, Seat, Tally
from games.rules.setup import with_preset
from games.rules.variants import VARIANTS
from games.rules.views import Reader, view_hand
from tests.support.recount.game import recount
from tests.support.rules import PureGame


def test_a_failed_grand_may_pay_single():
    grand = Contract(Bid.GRAND, Seat.N, Seat.W)
    scored = VARIANTS["norwegian"].score_hand(Rules(failed_grand=1), grand, Tally(4, 9), NOTHING, NOTHING)
    assert scored.points == Tally(0, 3)


@pytest.mark.parametrize(
    ("target", "score", "held", "tricks", "points"),
    [
        (5, (0, 0), (1, 3), (8, 5), (2, 2)),
        (5, (3, 3), (0, 4), (8, 5), (2, 0)),
        (5, (4, 0), (4, 0), (6, 7), (0, 1)),
        (5, (0, 0), (2, 2), (8, 5), (2, 0)),
        (5, (3, 0), (3, 1), (7, 6), (3, 0)),  # One short only after the tricks, so the honours count.
        (5, (4, 0), (0, 4), (6, 7), (0, 5)),  # It is the other team that is one short.
        (None, (4, 4), (4, 0), (13, 0), (11, 0)),
    ],
)
def test_worked_scores_with_honours(target, score, held, tricks, points):
    rules = Rules(target=target, honours=True)
    scored = VARIANTS["classic"].score_hand(rules, None, Tally(*tricks), Tally(*held), Tally(*score))
    assert scored.points == Tally(*points)


@pytest.mark.parametrize(
    ("variant", "rules"),
    [
        ("classic", with_preset("classic", "short_whist", None)),
        ("classic", Rules(honours=True, target=3)),
        ("classic", Rules(honours=True, hands=3, trump=TrumpRule.ROTATION, trump_order=(Trump.NT, Trump.H))),
        ("classic", Rules(rubber=True, target=2)),
        ("norwegian", with_preset("norwegian", "minnesota", None)),
        ("norwegian", Rules(failed_grand=1, target=7)),
    ],
    ids=str,
)
def test_whole_games_agree_with_an_independent_count(variant, rules):
    for seed in range(20):
        game = PureGame(variant, rules, seed=seed)
        state = game.play()
        hands = [scored_hand(game.log[each.first_seq - 1 : each.last_seq]) for each in state.results]
        ours = {"points": [each.points for each in state.results], "score": state.score, "games": state.games}
        theirs = recount(*msgspec.json.decode(msgspec.json.encode([hands, state.rules])))
        assert msgspec.to_builtins(ours | {"winner": state.winner}) == theirs
        assert replay(game.log) == state


def test_in_a_rubber_seats_stay_and_the_deal_passes_on():
    game = PureGame("classic", Rules(rubber=True, target=1))
    state = game.play()
    dealers = [event.dealer for event in game.log if isinstance(event, ev.HandDealt)]
    assert dealers == list("NES")[: state.games.total]
    assert [result.game for result in state.results] == [1, 2, 3][: state.games.total]
    assert sum(isinstance(event, ev.PartnersCut) for event in game.log) == 1


@pytest.mark.parametrize(
    ("bids", "shown", "bidder", "leader"),
    [
        ("grand pass grand pass", 1, "E", "N"),
        ("pass grand grand grand", 2, "S", "E"),
        ("pass pass pass grand", 4, "N", "W"),
        ("pass pass pass pass", 4, None, "E"),
    ],
)
def test_secret_bids_are_turned_up_as_far_as_the_first_grand(bids, shown, bidder, leader):
    game = PureGame("norwegian", Rules(bidding=Bidding.SECRET, hands=1))
    calls = list(zip("ESWN", bids.split(), strict=True))
    for seat, bid in calls:
        assert (game.state.hand.to_move, game.state.hand.kind) == (seat, "bid")
        assert view_hand(game.state, Reader()).bids == knowledge_of_mover(game.state).bids == ()
        game.move(Bid(bid))
        assert view_hand(game.state, Reader(Seat(seat))).my_bid == bid
    hand = game.state.hand
    assert [(call.seat, call.bid) for call in view_hand(game.state, Reader()).bids] == calls[:shown]
    assert (hand.contract.bidder, hand.to_move) == (bidder, leader)
    (result,) = game.play().results
    record = scored_hand(game.log[result.first_seq - 1 : result.last_seq])
    assert [(call.seat, call.bid) for call in record.bids] == calls


def test_a_variant_decides_which_bids_are_legal(monkeypatch):
    monkeypatch.setattr(type(VARIANTS["norwegian"]), "legal_bids", lambda self, rules, bids: (Bid.PASS,))
    game = PureGame("norwegian")
    assert play.legal_moves(game.state) == knowledge_of_mover(game.state).legal_moves == (Bid.PASS,)
    with pytest.raises(Illegal, match="pass"):
        game.move(Bid.GRAND)
