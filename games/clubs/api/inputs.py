"""The request bodies that a club's organisers send."""

from datetime import date
from typing import Annotated, Any

from msgspec import UNSET, Meta, Struct, UnsetType
from msgspec.structs import asdict

from games.clubs.league import LeagueRanking
from games.clubs.models import MAX_COUNTED_EVENINGS, MAX_MEMBER_NUMBER
from games.tournaments.api.inputs import Text
from games.tournaments.services.draw import MAX_TABLE
from whist_service.kernel.ids import Id

_EveningCount = Annotated[int, Meta(ge=1, le=MAX_COUNTED_EVENINGS)]
_Number = Annotated[int, Meta(ge=1, le=MAX_MEMBER_NUMBER)]


class _Settings(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    def given(self) -> dict[str, Any]:
        return {name: value for name, value in asdict(self).items() if value is not UNSET}


class ClubSettings(_Settings, frozen=True, kw_only=True):
    """Settings to change. One that is left out stays as it is."""

    name: Text | UnsetType = UNSET
    time_zone: Annotated[str, Meta(max_length=64, description="Such as `Europe/Oslo`.")] | UnsetType = UNSET
    language: Annotated[str, Meta(max_length=8, description="`en-gb`, `nb`, or empty.")] | UnsetType = UNSET
    shows_names: bool | UnsetType = UNSET


class NewClub(ClubSettings, frozen=True, kw_only=True):
    """A new club. By default it shows no names."""

    name: Text


class SeasonSettings(_Settings, frozen=True, kw_only=True):
    """Settings to change. One that is left out stays as it is."""

    name: Text | UnsetType = UNSET
    starts_on: date | UnsetType | None = UNSET
    ends_on: date | UnsetType | None = UNSET
    ranking: LeagueRanking | UnsetType = UNSET
    best_of: _EveningCount | UnsetType | None = UNSET
    min_evenings: _EveningCount | UnsetType | None = UNSET
    ranks_guests: bool | UnsetType = UNSET


class NewSeason(SeasonSettings, frozen=True, kw_only=True):
    """A new season. By default it ranks all the club's evenings by their total."""

    name: Text


class MemberToAdd(Struct, frozen=True, forbid_unknown_fields=True):
    """A name, an account, or both."""

    name: Text = ""
    category: Text = ""
    username: Text = ""
    user_id: Id = ""
    is_guest: bool = False
    number: Annotated[_Number, Meta(description="For a new member. By default, the next one.")] | None = None


class MemberChanges(_Settings, frozen=True, kw_only=True):
    """What to change. An empty `username` unties the account."""

    name: Text | UnsetType = UNSET
    number: _Number | UnsetType = UNSET
    other_spellings: Annotated[list[Text], Meta(max_length=100)] | UnsetType = UNSET
    category: Text | UnsetType = UNSET
    is_guest: bool | UnsetType = UNSET
    has_left: bool | UnsetType = UNSET
    kept_table: Annotated[int, Meta(ge=1, le=MAX_TABLE)] | UnsetType | None = UNSET
    username: Text | UnsetType = UNSET
    user_id: Id | UnsetType = UNSET


class Attendee(Struct, frozen=True, forbid_unknown_fields=True):
    """A player or a pair. Give each as a member's id, or as a guest's name."""

    member_id: Id = ""
    name: Text = ""
    partner_member_id: Id = ""
    partner: Text = ""
