"""Two games that differ only in what a reader may not know must look the same to that reader.

Both games are really played, so this catches whatever is worked out from a hidden card or bid, such as honours.
The games come from `VARIANTS` and the fields of `Rules`: a new variant or option needs no edit here.
"""

import hashlib
import re
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial
from itertools import combinations, islice, product
from random import Random
from typing import NamedTuple, get_args
from unittest.mock import patch

import msgspec
import pytest
from msgspec import inspect

from games.rules import events as ev
from games.rules import play
from games.rules.apply import replay
from games.rules.bidding import Bid
from games.rules.cards import PACK, Trump
from games.rules.deals import Deal, cut_for_partners, deal_out
from games.rules.event_types import AnyEventView
from games.rules.event_views import view_event
from games.rules.knowledge import knowledge_of_mover
from games.rules.options import Bidding, Partners, Rules
from games.rules.refusals import Illegal
from games.rules.scored_hands import scored_hand
from games.rules.seats import SEATS, Seat
from games.rules.setup import resolve_rules
from games.rules.terms import By
from games.rules.tricks import Play, legal_cards, winning_play
from games.rules.variants import VARIANTS
from games.rules.views import Reader, view_hand
from games.tables.narration import narrate
from games.tables.table import Setup, Table
from games.tables.views import view_table
from tests.support.rules import PureGame, random_deal

AT = datetime(2027, 1, 1, tzinfo=UTC)
HANDS = 4  # More than any game here reaches, so that there is always a future deal.
SWAPS = 40
OTHER_BID = {Bid.PASS: Bid.GRAND, Bid.GRAND: Bid.PASS}


def values_of(kind):
    """The values to try for an option of this type."""
    match kind:
        case inspect.UnionType():
            return [value for member in kind.types for value in values_of(member)]
        case inspect.Metadata():
            return values_of(kind.type)
        case inspect.NoneType():
            return []
        case inspect.BoolType():
            return [False, True]
        case inspect.EnumType():
            return list(kind.cls)
        case inspect.LiteralType():
            return list(kind.values)
        case inspect.IntType():
            return [kind.ge or 0, kind.le or 100]
        case inspect.VarTupleType():
            return [tuple(items := values_of(kind.item_type)), tuple(reversed(items))]
    raise NotImplementedError(f"Say which values to try for {kind}.")


CHOICES = [(field.name, value) for field in inspect.type_info(Rules).fields for value in values_of(field.type)]


class Options(NamedTuple):
    variant: str
    rules: Rules
    preset: bool

    def __str__(self):
        return f"{self.variant}{'-preset' * self.preset}-{msgspec.json.encode(self.rules).decode()}"


def all_options():
    """Every variant with each choice and each pair of choices that it accepts, shuffled and with preset deals."""
    found = {}
    for variant in VARIANTS:
        for presets in ([], [random_deal(0)] * HANDS):
            for chosen in (pair for size in range(3) for pair in combinations(CHOICES, size)):
                with suppress(Illegal):
                    played = resolve_rules(variant, asked := Rules(**dict(chosen)), presets)
                    found.setdefault((variant, played), Options(variant, asked, bool(presets)))
    return list(found.values())


OPTIONS = all_options()
each_of_the_options = pytest.mark.parametrize(
    "options",
    [pytest.param(each, marks=[pytest.mark.slow] * (len(msgspec.to_builtins(each.rules)) > 1)) for each in OPTIONS],
    ids=str,
)


