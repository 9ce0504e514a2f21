"""The game in the OpenAPI document's examples. The real rules play it, in memory and from a fixed shuffle."""

from msgspec import convert

from accounts.api.examples import guest
from games.rules import play, seating
from games.rules.apply import replay
from games.rules.bidding import Bid
from games.rules.deals import Shoe
from games.rules.event_types import AnyEventView
from games.rules.event_views import view_event
from games.rules.scored_hands import ScoredHand, scored_hand
from games.rules.seats import SEATS
from games.rules.setup import create
from games.rules.state import Move, State
from games.rules.terms import BotLevel, By
from games.tables import access
from games.tables.api.playing import concede_game, make_bid, play_card, take_action
from games.tables.api.seating import add_bots, create_table
from games.tables.selectors import view_for
from games.tables.services.seating import occupant_for
from games.tables.table import Setup, Table
from games.tables.views import TableView
from whist_service.kernel.api.openapi_examples import WHEN, Answers, example_answers
from whist_service.kernel.api.operations import operation_of

# With this secret, the player may play the card in the example of `play_card`.
_SHOE = Shoe(bytes([9]) * 32)


def at_my_turn(variant: str = "classic") -> Table:
    table = _with_bots(_new_table(variant))
    table = table.with_events(play.start(table.state, _SHOE))
    while play.hand_in_play(table.state).to_move is not table.seat_of(guest().id):
        table = _moved(table)
    return table


def after_my_card() -> Table:
    declared = operation_of(play_card)
    return _moved(at_my_turn(), convert(declared.example, declared.body_type).card)


def view(table: Table) -> TableView:
    return view_for(table, guest().id)


def events(table: Table, now: State | None) -> list[AnyEventView]:
    """The table's whole log, as the player reads it back in the state `now`, or with None as it happened."""
    reader = access.reader_of(table, guest().id)
    return [view_event(event, seq, WHEN, reader, now) for seq, event in enumerate(table.unsaved, 1)]


@example_answers
def _first_game() -> Answers:
    playing, played = at_my_turn(), view(after_my_card())
    return {
        create_table: view(_new_table()),
        add_bots: view(_with_bots(_new_table())),
        play_card: played,
        take_action: played,
        make_bid: view(_moved(at_my_turn("norwegian"), Bid.PASS)),
        concede_game: view(playing.with_events(play.concede(playing.state, play.hand_in_play(playing.state).to_move))),
        TableView: view(playing),
        ScoredHand: _first_hand(playing),
    }


def _new_table(variant: str = "classic") -> Table:
    declared = operation_of(create_table)
    asked = convert((declared.example or {}) | {"variant": variant}, declared.body_type)
    created = create(asked.variant, asked.rules, _SHOE)
    table = Table(
        id="orugs4zanfzsayjaorqwe3df",
        version=0,
        state=replay([created]),
        roster=(None,) * len(SEATS),
        setup=Setup(asked.visibility, asked.turn_seconds, asked.bot_delay_ms),
        shoe=_SHOE,
        invite_code="K7QM2XWD",
        created_at=WHEN,
        due_at=None,
        unsaved=(created,),
    )
    seat = asked.seat
    host = occupant_for(guest(), seat, is_maker=True)
    return table.with_events([seating.sit(table.state, seat)]).with_occupant(seat, host)


def _with_bots(table: Table) -> Table:
    for seat in seating.empty_seats(table.state):
        table = table.with_events([seating.sit(table.state, seat, level=BotLevel.CLUB)])
    return table


def _moved(table: Table, move: Move | None = None) -> Table:
    """Take the current turn, by default with a pass or the first legal card."""
    hand = play.hand_in_play(table.state)
    move = move or hand.legal_moves()[0]
    by = By.PLAYER if table.occupant(hand.to_move) else By.BOT
    return table.with_events(play.move(table.state, _SHOE, hand.to_move, move, by))


def _first_hand(table: Table) -> ScoredHand:
    while not table.state.results:
        table = _moved(table)
    result = table.state.results[0]
    return scored_hand(table.unsaved[result.first_seq - 1 : result.last_seq])
