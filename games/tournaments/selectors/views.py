"""The public data of a tournament, as REST, GraphQL and the pages show it."""

from datetime import date, datetime
from enum import StrEnum
from typing import Annotated

from msgspec import Meta, Struct

from games.rules.bidding import Bid
from games.rules.cards import Trump
from games.rules.event_types import NO_HONOURS, Honours
from games.rules.options import Rules
from games.rules.seats import Seat, Tally, Team
from games.rules.variants import VariantName
from games.tournaments.formats.base import Measure
from games.tournaments.formats.plan import Direction, FormatName, Movers, OnTie, PrizeKind, RanksBy
from games.tournaments.models import EntryStatus, RoundStatus, TournamentStatus, Venue


class EntryPlayerView(Struct, frozen=True):
    """One of an entry's players."""

    name: str
    user_id: str | None


class EntryView(Struct, frozen=True):
    """A pair, or one player in a drive for individuals. Its number is unique within the tournament."""

    id: str
    number: int
    name: str
    players: list[EntryPlayerView]
    status: EntryStatus
    is_bot: bool
    seeks_partner: bool
    category: str
    seed: int | None
    penalty: Annotated[float, Meta(description="The total that is taken off its score.")] = 0
    bye_in_round: Annotated[int, Meta(description="The latest round that the organiser let it sit out.")] | None = None
    kept_table: Annotated[int, Meta(description="The table at which it stays, if it can't move.")] | None = None


class EntryState(StrEnum):
    """Where an entry stands just now. `finished` means that it has no more to play."""

    WAITING_LIST = "waiting_list"
    AWAITING_DRAW = "awaiting_draw"
    DRAWN = "drawn"
    PLAYING = "playing"
    BYE = "bye"
    MATCH_OVER = "match_over"
    KNOCKED_OUT = "knocked_out"
    WITHDRAWN = "withdrawn"
    FINISHED = "finished"


class MyEntryView(Struct, frozen=True):
    """The caller's own entry in a tournament."""

    entry: EntryView
    partner_code: Annotated[str, Meta(description="A partner enters with this.")] | None
    waiting_place: Annotated[int, Meta(description="1 is the next to be admitted.")] | None
    table_id: Annotated[str, Meta(description="The table to play at now.")] | None
    state: EntryState = EntryState.AWAITING_DRAW
    round: Annotated[int, Meta(description="The round that `state` is about.")] | None = None
    table_number: Annotated[int, Meta(description="Its table in that round, until the match is over.")] | None = None
    too_late_for_a_prize: Annotated[
        bool, Meta(description="While a late entry awaits its draw: it has missed too many rounds to win one.")
    ] = False


class DriveView(Struct, frozen=True):
    """How players move in a drive. With no `sit_out_credit`, a hand sat out earns the average of all tables."""

    movers: Movers
    direction: Direction
    partners_split: bool
    on_tie: OnTie
    sit_out_credit: float | None
    self_scored: bool


class TournamentView(Struct, frozen=True):
    """A tournament and its settings."""

    id: str
    name: str
    description: str
    status: TournamentStatus
    venue: Venue
    variant: VariantName
    format: FormatName
    individuals: bool
    rules: Annotated[Rules, Meta(description="What a table plays in the first round.")]
    drive: DriveView | None
    turn_seconds: int
    round_count: Annotated[int, Meta(description="Null leaves it to the format.")] | None
    current_round: int | None
    entry_count: int
    waiting_count: int
    capacity: Annotated[int, Meta(description="In players.")] | None
    registration_open: bool
    starts_at: datetime | None
    next_round_at: datetime | None
    finished_at: datetime | None
    my_entry: MyEntryView | None
    arrow_switch: Annotated[bool, Meta(description="Whether a Mitchell has one winner, and not two.")] = False
    time_zone: Annotated[str, Meta(description="Its own zone or else the service's, such as `Europe/Oslo`.")] = "UTC"
    start_missed: Annotated[
        bool, Meta(description="`starts_at` has passed without a start, and round 1 waits for the organiser.")
    ] = False
    held_on: Annotated[date, Meta(description="Its date, if the organiser gave one.")] | None = None
    language: Annotated[str, Meta(description="Of its pages and its log. Empty means each reader's own.")] = ""
    shuffle: Annotated[bool, Meta(description="Whether round 1 is drawn by lot, and not in order of entry.")] = False
    ranks_by: RanksBy = RanksBy.WINS
    prize_lists: Annotated[list[PrizeKind], Meta(description="The prize lists that it has.")] = []
    one_prize_each: bool = False


