"""Gives hints: the `club` bot's move, from the player's own knowledge, and the rule of thumb behind it."""

from django.utils.translation import gettext as _

from games.bots import club
from games.bots.bits import BIT, above, as_bits, suit_of
from games.bots.position import Position, beating, partner_is_winning, position_of, unseen
from games.reviews.reasons import REASONS
from games.reviews.views import Hint
from games.rules.bidding import Bid
from games.rules.cards import Card
from games.rules.knowledge import Knowledge, knowledge_of_mover
from games.rules.options import Rules
from games.tables import access
from games.tables.table import Table
from games.tables.wording import fill
from whist_service.kernel.errors import Code, Refusal


def hint_for(table: Table, user_id: str) -> Hint:
    seat, state = access.require_seat(table, user_id), table.state
    if not table.setup.hints:
        if table.setup.origin:  # The player did not choose this table's options.
            raise Refusal(Code.FORBIDDEN, _("This table gives no hints."))
        raise Refusal(Code.FORBIDDEN, _('This table gives no hints. Make one with "hints": true.'))
    if state.hand is None:
        detail = _("There is no turn to take: the table is %(status)s.")
        raise Refusal(Code.WRONG_PHASE, fill(detail, status=state.status))
    if state.hand.to_move is not seat:
        detail = _("Hints are for your own turn, and %(seat)s is to move.")
        raise Refusal(Code.NOT_YOUR_TURN, fill(detail, seat=state.hand.to_move))
    knowledge = knowledge_of_mover(state)
    move = club.choose(knowledge)
    if isinstance(move, Bid):
        code = _code_for_bid(move, state.rules)
        return Hint(state.turn, None, move, _(REASONS[code]), code)
    code = _code_for(move, knowledge)
    return Hint(state.turn, move, None, _(REASONS[code]), code)


def _code_for_bid(bid: Bid, rules: Rules) -> str:
    if bid is Bid.GRAND:
        return "bid_grand"
    return "bid_pass_weak" if rules.failed_grand == 1 else "bid_pass"


def _code_for(card: Card, knowledge: Knowledge) -> str:
    if len(knowledge.legal_moves) == 1:
        return "only_card"
    at = position_of(knowledge)
    explain = _ducking if at.ducking else _following if at.on_table else _leading
    return explain(BIT[card], as_bits(knowledge.my_cards), at)


def _leading(card: int, hand: int, at: Position) -> str:
    suit = suit_of(card)
    if suit == at.trumps:
        return "draw_trumps" if unseen(hand, at) & suit else "cash_trump"
    if card > unseen(hand, at) & suit:
        return "cash_winner"
    if at.opened & suit:
        return "continue_suit"
    if hand & suit == card:
        return "lead_singleton" if hand & at.trumps else "lead_new_suit"
    return "lead_from_length" if above(hand & suit, card) else "lead_from_sequence"


def _following(card: int, hand: int, at: Position) -> str:
    takes_over = card & beating(at.best, at.trumps)
    if not card & at.led:
        if takes_over:
            return "ruff"
        return "discard_under_partner" if partner_is_winning(at) else "discard"
    if takes_over:
        return ("beat_lead", "third_hand_high", "win_cheaply")[at.on_table - 1]
    if partner_is_winning(at):
        return "low_under_partner"
    return "second_hand_low" if at.on_table == 1 else "cannot_win"


def _ducking(card: int, hand: int, at: Position) -> str:
    if not at.on_table:
        return "duck_lead_low"
    if not card & at.led:
        return "duck_discard"
    if card < at.best:
        return "duck_under"
    if above(hand & at.led, card):
        return "duck_low"
    return "duck_shed_high"
