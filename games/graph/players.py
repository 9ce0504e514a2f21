"""`Player`, and the fields that lead to it wherever a user is named."""

from typing import Any

import strawberry
from strawberry import auto
from strawberry_django.optimizer import optimize

from accounts.models import User
from accounts.views import BlockView, ReportView, UserView
from games.clubs.selectors.views import MemberView
from games.daily.views import DailyResultView, DailyStandingView
from games.hosting.views import AppPlayerView
from games.live.messages import ChatLineView
from games.lobby.views import ConnectedPlayer, InvitationView, QueueEntryView
from games.ratings import selectors as ratings
from games.ratings.api import player_statistics, rating_history
from games.ratings.views import LeaderView, PlayerStatistics, RatingView
from games.rules.variants import VariantName
from games.social.api.profiles import player_profile
from games.social.avatars import avatars_of
from games.social.profiles import profiles_of
from games.social.selectors import visible_ids
from games.social.views import ProfileView
from games.tables.table_talk import starting_occupants
from games.tables.views import SeatingView
from games.tournaments.selectors.views import EntryPlayerView, MatchSeatView
from whist_service.kernel.api.graphql_types import model_type
from whist_service.kernel.api.nested_fields import like, link, nest
from whist_service.kernel.callers import Caller
from whist_service.kernel.notices import Notice

REUSE_SECONDS = 10
"""A table's subscription sends its players with every card, and they seldom change."""


@model_type(User)
class Player:
    """A user, as anyone may know them. Those in a game with them see them as they were at its start."""

    id: strawberry.ID
    name: auto
    is_bot: auto
    created_at: auto


@like(player_profile, reuse_seconds=REUSE_SECONDS)
def players(caller: Caller, ids: list[str], info: Any) -> dict[str, User]:
    """Null where there is no such user, or none that I may look up."""
    users = {user.id: user for user in optimize(User.objects.filter(id__in=visible_ids(ids, caller)), info)}
    for user_id, occupant in starting_occupants(caller.user_id).items():
        if user := users.get(user_id):
            user.name, user.is_bot = occupant.name, occupant.is_bot
    return users


@like(player_profile, reuse_seconds=REUSE_SECONDS)
def avatar_urls(caller: Caller, ids: list[str]) -> dict[str, str]:
    """Null for a player who has no avatar."""
    return avatars_of(ids, caller.user_id)


@like(player_profile)
def profiles(caller: Caller, ids: list[str]) -> dict[str, ProfileView]:
    """Their profile, which also says whether they are a guest, or my friend."""
    return profiles_of(User.objects.filter(id__in=ids), caller.user_id)


@like(player_statistics, reuse_seconds=REUSE_SECONDS)
def rating_in(caller: Caller, ids: list[str], variant: VariantName) -> dict[str, RatingView]:
    """Their rating in one variant. Before their first rated game it is a newcomer's, with no rank."""
    return ratings.ratings_of(visible_ids(ids, caller), variant)


link(User, "avatar_url", avatar_urls)
link(User, "profile", profiles)
for parent in User, ProfileView:
    link(parent, "rating", rating_in)
    nest(parent, "statistics", player_statistics, "user_id")
    nest(parent, "rating_history", rating_history, "user_id")

for user in UserView, ProfileView, ConnectedPlayer, AppPlayerView:
    link(user, "player", players)
for named in (
    SeatingView,
    LeaderView,
    DailyResultView,
    DailyStandingView,
    EntryPlayerView,
    MatchSeatView,
    MemberView,
    ChatLineView,
    PlayerStatistics,
    BlockView,
    ReportView,
):
    link(named, "player", players, "user_id")
link(InvitationView, "inviter", players, "inviter_id")
link(InvitationView, "invitee", players, "invitee_id")
link(QueueEntryView, "players", players, "user_ids", is_list=True)
link(Notice, "user", players, "user_id")
link(Notice, "player", players, "player_id")
