"""What a seated player does during a game."""

from msgspec import Struct

from games.rules.bidding import Bid
from games.rules.cards import Card
from games.tables.api.inputs import NewBotDelay, TurnNumber
from games.tables.selectors import view_for
from games.tables.services import playing
from games.tables.views import TableView
from whist_service.kernel.api.operations import operation
from whist_service.kernel.callers import Caller, Scope
from whist_service.kernel.errors import Code
from whist_service.kernel.ids import Id

_MOVE_ERRORS = (Code.NOT_SEATED, Code.STALE_TURN, Code.NOT_YOUR_TURN, Code.WRONG_PHASE)
_CARD_ERRORS = (*_MOVE_ERRORS, Code.CARD_NOT_HELD, Code.MUST_FOLLOW_SUIT)


class PlayAction(Struct, tag="play", forbid_unknown_fields=True):
    """A card to play."""

    card: Card
    turn: TurnNumber | None = None


class BidAction(Struct, tag="bid", forbid_unknown_fields=True):
    """A bid."""

    bid: Bid
    turn: TurnNumber | None = None


@operation(
    "POST",
    "/tables/{table_id}/actions",
    Scope.PLAY,
    body="action",
    graphql=("playCard", "makeBid"),
    is_move=True,
    errors=_CARD_ERRORS,
    example={"type": "play", "card": "SA"},
)
def take_action(caller: Caller, table_id: Id, action: PlayAction | BidAction) -> TableView:
    """Play a card, or bid.

    An action that names a `turn` which this seat has already taken with the same action changes nothing and
    answers 200, so send it again whenever an answer was lost.
    """
    if isinstance(action, PlayAction):
        return play_card(caller, table_id, action.card, action.turn)
    return make_bid(caller, table_id, action.bid, action.turn)


@operation("POST", "/tables/{table_id}/play", Scope.PLAY, is_move=True, errors=_CARD_ERRORS, example={"card": "SA"})
def play_card(caller: Caller, table_id: Id, card: Card, turn: TurnNumber | None = None) -> TableView:
    """Play a card, which must be one of the view's `hand.legal_cards`.

    With `turn`, send it again whenever an answer was lost: the same card for the same turn changes nothing.
    """
    return view_for(playing.act(table_id=table_id, user_id=caller.user_id, move=card, turn=turn), caller.user_id)


@operation("POST", "/tables/{table_id}/bid", Scope.PLAY, is_move=True, errors=_MOVE_ERRORS, example={"bid": "pass"})
def make_bid(caller: Caller, table_id: Id, bid: Bid, turn: TurnNumber | None = None) -> TableView:
    """Bid pass or grand.

    With `turn`, send it again whenever an answer was lost: the same bid for the same turn changes nothing.
    """
    return view_for(playing.act(table_id=table_id, user_id=caller.user_id, move=bid, turn=turn), caller.user_id)


@operation("POST", "/tables/{table_id}/resume", Scope.PLAY, is_move=True, errors=(Code.NOT_SEATED,))
def resume_seat(caller: Caller, table_id: Id) -> TableView:
    """Come back: my seat is no longer away."""
    return view_for(playing.resume(table_id=table_id, user_id=caller.user_id), caller.user_id)


@operation("POST", "/tables/{table_id}/concede", Scope.PLAY, errors=(Code.NOT_SEATED, Code.WRONG_PHASE))
def concede_game(caller: Caller, table_id: Id) -> TableView:
    """Offer to give up the game.

    It ends when both partners have offered in the same hand. A bot, or a deleted account, always agrees.
    """
    return view_for(playing.concede(table_id=table_id, user_id=caller.user_id), caller.user_id)


@operation("POST", "/tables/{table_id}/bot-delay", Scope.PLAY, errors=(Code.NOT_SEATED,), example={"bot_delay_ms": 150})
def set_bot_delay(caller: Caller, table_id: Id, bot_delay_ms: NewBotDelay) -> TableView:
    """Change how long the bots wait before they move. The host may, and so may the only person at a table."""
    table = playing.set_bot_delay(table_id=table_id, user_id=caller.user_id, milliseconds=bot_delay_ms)
    return view_for(table, caller.user_id)
