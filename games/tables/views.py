"""The view of a table: what one reader may know of it, and nothing else."""

from datetime import datetime
from typing import Annotated

from msgspec import Meta, Struct

from games.rules.event_types import Games
from games.rules.options import Rules
from games.rules.seats import SEATS, Seat, Tally, Team
from games.rules.terms import BotLevel, EndReason, SeatKind, Status, TurnKind
from games.rules.variants import VariantName
from games.rules.views import HandView, Reader, ResultView, view_hand, view_results
from games.tables import clocks
from games.tables.table import Table, Visibility


class ServerReader(Reader, frozen=True):
    """The server of a table's app: a spectator who also sees its metadata."""


class SeatingView(Struct, frozen=True):
    """Who is in a seat."""

    seat: Seat
    kind: SeatKind
    user_id: str | None
    name: Annotated[str | None, Meta(description="As it was at the start of the game.")]
    away: Annotated[bool, Meta(description="Two clocks in a row ran out. A bot stands in until the player returns.")]
    level: Annotated[BotLevel | None, Meta(description="For the service's own bots.")]
    is_bot: Annotated[bool, Meta(description="One of the service's bots, or an account that is marked as a bot.")]
    is_maker: Annotated[bool, Meta(description="Whether this is the host.")]
    offers_concession: bool


class TurnView(Struct, frozen=True):
    """Who is to move, and by when."""

    number: Annotated[int, Meta(description="Send it with the action, and a retry is harmless.")]
    seat: Seat
    kind: TurnKind
    deadline: Annotated[datetime | None, Meta(description="Null where no player's clock is running.")]


class FairnessView(Struct, frozen=True):
    """The proof of a fair shuffle. With the secret, anyone can work out every deal again."""

    commitment: str
    entropy: tuple[str, ...]
    secret: Annotated[str | None, Meta(description="Given once the game is over.")]


class TableView(Struct, frozen=True):
    """What the caller may know of a table."""

    id: str
    variant: VariantName
    status: Status
    seq: Annotated[int, Meta(description="The last event that this view includes.")]
    preset: bool
    rated: Annotated[bool, Meta(description="Before the start: whether it would be, with those seated so far.")]
    rules: Rules
    seats: list[SeatingView]
    my_seat: Seat | None
    score: Tally
    games: Games
    results: list[ResultView]
    winner: Team | None
    end_reason: EndReason | None
    turn: TurnView | None
    hand: HandView | None
    fairness: FairnessView
    visibility: Visibility
    invite_code: Annotated[str | None, Meta(description="For those seated.")]
    turn_seconds: int | None
    bot_delay_ms: int
    hints: bool
    paused: bool
    origin: Annotated[
        str, Meta(description="What made it: `tournament:ID`, `app:ID` or `daily:VARIANT:DAY:BOARD`. Otherwise empty.")
    ]
    created_at: datetime
    metadata: Annotated[dict[str, str] | None, Meta(description="Only for the server that made the table.")] = None


def view_table(table: Table, reader: Reader) -> TableView:
    state, setup = table.state, table.setup
    secret = table.shoe.secret.hex() if state.status.is_over else None
    return TableView(
        id=table.id,
        variant=state.variant,
        status=state.status,
        seq=state.seq,
        preset=state.preset,
        rated=table.is_rated and state.status is not Status.ABANDONED,
        rules=state.rules,
        seats=view_seats(table),
        my_seat=reader.seat,
        score=state.score,
        games=state.games,
        results=view_results(state, reader),
        winner=state.winner,
        end_reason=state.end_reason,
        turn=view_turn(table),
        hand=view_hand(state, reader),
        fairness=FairnessView(state.commitment, state.all_entropy(), secret),
        visibility=setup.visibility,
        invite_code=table.invite_code if reader.seat else None,
        turn_seconds=setup.turn_seconds,
        bot_delay_ms=setup.bot_delay_ms,
        hints=setup.hints,
        paused=setup.paused and not state.status.is_over,
        origin=setup.origin,
        created_at=table.created_at,
        metadata=setup.metadata if isinstance(reader, ServerReader) else None,
    )


def view_turn(table: Table) -> TurnView | None:
    hand = table.state.hand
    return TurnView(table.state.turn, hand.to_move, hand.kind, clocks.deadline_of(table)) if hand else None


def view_seats(table: Table) -> list[SeatingView]:
    return [
        SeatingView(
            seat=seat,
            kind=chair.kind,
            user_id=occupant.user_id if occupant else None,
            name=occupant.name if occupant else f"{chair.level.capitalize()} bot" if chair.level else None,
            away=chair.away,
            level=chair.level,
            is_bot=occupant.is_bot if occupant else chair.kind is SeatKind.BOT,
            is_maker=occupant.is_maker if occupant else False,
            offers_concession=chair.offers_concession,
        )
        for seat, chair, occupant in zip(SEATS, table.state.chairs, table.roster, strict=True)
    ]
