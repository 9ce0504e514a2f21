"""What all services share: the lock, the permission check and the audit log."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction

from accounts.models import User
from games.tournaments.models import Action, AuditEntry, Entry, Tournament
from games.tournaments.models.audit import MAX_REASON_LENGTH
from games.tournaments.selectors.access import no_such_tournament, require_organiser
from games.tournaments.signals import tournament_changed
from whist_service.kernel.errors import Code, Refusal


@contextmanager
def locked(tournament_id: str) -> Iterator[Tournament]:
    """Lock the tournament in a transaction, so that changes to it happen one at a time."""
    with transaction.atomic():
        if (tournament := Tournament.objects.select_for_update().filter(pk=tournament_id).first()) is None:
            raise no_such_tournament()
        yield tournament
        tournament_changed.send(Tournament, tournament=tournament)


@contextmanager
def organising(tournament_id: str, by: User | None, *, even_if_over: bool = False) -> Iterator[Tournament]:
    """Lock the tournament, and check that `by` organises it. `by` is None for an automatic action."""
    with locked(tournament_id) as tournament:
        if by:
            require_organiser(by, tournament)
        if not even_if_over:
            require_not_over(tournament)
        yield tournament


def require_not_over(tournament: Tournament) -> None:
    if tournament.is_over:
        raise Refusal(Code.WRONG_PHASE, f"The tournament is {tournament.status}.")


def require_reason(reason: str, of_what: str) -> None:
    if not reason.strip():
        raise Refusal(Code.INVALID, f"Give a reason for {of_what}.", "reason")


def get_entry(tournament: Tournament, number: int) -> Entry:
    if (entry := tournament.entries.filter(number=number).first()) is None:
        raise Refusal(Code.NOT_FOUND, f"There is no entry {number}.", "entry")
    return entry


def audit(
    tournament: Tournament,
    by: User | None,
    action: Action,
    detail: str = "",
    reason: str = "",
    entry: Entry | None = None,
) -> None:
    if len(reason) > MAX_REASON_LENGTH:
        raise Refusal(Code.INVALID, f"A reason has at most {MAX_REASON_LENGTH} characters.", "reason")
    AuditEntry.objects.create(
        tournament=tournament,
        actor=by,
        automatic=by is None,
        action=action,
        entry=entry,
        detail=detail,
        reason=reason.strip(),
    )
