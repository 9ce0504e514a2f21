"""What is under `me`."""

from accounts.views import UserView
from games.clubs.api.clubs import my_clubs
from games.live.api import my_notices
from games.lobby.api.inviting import my_invitations
from games.lobby.api.matchmaking import my_queue_entry
from games.ratings.api import my_statistics
from games.social.api.friends import my_friend_requests, my_friends
from games.social.api.profiles import my_recent_players
from games.tables.api.reading import my_tables
from games.tournaments.api.reading import tournaments
from games.tournaments.models import TournamentStatus
from games.tournaments.selectors.views import TournamentView
from whist_service.kernel.api.nested_fields import like, nest
from whist_service.kernel.callers import Caller
from whist_service.kernel.paging import DEFAULT_LIMIT, Cursor, Limit, Page


@like(tournaments)
def my_tournaments(
    caller: Caller, status: TournamentStatus | None = None, cursor: Cursor | None = None, limit: Limit = DEFAULT_LIMIT
) -> Page[TournamentView]:
    """The tournaments that I have entered or organise, newest first."""
    return tournaments(caller, status, True, cursor, limit)


nest(UserView, "tables", my_tables)
nest(UserView, "invitations", my_invitations)
nest(UserView, "friends", my_friends)
nest(UserView, "friend_requests", my_friend_requests)
nest(UserView, "recent_players", my_recent_players)
nest(UserView, "queue_entry", my_queue_entry)
nest(UserView, "tournaments", my_tournaments)
nest(UserView, "clubs", my_clubs)
nest(UserView, "statistics", my_statistics)
nest(UserView, "waiting", my_notices)
