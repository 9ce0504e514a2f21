"""The events as readers get them. `event_views` builds each from what its reader may know."""

from datetime import datetime
from typing import Annotated

from msgspec import Meta, Struct, field

from games.rules.bidding import Bid, Call
from games.rules.cards import Card, Trump
from games.rules.deals import Draw
from games.rules.options import Rules
from games.rules.seats import NOTHING, Seat, Tally, Team
from games.rules.terms import BotLevel, By, EndReason, SeatKind, Status
from games.rules.variants import VariantName

FaceUpCard = Annotated[Card | None, Meta(description="Null where it lies face down for this reader.")]
MyBid = Annotated[Bid | None, Meta(description="The reader's own secret bid. Null to everyone else.")]
Honours = Annotated[Tally, Meta(description="The part of `points` that is for honours.")]
Games = Annotated[Tally, Meta(description="The games of a rubber that each team has won. Otherwise 0-0.")]
NO_HONOURS = field(default_factory=lambda: NOTHING)  # A factory keeps an object out of the schema's `default`.


class EventView(Struct, frozen=True, tag_field="type"):
    """One entry of a table's log. `seq` runs from 1 without gaps."""

    seq: int
    at: datetime


class TableCreatedView(EventView, frozen=True, tag="table_created"):
    """The table was made."""

    variant: VariantName
    rules: Rules
    commitment: str


class SeatTakenView(EventView, frozen=True, tag="seat_taken"):
    """A player or a bot took a seat."""

    seat: Seat
    kind: SeatKind
    level: BotLevel | None


class SeatLeftView(EventView, frozen=True, tag="seat_left"):
    """A seat became empty."""

    seat: Seat


class SeatsSwappedView(EventView, frozen=True, tag="seats_swapped"):
    """Two seats were swapped."""

    seat: Seat
    other: Seat


class GameStartedView(EventView, frozen=True, tag="game_started"):
    """The game started."""

    entropy: tuple[str, ...]


class PartnersCutView(EventView, frozen=True, tag="partners_cut"):
    """The players cut for partners, and moved to their new seats."""

    draws: tuple[Draw, ...]


class HandDealtView(EventView, frozen=True, tag="hand_dealt"):
    """A hand was dealt."""

    hand: int
    dealer: Seat
    trump: Trump
    turned_card: FaceUpCard
    my_cards: Annotated[tuple[Card, ...], Meta(description="Read back during the hand, only those still held.")]


class BidMadeView(EventView, frozen=True, tag="bid_made"):
    """A seat bid."""

    hand: int
    turn: int
    seat: Seat
    bid: Bid
    by: By


class SecretBidMadeView(EventView, frozen=True, tag="secret_bid_made"):
    """A seat bid in secret."""

    hand: int
    turn: int
    seat: Seat
    my_bid: MyBid
    by: By


class BidsTurnedUpView(EventView, frozen=True, tag="bids_turned_up"):
    """The secret bids were turned up, as far as the first grand. The scored hand shows the rest."""

    hand: int
    bids: tuple[Call, ...]


class ContractSetView(EventView, frozen=True, tag="contract_set"):
    """The bidding ended."""

    hand: int
    contract: Bid
    bidder: Seat | None
    leader: Seat


class CardPlayedView(EventView, frozen=True, tag="card_played"):
    """A seat played a card."""

    hand: int
    turn: int
    seat: Seat
    card: FaceUpCard
    by: By


class TrickWonView(EventView, frozen=True, tag="trick_won"):
    """A seat won the trick."""

    hand: int
    seat: Seat
    tricks: Tally


class HandScoredView(EventView, frozen=True, tag="hand_scored"):
    """A hand was scored."""

    hand: int
    tricks: Tally
    points: Tally
    score: Tally
    honours: Honours = NO_HONOURS


class GameWonView(EventView, frozen=True, tag="game_won"):
    """A team won a game of a rubber."""

    hand: int
    team: Team
    games: Tally
    score: Annotated[Tally, Meta(description="The score from here on: 0-0, unless this game ends the rubber.")]


class SeatAwayView(EventView, frozen=True, tag="seat_away"):
    """A player is away, and a bot stands in."""

    seat: Seat


class SeatResumedView(EventView, frozen=True, tag="seat_resumed"):
    """A player who was away came back."""

    seat: Seat


class ConcessionOfferedView(EventView, frozen=True, tag="concession_offered"):
    """A player offered to give up the game."""

    seat: Seat


class GameFinishedView(EventView, frozen=True, tag="game_finished"):
    """The game was finished or abandoned."""

    status: Status
    end_reason: EndReason
    winner: Team | None
    score: Tally


AnyEventView = (
    TableCreatedView
    | SeatTakenView
    | SeatLeftView
    | SeatsSwappedView
    | GameStartedView
    | PartnersCutView
    | HandDealtView
    | BidMadeView
    | SecretBidMadeView
    | BidsTurnedUpView
    | ContractSetView
    | CardPlayedView
    | TrickWonView
    | HandScoredView
    | GameWonView
    | SeatAwayView
    | SeatResumedView
    | ConcessionOfferedView
    | GameFinishedView
)