class Game(PureGame):
    """A game whose packs are given, so that its cards and its secret can be changed apart."""

    def __init__(self, options, packs, secret_seed, moves=(), abandoned=False):
        self.options, self.packs, self.secret_seed, self.moves = options, packs, secret_seed, []
        deals = [Deal(self.dealer(n), deal_out(pack, self.dealer(n)), self.preset_trump()) for n, pack in packs.items()]
        with self.stacked():
            super().__init__(options.variant, options.rules, seed=secret_seed, deals=deals if options.preset else ())
        self.make(moves)
        if abandoned:
            self.add(play.abandon(self.state))

    def stacked(self):
        return patch.multiple(
            play,
            shuffle=lambda secret, entropy, number: self.packs[number],
            cut_for_partners=lambda secret, entropy: cut_for_partners(b"public", entropy),
        )

    def make(self, moves):
        """Takes (hand number, bid or card, by) for each move."""
        with self.stacked():
            for move in moves:
                self.move(*move[1:])
                self.moves.append(move)

    def random_moves(self, count, rng):
        while len(self.moves) < count and (hand := self.state.hand):
            yield hand.number, rng.choice(hand.legal_moves()), rng.choice(list(By))

    def dealer(self, number):
        return Seat.N.after(number - 1)

    def preset_trump(self):
        return Trump.H if VARIANTS[self.options.variant].has_trumps else Trump.NT

    def trump_and_turned_card(self, number, pack):
        if self.options.preset:
            return self.preset_trump(), None
        return VARIANTS[self.options.variant].trump(self.state.rules, number, pack[-1])

    def dealt(self, number, seat):
        return set(deal_out(self.packs[number], self.dealer(number))[seat]) if seat else set()

    def plays(self, number):
        played = (event for event in self.log if isinstance(event, ev.CardPlayed) and event.hand == number)
        return [Play(event.seat, event.card) for event in played]

    @property
    def hands_dealt(self):
        return sum(isinstance(event, ev.HandDealt) for event in self.log)


def games_at_many_moments(options):
    """Yields a game and a generator of random numbers: early in the first hand, at its end, later, and abandoned."""
    rng = Random(str(options))
    packs = {number: rng.sample(PACK, len(PACK)) for number in range(1, HANDS + 1)}
    game = Game(options, packs, secret_seed=0)
    for count in sorted({rng.randrange(4), rng.randrange(4, 12), rng.randrange(12, 50), rng.randrange(50, 110)}):
        game.make(game.random_moves(count, rng))
        yield game, rng
    yield Game(options, packs, 0, game.moves[: rng.randrange(50)], abandoned=True), rng


def twin_of(game, reader, knows, rng):
    """The same game with other future deals, another secret, and other bids and cards where they are hidden."""
    known_cards, hidden = partial(knows, game, reader), hidden_bids(game, reader)
    packs, moved = {number: rng.sample(PACK, len(PACK)) for number in game.packs}, {}
    for number in range(1, game.hands_dealt + 1):
        moved[number] = swaps_that_change_no_outcome(game, number, sorted(set(PACK) - known_cards(number)), rng)
        packs[number] = [moved[number][card] for card in game.packs[number]]
    moves = [(number, moved[number].get(choice, choice), by) for number, choice, by in game.moves]
    moves = [(n, OTHER_BID[choice] if turn in hidden else choice, by) for turn, (n, choice, by) in enumerate(moves, 1)]
    is_over = game.state.status.is_over  # Then the secret is published.
    return Game(game.options, packs, game.secret_seed + (not is_over), moves, abandoned=is_over)


def hidden_bids(game, reader):
    """The rule, said again from the docs: the turns whose bids this reader may not know."""
    if game.state.rules.bidding is not Bidding.SECRET:
        return set()
    turns = set()
    for number in range(1 if reader.blind else len(game.state.results) + 1, game.hands_dealt + 1):
        bids = [(turn, bid) for turn, (n, bid, _) in enumerate(game.moves, 1) if n == number and bid in OTHER_BID]
        shown = [*(bid for _, bid in bids[:3]), Bid.GRAND].index(Bid.GRAND) + 1 if len(bids) == 4 else 0
        dealer = game.dealer(number)
        turns |= {turn for n, (turn, _) in enumerate(bids, 1) if n > shown and dealer.after(n) is not reader.seat}
    return turns


def swaps_that_change_no_outcome(game, number, hidden, rng):
    """Maps each card to the one in its place, so that every play is still legal and every trick has the same winner."""
    pack, plays = game.packs[number], game.plays(number)
    dealt = deal_out(pack, game.dealer(number))

    def outcome(moved):
        trump, _ = game.trump_and_turned_card(number, [moved[pack[-1]]])
        held, trick, winners = {seat: [moved[card] for card in dealt[seat]] for seat in SEATS}, [], []
        for each in plays:
            if (card := moved[each.card]) not in legal_cards(held[each.seat], trick):
                return None
            held[each.seat].remove(card)
            trick.append(Play(each.seat, card))
            if len(trick) == len(SEATS):
                winners.append(winning_play(trick, trump).seat)
                trick = []
        is_told = game.state.rules.honours and number <= len(game.state.results)  # By the hand's score.
        honours = is_told and sum(moved[card] in [trump + rank for rank in "AKQJ"] for card in dealt.N + dealt.S)
        return trump, winners, honours

    expected = outcome(moved := {card: card for card in PACK})
    for _ in range(SWAPS if len(hidden) > 1 else 0):
        one, other = rng.sample(hidden, 2)
        if outcome(swapped := moved | {one: moved[other], other: moved[one]}) == expected:
            moved = swapped
    return moved


