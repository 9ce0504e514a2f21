"""The full state of a table, hidden cards included. Only the views may show it."""

from msgspec import Struct

from games.rules.bidding import Bid, Call, Contract
from games.rules.cards import Card, Hands, Trump
from games.rules.options import Rules
from games.rules.seats import NOTHING, POSITION, Seat, Tally, Team
from games.rules.terms import BIDDING, BotLevel, EndReason, SeatKind, Status, TurnKind
from games.rules.tricks import Play, legal_cards
from games.rules.variants import VariantName

Move = Card | Bid


class Chair(Struct, frozen=True, omit_defaults=True):
    """What the rules know of whoever is in a seat."""

    kind: SeatKind = SeatKind.EMPTY
    level: BotLevel | None = None
    has_acted: bool = False
    timeouts_in_a_row: int = 0
    away: bool = False
    offers_concession: bool = False


class Contribution(Struct, frozen=True):
    """Entropy that a player gave on joining. It is dropped if they leave before the start."""

    seat: Seat
    text: str


class Hand(Struct, frozen=True):
    number: int
    dealt_at_seq: int
    dealer: Seat
    trump: Trump
    turned_card: Card | None
    held: Hands
    to_move: Seat
    kind: TurnKind
    bids: tuple[Call, ...] = ()
    contract: Contract | None = None
    past_tricks: tuple[tuple[Play, ...], ...] = ()
    trick: tuple[Play, ...] = ()
    tricks: Tally = NOTHING
    secret_bids: tuple[Call, ...] = ()
    """Hidden, like `held`. Those that have been turned up are in `bids` too."""

    def secret_bid_of(self, seat: Seat | None) -> Bid | None:
        return next((call.bid for call in self.secret_bids if call.seat is seat), None)

    def legal_moves(self) -> tuple[Move, ...]:
        """Before the variant has had its say on bids: see `play.legal_moves`."""
        return tuple(Bid) if self.kind is BIDDING else legal_cards(self.held[self.to_move], self.trick)

    def winner_of(self, index: int) -> Seat:
        """Returns the winner of a past trick, who is whoever led the next."""
        following = self.past_tricks[index + 1] if index + 1 < len(self.past_tricks) else self.trick
        return following[0].seat if following else self.to_move


class Result(Struct, frozen=True, array_like=True):
    number: int
    first_seq: int
    last_seq: int
    trump: Trump
    contract: Contract | None
    tricks: Tally
    points: Tally
    last_trick: tuple[Play, ...]
    last_trick_winner: Seat
    honours: Tally = NOTHING
    game: int = 1


class State(Struct, frozen=True):
    variant: VariantName
    rules: Rules
    commitment: str
    preset: bool
    break_ties: bool
    seq: int = 1
    status: Status = Status.WAITING
    chairs: tuple[Chair, ...] = (Chair(),) * 4
    contributions: tuple[Contribution, ...] = ()
    entropy: tuple[str, ...] = ()
    """Fixed at the start; until then see `contributions`."""
    turn: int = 1
    """The number of the next bid or card."""
    hand: Hand | None = None
    results: tuple[Result, ...] = ()
    score: Tally = NOTHING
    winner: Team | None = None
    end_reason: EndReason | None = None
    games: Tally = NOTHING
    """The games of a rubber that each team has won."""

    def chair(self, seat: Seat) -> Chair:
        return self.chairs[POSITION[seat]]

    def points_scored(self) -> Tally:
        """The points of every hand. In a rubber, `score` has only those of the latest game."""
        return sum((result.points for result in self.results), NOTHING)

    def all_entropy(self) -> tuple[str, ...]:
        return self.entropy + tuple(given.text for given in self.contributions)
