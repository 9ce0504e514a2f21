"""What an online tournament does by itself: store the results of finished games, and start rounds on time."""

from collections import defaultdict
from collections.abc import Iterable

from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from games.rules.terms import Status
from games.tables import store
from games.tables.announcements import GameEnded
from games.tournaments.formats.records import Outcome
from games.tournaments.models import Action, Match, RoundStatus, Tournament, TournamentStatus, Venue
from games.tournaments.selectors.progress import Progress
from games.tournaments.services import online, outcomes, rounds
from games.tournaments.services.common import audit, locked, log_language
from whist_service.kernel.errors import Code, Refusal


def take_results(endings: Iterable[GameEnded]) -> None:
    table_ids = defaultdict(list)
    for ending in endings:
        if tournament_id := online.tournament_id_of(ending.origin):
            table_ids[tournament_id].append(ending.table_id)
    # In one order, so that two workers can't deadlock.
    for tournament_id in Tournament.objects.filter(pk__in=table_ids).order_by("pk").values_list("pk", flat=True):
        with locked(tournament_id) as tournament:
            # A result that the organiser has given stands.
            matches = list(Match.objects.filter(table_id__in=table_ids[tournament_id], result=None))
            for match in matches:
                _take_result(tournament, match)
            if matches:
                outcomes.close_if_complete(tournament, matches[0].round)


def due() -> QuerySet[Tournament]:
    now = timezone.now()
    first = Q(status=TournamentStatus.REGISTRATION, starts_at__lte=now) & ~Q(start_tried_for=F("starts_at"))
    later = Q(status=TournamentStatus.RUNNING, next_round_at__lte=now)
    return Tournament.objects.filter(first | later, venue=Venue.ONLINE)


def advance(*, tournament_id: str) -> None:
    """Start the next round or finish, if that is due. It is safe to run twice, early or late."""
    with transaction.atomic():
        # While a large round is dealt, each sweep sends another job. It must not hold a thread by waiting.
        if (tournament := due().select_for_update(skip_locked=True).filter(pk=tournament_id).first()) is None:
            return
        progress = Progress(tournament)
        last = progress.current_round
        Tournament.objects.filter(pk=tournament_id).update(next_round_at=None, start_tried_for=F("starts_at"))
        try:
            with transaction.atomic(), log_language(tournament, None):
                if last and last.status != RoundStatus.FINISHED:
                    rounds.start_round(tournament_id=tournament_id, by=None, number=last.number)
                elif last and not progress.can_pair_next:
                    rounds.finish(tournament_id=tournament_id, by=None)
                else:
                    rounds.start_round(tournament_id=tournament_id, by=None, number=len(progress.rounds) + 1)
        except Refusal as refusal:
            if refusal.code is Code.UNAVAILABLE:
                raise
            cause = {"cause": refusal.detail}
            audit(tournament, None, Action.HELD_UP, lambda: _("The round did not start. %(cause)s") % cause)


def _take_result(tournament: Tournament, match: Match) -> None:
    state = store.load(match.table_id).state
    outcome = Outcome(online.hands_played(state))
    online.record_absences(match, state)
    if tournament.system.eliminates and (state.status is Status.ABANDONED or outcome.winner() is None):
        audit(
            tournament,
            None,
            Action.HELD_UP,
            lambda: _("%(match)s ended without a winner. Award it to one of the pairs.") % {"match": match},
        )
    else:
        outcomes.store(match, outcome, None)