def has_seen(game, reader, number):
    """The rule, said again from the docs: the cards of a hand that one who watched all of it has seen."""
    if reader.blind:
        return set()
    if number <= len(game.state.results):
        return set(PACK)
    _, turned = game.trump_and_turned_card(number, game.packs[number])
    return game.dealt(number, reader.seat) | {each.card for each in game.plays(number)} | {turned} - {None}


def may_look_at(game, reader, number):
    """The rule, said again from the docs: the cards of a hand that the reader may look at now."""
    seen, hand = has_seen(game, reader, number), game.state.hand
    if reader.blind or hand is None or hand.number != number or not hand.past_tricks:
        return seen
    has_played = reader.seat in [each.seat for each in hand.trick]
    face_up = hand.past_tricks if game.state.rules.open_tricks else [] if has_played else hand.past_tricks[-1:]
    held = hand.held[reader.seat] if reader.seat else ()
    return {each.card for trick in (*face_up, hand.trick) for each in trick} | set(held)


def read_now(game, reader):
    """All that a reader can ask for: the table's view, its log and its scored hands."""
    state = game.state
    events = [view_event(event, seq, AT, reader, state) for seq, event in enumerate(game.log, 1)]
    scored = [scored_hand(game.log[each.first_seq - 1 : each.last_seq]) for each in state.results if not reader.blind]
    return as_json(game, [table_view(game, state, reader), events, [narrate(each) for each in events], scored])


def watched(game, reader):
    """All that a reader got as it happened: the view of the waiting table, and then each event."""
    events = [view_event(event, seq, AT, reader, None) for seq, event in enumerate(game.log, 1)]
    return as_json(game, [table_view(game, replay(game.log[:1]), reader), events])


def table_view(game, state, reader):
    run_as = {"roster": (None,) * 4, "setup": Setup(), "invite_code": "CODE", "created_at": AT, "due_at": None}
    return view_table(Table(id="table", version=1, state=state, shoe=game.shoe, **run_as), reader)


def as_json(game, shown):
    """Without the commitment, which is the one thing that may depend on the secret."""
    commitment = hashlib.sha256(game.shoe.secret).hexdigest()
    return msgspec.json.decode(msgspec.json.encode(shown).replace(commitment.encode(), b""))


def cards_in(value):
    return set(re.findall('"([SHDC][2-9TJQKA])"', msgspec.json.encode(value).decode()))


def readers_of(game, rng):
    to_move = game.state.hand.to_move if game.state.hand else Seat.N
    return [Reader(to_move), Reader(to_move.after(rng.randrange(1, 4))), Reader(), Reader(blind=True)]


@pytest.mark.parametrize("variant", VARIANTS)
def test_every_value_of_every_option_is_tried(variant):
    tried = [resolve_rules(variant, each.rules) for each in OPTIONS if each.variant == variant]
    for name, value in CHOICES:
        if getattr(VARIANTS[variant].defaults, name) is not None:
            assert any(getattr(rules, name) == value for rules in tried), (name, value)


@each_of_the_options
def test_what_a_reader_asks_for_tells_nothing_of_face_down_cards_future_deals_or_the_secret(options):
    for game, rng in games_at_many_moments(options):
        for reader in readers_of(game, rng):
            twin = twin_of(game, reader, may_look_at, rng)
            assert read_now(twin, reader) == read_now(game, reader)
            if hand := game.state.hand:
                assert cards_in(view_hand(game.state, reader)) == may_look_at(game, reader, hand.number)


