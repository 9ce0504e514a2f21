"""Where an entry stands just now, so that its players can be told what to expect."""

from collections.abc import Sequence

from django.db.models import OuterRef, Q, Subquery
from msgspec import Struct

from games.tournaments.models import Entry, EntryStatus, Match, Round, RoundStatus
from games.tournaments.selectors.late_entries import forecast
from games.tournaments.selectors.progress import Progress
from games.tournaments.selectors.views import EntryState


class Situation(Struct, frozen=True):
    """An entry's state, and the round and table that it is about."""

    state: EntryState
    round: int | None = None
    table_number: int | None = None
    too_late_for_a_prize: bool = False


def situations(entries: Sequence[Entry]) -> dict[str, Situation]:
    """Return the situation of one entry in each of several tournaments, keyed by tournament id."""
    numbers = {e.tournament_id: e.number for e in entries if e.tournament.has_begun and not e.tournament.is_over}
    last = Round.objects.filter(tournament=OuterRef("tournament")).order_by("-number").values("number")[:1]
    latest = {each.tournament_id: each for each in Round.objects.filter(tournament__in=numbers, number=Subquery(last))}
    theirs = Q(pk__in=[])
    for each in latest.values():
        theirs |= Q(round=each) & seats(numbers[each.tournament_id])
    matches = {m.round.tournament_id: m for m in Match.objects.filter(theirs).select_related("round", "result")}
    return {e.tournament_id: _situation(e, latest.get(e.tournament_id), matches.get(e.tournament_id)) for e in entries}


def _situation(entry: Entry, latest: Round | None, match: Match | None) -> Situation:
    """Players ask for this often, so it loads all rounds only for an entry that is not in the latest one."""
    tournament = entry.tournament
    if entry.status == EntryStatus.WITHDRAWN:
        return Situation(EntryState.WITHDRAWN)
    if tournament.is_over:
        return Situation(EntryState.FINISHED)
    if entry.status == EntryStatus.WAITING:
        return Situation(EntryState.WAITING_LIST)
    if latest is None:
        return Situation(EntryState.BYE if entry.bye_in_round == 1 else EntryState.AWAITING_DRAW, 1)
    if tournament.self_scored:
        return Situation(EntryState.PLAYING)
    if match:
        return _in_match(entry, latest, match)
    if entry.number in latest.byes:
        return Situation(EntryState.BYE, latest.number)
    if tournament.system.eliminates:
        return Situation(EntryState.KNOCKED_OUT)
    ahead = forecast(Progress(tournament), entry.number)
    if ahead.first_round is None:
        return Situation(EntryState.FINISHED)
    return Situation(EntryState.AWAITING_DRAW, ahead.first_round, too_late_for_a_prize=ahead.too_late_for_a_prize)


def seats(entry_number: int) -> Q:
    """Selects the matches in which an entry has a seat."""
    return Q(ns__0=entry_number) | Q(ns__1=entry_number) | Q(ew__0=entry_number) | Q(ew__1=entry_number)


def _in_match(entry: Entry, latest: Round, match: Match) -> Situation:
    if match.result is None:
        state = EntryState.DRAWN if latest.status == RoundStatus.PAIRED else EntryState.PLAYING
        return Situation(state, latest.number, match.table_number)
    if entry.tournament.system.eliminates:
        winner = match.result.outcome.winner()
        if winner is None or entry.number not in getattr(match, winner.lower()):
            return Situation(EntryState.KNOCKED_OUT)
    return Situation(EntryState.MATCH_OVER, latest.number)
