"""What a table's log holds. Events record outcomes and name seats, never people.

These shapes are a stored format: see games/tables/formats.py before changing one.
"""

from msgspec import Struct

from games.rules.bidding import Bid, Call, Contract
from games.rules.cards import Card, Hands, Trump
from games.rules.deals import Draw
from games.rules.options import Rules
from games.rules.seats import NOTHING, Seat, Tally, Team
from games.rules.terms import BotLevel, By, EndReason, SeatKind, Status, TurnKind
from games.rules.variants import VariantName


class _Event(Struct, frozen=True, tag_field="type"):
    pass


class TableCreated(_Event, frozen=True, tag="table_created"):
    variant: VariantName
    rules: Rules
    commitment: str
    preset: bool
    break_ties: bool


class SeatTaken(_Event, frozen=True, tag="seat_taken"):
    """Before the start, or by a substitute during the game."""

    seat: Seat
    kind: SeatKind
    level: BotLevel | None
    entropy: str | None


class SeatLeft(_Event, frozen=True, tag="seat_left"):
    seat: Seat


class SeatsSwapped(_Event, frozen=True, tag="seats_swapped"):
    seat: Seat
    other: Seat


class GameStarted(_Event, frozen=True, tag="game_started"):
    entropy: tuple[str, ...]


class PartnersCut(_Event, frozen=True, tag="partners_cut"):
    draws: tuple[Draw, ...]


class HandDealt(_Event, frozen=True, tag="hand_dealt"):
    hand: int
    dealer: Seat
    trump: Trump
    turned_card: Card | None
    cards: Hands
    first: Seat
    kind: TurnKind


class BidMade(_Event, frozen=True, tag="bid_made"):
    hand: int
    turn: int
    seat: Seat
    bid: Bid
    by: By


class SecretBidMade(_Event, frozen=True, tag="secret_bid_made"):
    hand: int
    turn: int
    seat: Seat
    bid: Bid
    by: By


class BidsTurnedUp(_Event, frozen=True, tag="bids_turned_up"):
    hand: int
    bids: tuple[Call, ...]


class ContractSet(_Event, frozen=True, tag="contract_set"):
    hand: int
    contract: Contract


class CardPlayed(_Event, frozen=True, tag="card_played"):
    hand: int
    turn: int
    seat: Seat
    card: Card
    by: By


class TrickWon(_Event, frozen=True, tag="trick_won"):
    hand: int
    seat: Seat
    tricks: Tally


class HandScored(_Event, frozen=True, tag="hand_scored"):
    hand: int
    tricks: Tally
    points: Tally
    score: Tally
    honours: Tally = NOTHING


class GameWon(_Event, frozen=True, tag="game_won"):
    """A game of a rubber. `score` is the score from here on."""

    hand: int
    team: Team
    games: Tally
    score: Tally


class SeatAway(_Event, frozen=True, tag="seat_away"):
    seat: Seat


class SeatResumed(_Event, frozen=True, tag="seat_resumed"):
    seat: Seat


class ConcessionOffered(_Event, frozen=True, tag="concession_offered"):
    seat: Seat


class GameFinished(_Event, frozen=True, tag="game_finished"):
    status: Status
    end_reason: EndReason
    winner: Team | None
    score: Tally


Event = (
    TableCreated
    | SeatTaken
    | SeatLeft
    | SeatsSwapped
    | GameStarted
    | PartnersCut
    | HandDealt
    | BidMade
    | SecretBidMade
    | BidsTurnedUp
    | ContractSet
    | CardPlayed
    | TrickWon
    | HandScored
    | GameWon
    | SeatAway
    | SeatResumed
    | ConcessionOffered
    | GameFinished
)

TurnTaken = BidMade | SecretBidMade | CardPlayed
"""The events that are a move. Each has `turn`, `seat` and `by`."""
