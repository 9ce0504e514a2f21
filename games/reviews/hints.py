"""Gives hints: the `club` bot's move, from the player's own knowledge, and the rule of thumb behind it."""

from games.bots import club
from games.bots.bits import BIT, above, as_bits, suit_of
from games.bots.position import Position, beating, partner_is_winning, position_of, unseen
from games.reviews.views import Hint
from games.rules.bidding import Bid
from games.rules.knowledge import knowledge_of_mover
from games.tables import access
from games.tables.table import Table
from whist_service.kernel.errors import Code, Refusal

_FOR_BID = {
    Bid.GRAND: "You have the high cards to play for tricks.",
    Bid.PASS: "Your hand is too weak for a grand, which pays double if it fails.",
}


def hint_for(table: Table, user_id: str) -> Hint:
    seat, state = access.require_seat(table, user_id), table.state
    if not table.setup.hints:
        raise Refusal(Code.FORBIDDEN, 'This table gives no hints. Make one with "hints": true.')
    if state.hand is None:
        raise Refusal(Code.WRONG_PHASE, f"There is no turn to take: the table is {state.status}.")
    if state.hand.to_move is not seat:
        raise Refusal(Code.NOT_YOUR_TURN, f"Hints are for your own turn, and {state.hand.to_move} is to move.")
    knowledge = knowledge_of_mover(state)
    move = club.choose(knowledge)
    if isinstance(move, Bid):
        return Hint(state.turn, None, move, _FOR_BID[move])
    if len(knowledge.legal_moves) == 1:
        return Hint(state.turn, move, None, "It is your only legal card.")
    at = position_of(knowledge)
    explain = _ducking if at.ducking else _following if at.on_table else _leading
    return Hint(state.turn, move, None, explain(BIT[move], as_bits(knowledge.my_cards), at))


def _leading(card: int, hand: int, at: Position) -> str:
    suit = suit_of(card)
    if suit == at.trumps:
        return "Lead trumps, to draw those that are still out." if unseen(hand, at) & suit else "Cash a trump."
    if card > unseen(hand, at) & suit:
        return "Cash the best card left in its suit."
    if at.opened & suit:
        return "Go on with a suit that has been opened."
    if hand & suit == card:
        return "Lead a singleton, to ruff that suit later." if hand & at.trumps else "Try a new suit."
    return "Lead low from length." if above(hand & suit, card) else "Lead the top of a sequence."


def _following(card: int, hand: int, at: Position) -> str:
    takes_over = card & beating(at.best, at.trumps)
    if not card & at.led:
        if takes_over:
            return "You can't follow suit, so trump the trick."
        return "Your partner is winning, so discard." if partner_is_winning(at) else "Discard what you need least."
    if takes_over:
        return ("Beat the card led.", "Third hand plays high.", "Win as cheaply as you can.")[at.on_table - 1]
    if partner_is_winning(at):
        return "Your partner is winning, so play low."
    return "Second hand plays low." if at.on_table == 1 else "You can't win this trick, so play low."


def _ducking(card: int, hand: int, at: Position) -> str:
    if not at.on_table:
        return "Lead low, where someone else is likely to win."
    if not card & at.led:
        return "Throw away the card that is most likely to win a trick."
    if card < at.best:
        return "Play your highest card that stays under."
    if above(hand & at.led, card):
        return "Play low: the next player may have to go over it."
    return "Your side is taking this trick, so be rid of a high card."
