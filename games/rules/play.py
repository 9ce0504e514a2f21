"""The actions of a game. Each function returns the events that follow, or raises `Illegal`."""

from itertools import chain

from games.rules import events as ev
from games.rules.bidding import Bid, Call
from games.rules.cards import Card, Hands, Trump, in_order
from games.rules.deals import Shoe, cut_for_partners, deal_out, shuffle
from games.rules.options import Partners
from games.rules.refusals import Illegal
from games.rules.seating import empty_seats, require_waiting
from games.rules.seats import SEATS, Seat, Tally, Team
from games.rules.state import Hand, Move, State
from games.rules.terms import BIDDING, PLAYER, TIMEOUT, By, EndReason, SeatKind, Status, TurnKind
from games.rules.texts import gettext_noop
from games.rules.tricks import TRICKS_IN_A_HAND, Play, legal_cards, winning_play
from games.rules.variants import VARIANTS

TIMEOUTS_UNTIL_AWAY = 2
_ONE_TRICK = {team: Tally.of(team, 1) for team in Team}


def start(state: State, shoe: Shoe, entropy: str | None = None) -> list[ev.Event]:
    require_waiting(state)
    if empty := empty_seats(state):
        raise Illegal("wrong_phase", gettext_noop("Four must be seated to start. Empty: %(seats)s."), seats=empty)
    mixed = state.all_entropy() + ((entropy,) if entropy else ())
    events: list[ev.Event] = [ev.GameStarted(mixed)]
    if state.rules.partners is Partners.CUT:
        events.append(ev.PartnersCut(cut_for_partners(shoe.secret, mixed)))
    return [*events, _deal(state, shoe, mixed, 1)]


def move(state: State, shoe: Shoe, seat: Seat, choice: Move, by: By = By.PLAYER) -> list[ev.Event]:
    """Take the current turn with a bid or a card."""
    hand = hand_in_play(state)
    if seat is not hand.to_move:
        detail = gettext_noop("It is %(to_move)s's turn, and you sit %(seat)s.")
        raise Illegal("not_your_turn", detail, to_move=hand.to_move, seat=seat)
    events = _bid(state, hand, choice, by) if isinstance(choice, Bid) else _play(state, shoe, hand, choice, by)
    if by is PLAYER and state.chair(seat).away:
        events.insert(0, ev.SeatResumed(seat))
    elif by is TIMEOUT and goes_away_on_timeout(state, seat):
        events.insert(1, ev.SeatAway(seat))
    return events


def legal_moves(state: State) -> tuple[Move, ...]:
    hand = hand_in_play(state)
    return VARIANTS[state.variant].legal_bids(state.rules, hand.bids) if hand.kind is BIDDING else hand.legal_moves()


def goes_away_on_timeout(state: State, seat: Seat) -> bool:
    chair = state.chair(seat)
    return not chair.away and chair.timeouts_in_a_row + 1 >= TIMEOUTS_UNTIL_AWAY


def resume(state: State, seat: Seat) -> list[ev.Event]:
    return [ev.SeatResumed(seat)] if state.chair(seat).away and state.status is Status.PLAYING else []


def concede(state: State, seat: Seat) -> list[ev.Event]:
    """Offers to concede, and ends the game if the partner has too. An offer lasts for the hand; a bot always agrees."""
    if state.end_reason is EndReason.CONCEDED and state.winner is seat.team.other:
        return []
    hand_in_play(state)
    events: list[ev.Event] = [] if state.chair(seat).offers_concession else [ev.ConcessionOffered(seat)]
    partner = state.chair(seat.partner)
    if partner.kind is SeatKind.BOT or partner.offers_concession:
        events += forfeit(state, seat.team)
    return events


def forfeit(state: State, loser: Team) -> list[ev.Event]:
    """Ends the game as conceded by `loser`, without either partner's agreement."""
    ended = ev.GameFinished(Status.FINISHED, EndReason.CONCEDED, loser.other, state.score)
    return [] if state.status.is_over else [ended]


def go_away(state: State, seat: Seat) -> list[ev.Event]:
    return [ev.SeatAway(seat)] if state.hand and not state.chair(seat).away else []


def abandon(state: State, reason: EndReason = EndReason.ABANDONED) -> list[ev.Event]:
    return [] if state.status.is_over else [ev.GameFinished(Status.ABANDONED, reason, None, state.score)]


