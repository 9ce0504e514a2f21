"""How long each list in the graph may be, which is what a query's cost is worked out from."""

from collections.abc import Mapping
from typing import Any

from django.db.models import Q

from accounts.views import UserView
from games.clubs.api.members import MAX_ADDED_AT_ONCE, AddedMembers
from games.clubs.models import Club, Member
from games.clubs.selectors.views import LeagueTableView
from games.clubs.services.members import MAX_MEMBERS
from games.daily.models import BOARDS_PER_DAY
from games.daily.views import DailyDealView
from games.live.fanout.players import waiting_for
from games.live.messages import Waiting
from games.lobby.views import InvitationView, QueueEntryView, TableListing
from games.reviews.views import HandReview
from games.rules.scored_hands import ScoredHand
from games.rules.seats import SEATS
from games.social.api.profiles import MAX_IDS
from games.tables.views import TableView
from games.tournaments.api.reading import Prizes
from games.tournaments.formats.base import MAX_ENTRIES
from games.tournaments.models import Entry, Round
from games.tournaments.selectors import views
from whist_service.kernel.api.graphql_plan import Estimate, lengths, weights
from whist_service.kernel.paging import DEFAULT_LIMIT, MAX_LIMIT, Page

Given = Mapping[str, Any]
_PRIZE_LISTS_OF_ONE_ENTRY = 6


def _page(estimate: Estimate, given: Given) -> int:
    return min(int(given.get("limit") or DEFAULT_LIMIT), MAX_LIMIT)


def _entries(estimate: Estimate, given: Given) -> int:
    return _size(Entry, estimate, given, MAX_ENTRIES)


def _rounds(estimate: Estimate, given: Given) -> int:
    return min(_size(Round, estimate, given, MAX_LIMIT), _page(estimate, given))


def _standings(estimate: Estimate, given: Given) -> int:
    return min(int(given.get("top") or MAX_ENTRIES), _entries(estimate, given))


def _size(model: type[Entry | Round], estimate: Estimate, given: Given, otherwise: int) -> int:
    """A tournament that a query names by id counts as large as it is. A mutation could enlarge it first."""
    tournament_id = given.get("tournamentId") or given.get("id")
    return estimate.once(_count, model, str(tournament_id)) if tournament_id and not estimate.is_mutation else otherwise


def _count(model: type[Entry | Round], tournament_id: str) -> int:
    return model.objects.filter(tournament_id=tournament_id).count() if tournament_id.isprintable() else 0


def _league_rows(estimate: Estimate, given: Given) -> int:
    """A league table counts as its club's members, if the query names the club or the season by id."""
    named = str(given.get("seasonId") or given.get("clubId") or given.get("id") or "")
    members = estimate.once(_count_members, named) if named.isalnum() and not estimate.is_mutation else 0
    return min(int(given.get("top") or MAX_MEMBERS), members or MAX_MEMBERS)


def _count_members(named: str) -> int:
    return Member.objects.filter(club__in=Club.objects.filter(Q(pk=named) | Q(seasons=named))).count()


def _count_notices(user_id: str) -> int:
    return len(waiting_for(user_id).notices)


lengths |= {
    (Page, "items"): _page,
    (Page[views.RoundView], "items"): _rounds,
    (None, "my_recent_players"): _page,
    (UserView, "recent_players"): _page,
    (None, "player_profiles"): MAX_IDS,
    (Waiting, "notices"): lambda estimate, given: estimate.once(_count_notices, estimate.caller.user_id),
    (TableView, "seats"): len(SEATS),
    (TableListing, "seats"): len(SEATS),
    (QueueEntryView, "players"): 2,
    (views.EntryView, "players"): 2,
    (views.MatchView, "seats"): len(SEATS),
    (views.RoundView, "matches"): lambda estimate, given: _entries(estimate, given) // 2,
    (views.StandingsView, "rows"): _standings,
    (Prizes, "lists"): _PRIZE_LISTS_OF_ONE_ENTRY,
    (views.PrizeListView, "winners"): _entries,
    (LeagueTableView, "rows"): _league_rows,
    (DailyDealView, "boards"): BOARDS_PER_DAY,
    (AddedMembers, "members"): MAX_ADDED_AT_ONCE,
}
weights |= {TableView: 10, InvitationView: 10, views.TournamentView: 5, ScoredHand: 25, HandReview: 25}
weights |= {DailyDealView: 25}