@each_of_the_options
def test_a_watcher_and_a_bot_learn_nothing_of_unseen_cards_future_deals_or_the_secret(options):
    for game, rng in games_at_many_moments(options):
        mover, *others = readers_of(game, rng)
        for reader in (mover, rng.choice(others)):
            twin = twin_of(game, reader, has_seen, rng)
            assert watched(twin, reader) == watched(game, reader)
            if reader is mover and game.state.hand:
                assert knowledge_of_mover(twin.state) == knowledge_of_mover(game.state)


def test_a_twin_differs_in_all_that_is_hidden():
    game, rng = list(islice(games_at_many_moments(OPTIONS[0]), 3))[-1]
    twin = twin_of(game, Reader(), may_look_at, rng)
    assert twin.state.hand.held != game.state.hand.held
    assert twin.state.hand.past_tricks != game.state.hand.past_tricks
    assert twin.packs[HANDS] != game.packs[HANDS]
    assert twin.shoe.secret != game.shoe.secret


@pytest.mark.parametrize("seat", [None, *SEATS])
def test_no_run_of_secret_bids_tells_more_than_those_that_are_turned_up(seat):
    rng, reader = Random(0), Reader(seat)
    options = Options("norwegian", Rules(bidding=Bidding.SECRET), preset=False)
    packs, changed = {number: rng.sample(PACK, len(PACK)) for number in range(1, HANDS + 1)}, 0
    for bids in (each for count in range(1, 5) for each in product(Bid, repeat=count)):
        game = Game(options, packs, 0, [(1, bid, By.PLAYER) for bid in bids])
        twin = twin_of(game, reader, has_seen, rng)
        changed += twin.moves != game.moves
        assert (read_now(twin, reader), watched(twin, reader)) == (read_now(game, reader), watched(game, reader))
        if game.state.hand.to_move is seat:
            assert knowledge_of_mover(twin.state) == knowledge_of_mover(game.state)
    assert changed >= 24


def test_a_twin_moves_the_honours_of_a_hand_in_play():
    options = Options("classic", Rules(honours=True), preset=True)
    game, rng = list(islice(games_at_many_moments(options), 2))[-1]
    twins = [twin_of(game, Reader(), may_look_at, rng) for _ in range(8)]
    held = {len((twin.dealt(1, Seat.N) | twin.dealt(1, Seat.S)) & {"HA", "HK", "HQ", "HJ"}) for twin in twins}
    assert len(held) > 1


@pytest.mark.parametrize("variant", VARIANTS)
def test_one_who_is_watching_sees_every_play_and_only_their_own_deal(variant):
    game = PureGame(variant, Rules(hands=1, partners=Partners.SEATS))
    game.play(30)
    dealt, plays = game.log[game.state.hand.dealt_at_seq - 1], [e for e in game.log if isinstance(e, ev.CardPlayed)]
    expected = {event.card for event in plays} | set(dealt.cards.N) | {dealt.turned_card} - {None}
    assert cards_in(watched(game, Reader(Seat.N))) == expected


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_new_hand_shows_nothing_of_the_one_before(variant):
    game = PureGame(variant, Rules(hands=2))
    while not game.state.results:
        game.move()
    hand = view_hand(game.state, Reader())
    assert (hand.number, hand.last_trick, hand.trick) == (2, None, [])


@pytest.mark.parametrize("reader", [Reader(), Reader(Seat.E)])
@pytest.mark.parametrize("variant", [name for name, each in VARIANTS.items() if each.defaults.open_tricks is not None])
def test_open_tricks_stay_face_up(variant, reader):
    game = PureGame(variant, Rules(open_tricks=True))
    hand = view_hand(game.play(19), reader)
    assert [trick.winner for trick in hand.past_tricks] == [e.seat for e in game.log if isinstance(e, ev.TrickWon)]
    assert hand.last_trick == hand.past_tricks[-1]
    plays = [event for event in game.log if isinstance(event, ev.CardPlayed)]
    assert all(view_event(event, 1, AT, reader, game.state).card for event in plays)


def test_every_event_type_has_a_view():
    def tags(union):
        return {member.__struct_config__.tag for member in get_args(union)}

    assert tags(ev.Event) == tags(AnyEventView) == {kind.__struct_config__.tag for kind in ev._Event.__subclasses__()}