class MatchSeatView(Struct, frozen=True):
    """Who has a seat in a match."""

    seat: Seat
    entry_number: int
    name: str
    user_id: str | None = None


class MatchSideView(Struct, frozen=True):
    """One side of a match, or an entry that has a bye."""

    entry_numbers: list[int]
    name: str


class MatchHandView(Struct, frozen=True):
    """One hand's score. `covers` is more than 1 where only a total for several hands was given."""

    tricks: Tally
    points: Tally
    contract: Bid | None
    bidder: Seat | None
    covers: int
    honours: Honours = NO_HONOURS


class MatchResultView(Struct, frozen=True):
    """A match's result. `score` is whichever of tricks and points decides the match."""

    score: Tally
    tricks: Tally
    points: Tally
    winner: Team | None
    forfeit: Team | None
    hands: list[MatchHandView]
    cut_short: Annotated[bool, Meta(description="The tournament ended first. Only these hands count.")] = False


class MatchView(Struct, frozen=True):
    """Two sides at one table in one round. A duplicate result is null while others have yet to play its boards."""

    table_number: int
    table_id: str | None
    ns: MatchSideView
    ew: MatchSideView
    seats: list[MatchSeatView]
    boards: list[int]
    trumps: Annotated[list[Trump], Meta(description="For each hand, where they go by rotation.")]
    finished: bool
    result: MatchResultView | None


class RoundSummaryView(Struct, frozen=True):
    """A round of a tournament, without its matches."""

    number: int
    status: RoundStatus
    started_at: datetime | None
    finished_at: datetime | None


class RoundView(RoundSummaryView, frozen=True):
    """A round of a tournament, with its matches and byes."""

    matches: list[MatchView]
    byes: list[MatchSideView]
    left_out: Annotated[bool, Meta(description="The tournament ended during it, and none of it counts.")] = False


class StandingView(Struct, frozen=True):
    """An entry's line in the standings."""

    rank: int
    shared: Annotated[bool, Meta(description="Whether another has the same rank.")]
    entry: EntryView
    score: Annotated[float, Meta(description="After penalties.")]
    tie_breaks: list[float]
    played: int
    byes: int
    penalty: float
    no_prize: Annotated[str, Meta(description="Why it can't win a prize. Null if it can.")] | None = None
    direction: Annotated[Team, Meta(description="Its field, in a Mitchell that has a winner for each.")] | None = None
    direction_rank: Annotated[int, Meta(description="Its rank within that field.")] | None = None
    direction_shared: Annotated[bool, Meta(description="Whether another in that field has the same rank.")] = False


class StandingsView(Struct, frozen=True):
    """The ranked entries. `score` and `tie_breaks` name and explain the columns of the rows."""

    final: bool
    rounds_finished: int
    total_rounds: int
    score: Measure
    tie_breaks: list[Measure]
    rows: list[StandingView]


class PrizeWinnerView(Struct, frozen=True):
    """An entry's place in a prize list."""

    rank: int
    shared: bool
    entry: EntryView
    score: float


class PrizeListView(Struct, frozen=True):
    """The winners of one prize list."""

    title: Annotated[str, Meta(description="Always in English. The last three fields say the same.")]
    winners: list[PrizeWinnerView]
    kind: PrizeKind = PrizeKind.OVERALL
    direction: Annotated[Team, Meta(description="Its field, in a Mitchell that has a winner for each.")] | None = None
    category: Annotated[str, Meta(description="Empty unless `kind` is `category`.")] = ""


class LogLineView(Struct, frozen=True):
    """One line of a tournament's audit log."""

    at: datetime
    who: str
    action: Annotated[str, Meta(description="Such as `withdrawn`, `substituted`, `bye` or `penalty`.")]
    entry_number: int | None
    subject: Annotated[str, Meta(description="Who played for that entry at the time.")]
    detail: str
    reason: str


class BracketTieView(Struct, frozen=True):
    """One match or bye in a bracket. A side is null where it is empty or not yet known."""

    upper: MatchSideView | None
    lower: MatchSideView | None
    score: Annotated[Tally, Meta(description="`ns` is the upper side's.")] | None
    winner_number: int | None


class BracketRoundView(Struct, frozen=True):
    """One round of a knockout's bracket."""

    number: int
    title: str
    ties: list[BracketTieView]
