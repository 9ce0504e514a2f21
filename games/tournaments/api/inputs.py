"""The request bodies that organisers send. The model checks the range of each setting."""

from datetime import date, datetime
from typing import Annotated, Any

from msgspec import UNSET, Meta, Struct, UnsetType
from msgspec.structs import asdict

from games.rules.cards import Trump
from games.rules.options import MAX_HANDS, Bidding
from games.rules.terms import BotLevel
from games.rules.variants import VariantName
from games.tournaments.formats.plan import Direction, FormatName, Movers, OnTie, PrizeKind, RanksBy
from games.tournaments.models import Venue
from games.tournaments.models.audit import MAX_REASON_LENGTH
from games.tournaments.services import entries, scoring
from whist_service.kernel.ids import Id

Text = Annotated[str, Meta(max_length=entries.MAX_TEXT_LENGTH)]
Reason = Annotated[str, Meta(max_length=MAX_REASON_LENGTH, description="For the audit log.")]


class _Settings(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    name: Text | UnsetType = UNSET
    open_registration: bool | UnsetType = UNSET
    description: Annotated[str, Meta(max_length=2000)] | UnsetType = UNSET
    individuals: bool | UnsetType = UNSET
    round_count: int | UnsetType | None = UNSET
    hands_per_round: int | UnsetType = UNSET
    trump_order: Annotated[list[Trump], Meta(max_length=10, description="Empty turns the last card.")] | UnsetType = (
        UNSET
    )
    pass_book: int | UnsetType = UNSET
    honours: Annotated[bool, Meta(description="Classic. A drive then totals points, not tricks.")] | UnsetType = UNSET
    rubber: Annotated[bool, Meta(description="Only false: a round is a set number of hands.")] | UnsetType = UNSET
    bidding: Bidding | UnsetType = UNSET
    failed_grand: int | UnsetType = UNSET
    movers: Movers | UnsetType = UNSET
    direction: Direction | UnsetType = UNSET
    partners_split: bool | UnsetType = UNSET
    on_tie: OnTie | UnsetType = UNSET
    sit_out_credit: float | UnsetType | None = UNSET
    arrow_switch: bool | UnsetType = UNSET
    prize_places: int | UnsetType = UNSET
    prize_lists: Annotated[list[PrizeKind], Meta(max_length=len(PrizeKind))] | UnsetType = UNSET
    one_prize_each: bool | UnsetType = UNSET
    ranks_by: RanksBy | UnsetType = UNSET
    shuffle: bool | UnsetType = UNSET
    held_on: date | UnsetType | None = UNSET
    language: (
        Annotated[str, Meta(max_length=8, description="`en-gb`, `nb`, or empty for each reader's own.")] | UnsetType
    ) = UNSET
    listed: bool | UnsetType = UNSET
    late_registration: bool | UnsetType = UNSET
    capacity: int | UnsetType | None = UNSET
    starts_at: Annotated[datetime, Meta(tz=True)] | UnsetType | None = UNSET
    time_zone: (
        Annotated[str, Meta(max_length=64, description="Such as `Europe/Oslo`. Empty means the service's own.")]
        | UnsetType
    ) = UNSET
    auto_advance: bool | UnsetType = UNSET
    break_seconds: int | UnsetType = UNSET
    round_interval_minutes: int | UnsetType | None = UNSET
    turn_seconds: int | UnsetType = UNSET
    fill_with_bots: bool | UnsetType = UNSET
    bot_level: BotLevel | UnsetType = UNSET
    bot_delay_ms: int | UnsetType = UNSET

    def given(self) -> dict[str, Any]:
        settings = {name: value for name, value in asdict(self).items() if value is not UNSET and name != "reason"}
        if (chosen := settings.pop("prize_lists", None)) is not None:
            settings |= {f"prize_{kind}": kind in chosen for kind in PrizeKind}
        return settings | ({} if self.trump_order is UNSET else {"trump_order": " ".join(self.trump_order)})


class TournamentSettings(_Settings, frozen=True, kw_only=True):
    """Settings to change. One that is left out stays as it is. The docs on tournaments give each one's range."""

    reason: Reason = ""


class NewTournament(_Settings, frozen=True, kw_only=True):
    """A new tournament. A setting that is left out takes its default. The docs on tournaments give the ranges."""

    name: Text
    variant: VariantName
    format: FormatName
    venue: Venue = Venue.ONLINE
    open_registration: bool = True


class NewEntrant(Struct, frozen=True, forbid_unknown_fields=True):
    """A pair or a player to add. Online, each player needs a username or a user id. In a hall, a name is enough."""

    name: Text = ""
    partner: Text = ""
    category: Text = ""
    seed: Annotated[int, Meta(ge=1, le=9999)] | None = None
    username: Text = ""
    partner_username: Text = ""
    user_id: Id = ""
    partner_user_id: Id = ""


class ScoreSheet(Struct, frozen=True, forbid_unknown_fields=True):
    """The result of each hand at one table."""

    table_number: int
    hands: Annotated[list[scoring.Line], Meta(max_length=MAX_HANDS)]