def hand_in_play(state: State) -> Hand:
    if state.hand is None:
        detail = gettext_noop("No game is being played: the table is %(status)s.")
        raise Illegal("wrong_phase", detail, status=state.status)
    return state.hand


def _bid(state: State, hand: Hand, bid: Bid, by: By) -> list[ev.Event]:
    if hand.kind is not BIDDING:
        raise Illegal("wrong_phase", gettext_noop("This turn takes a card, not a bid."))
    if bid not in (legal := legal_moves(state)):
        raise Illegal("invalid", gettext_noop("You must bid one of %(bids)s."), "bid", bids=list(legal))
    variant, call = VARIANTS[state.variant], Call(hand.to_move, bid)
    events: list[ev.Event]
    if variant.bids_are_secret(state.rules):
        events = [ev.SecretBidMade(hand.number, state.turn, call.seat, bid, by)]
        if face_up := variant.turned_up((*hand.secret_bids, call)):
            events.append(ev.BidsTurnedUp(hand.number, face_up))
    else:
        events, face_up = [ev.BidMade(hand.number, state.turn, call.seat, bid, by)], (*hand.bids, call)
    if face_up and (contract := variant.contract(face_up)):
        events.append(ev.ContractSet(hand.number, contract))
    return events


def _play(state: State, shoe: Shoe, hand: Hand, card: Card, by: By) -> list[ev.Event]:
    if hand.kind is BIDDING:
        raise Illegal("wrong_phase", gettext_noop("This turn takes a bid, not a card."))
    seat = hand.to_move
    held = hand.held[seat]
    if card not in held:
        raise Illegal("card_not_held", gettext_noop("You don't hold %(card)s."), card=card)
    if hand.trick and card.suit != hand.trick[0].card.suit and card not in (legal := legal_cards(held, hand.trick)):
        detail = gettext_noop("You must follow suit with one of %(cards)s.")
        raise Illegal("must_follow_suit", detail, cards=list(legal))
    events: list[ev.Event] = [ev.CardPlayed(hand.number, state.turn, seat, card, by)]
    if len(hand.trick) + 1 == len(SEATS):
        winner = winning_play((*hand.trick, Play(seat, card)), hand.trump).seat
        tricks = hand.tricks + _ONE_TRICK[winner.team]
        events.append(ev.TrickWon(hand.number, winner, tricks))
        if tricks.total == TRICKS_IN_A_HAND:
            events += _score(state, shoe, hand, tricks)
    return events


def _score(state: State, shoe: Shoe, hand: Hand, tricks: Tally) -> list[ev.Event]:
    variant, rules = VARIANTS[state.variant], state.rules
    honours_held = variant.honours_held(rules, hand.trump, _as_dealt(hand))
    scored = variant.score_hand(rules, hand.contract, tricks, honours_held, state.score)
    score = state.score + scored.points
    events: list[ev.Event] = [ev.HandScored(hand.number, tricks, scored.points, score, scored.honours)]
    standing = variant.standing(rules, hand.number, score, state.games)
    if standing.game_won_by:
        events.append(ev.GameWon(hand.number, standing.game_won_by, standing.games, standing.score))
    if standing.is_over and (standing.score.leader or not state.break_ties):
        return [*events, ev.GameFinished(Status.FINISHED, EndReason.PLAYED_OUT, standing.score.leader, standing.score)]
    return [*events, _deal(state, shoe, state.entropy, hand.number + 1)]


def _as_dealt(hand: Hand) -> Hands:
    cards = {seat: list(hand.held[seat]) for seat in SEATS}
    for each in chain(*hand.past_tricks, hand.trick):
        cards[each.seat].append(each.card)
    return Hands(*map(tuple, cards.values()))


def _deal(state: State, shoe: Shoe, entropy: tuple[str, ...], number: int) -> ev.HandDealt:
    variant = VARIANTS[state.variant]
    if state.preset:
        preset = shoe.presets[number - 1]
        dealer, trump, turned = preset.dealer, preset.trump or Trump.NT, None
        cards = Hands(*(in_order(preset.cards[seat]) for seat in SEATS))
    else:
        pack = shuffle(shoe.secret, entropy, number)
        dealer = Seat.N.after(number - 1)
        trump, turned = variant.trump(state.rules, number, pack[-1])
        cards = deal_out(pack, dealer)
    kind = TurnKind.BID if variant.has_bidding else TurnKind.PLAY
    return ev.HandDealt(number, dealer, trump, turned, cards, variant.first_to_move(dealer), kind)
