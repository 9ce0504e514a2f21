"""The structs that the API returns and the pages show."""

from datetime import date
from typing import Annotated

from msgspec import Meta, Struct

from games.clubs.league import LeagueRanking
from games.tournaments.models import TournamentStatus, Venue


class ClubView(Struct, frozen=True):
    """A club. Anyone who has its id may read it, with names only if `shows_names`."""

    id: str
    name: str
    time_zone: str
    language: Annotated[str, Meta(description="`en-gb`, `nb`, or empty for each reader's own.")]
    shows_names: bool
    is_organiser: bool
    my_member_id: str | None


class MemberView(Struct, frozen=True):
    """A member of a club, or one of its guests. The fields after `is_guest` are for organisers and that member."""

    id: str
    number: int
    name: Annotated[str, Meta(description="Null if the club does not show names to this reader.")] | None
    is_guest: bool
    user_id: str | None = None
    category: str | None = None
    has_left: bool | None = None
    other_spellings: list[str] | None = None
    kept_table: Annotated[int, Meta(description="The table at which they stay, if they can't move.")] | None = None


class SeasonView(Struct, frozen=True):
    """The rules of a league table over a club's evenings between two dates."""

    id: str
    club_id: str
    name: str
    starts_on: date | None
    ends_on: date | None
    ranking: LeagueRanking
    best_of: int | None
    min_evenings: int | None
    ranks_guests: bool


class EveningView(Struct, frozen=True):
    """One of a club's tournaments."""

    id: str
    club_id: str
    name: str
    day: date
    venue: Venue
    status: TournamentStatus
    counts: Annotated[bool, Meta(description="Whether it counts in the league table once it is finished.")]
    tournament_id: Annotated[str, Meta(description="Null for a reader who may not see names, as it has them.")] | None


class EveningScore(Struct, frozen=True):
    """How a member did in an evening."""

    rank: int
    shared: bool
    out_of: int
    score: Annotated[float, Meta(description="As in the tournament's standings.")]
    percent: Annotated[float, Meta(description="The evening's average is 50.")]
    place_points: Annotated[float, Meta(description="100 for the winner, and less by equal steps.")]


class EveningRowView(EveningScore, frozen=True):
    """A line of an evening's results."""

    member: MemberView


class MemberResultView(EveningScore, frozen=True):
    """One of a member's evenings."""

    evening: EveningView


class LeagueRowView(Struct, frozen=True):
    """A member's line in a league table."""

    rank: Annotated[int, Meta(description="Null for a guest, or with too few evenings.")] | None
    shared: bool
    member: MemberView
    score: float
    evenings: int


class LeagueTableView(Struct, frozen=True):
    """A season's league table. Those who have no rank come last."""

    evenings_held: int
    evenings_needed: int
    rows: list[LeagueRowView]
