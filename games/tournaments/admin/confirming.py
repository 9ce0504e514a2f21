"""Shows what a change will do before it is kept.

    with show_errors_on(form):
        with confirming(request, tournament.pk):
            adjustments.penalise(...)
        messages.success(request, "Saved.")

The form's template includes consequences.html, and sending the form again confirms what that shows.
"""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from django.db import transaction
from django.http import HttpRequest
from django.utils.translation import gettext as _
from msgspec import Struct

from games.tournaments.admin.prize_moves import MovedList, Prizes, changed_scores, moved_lists
from games.tournaments.services.common import locked
from whist_service.kernel.errors import Code, Refusal


class Consequences(Struct):
    """What a change does that the organiser must agree to."""

    is_final: bool
    """Whether the tournament was over before the change."""
    warnings: list[str] = []
    prizes: list[MovedList] = []

    @property
    def token(self) -> str:
        return hashlib.blake2b(repr(self).encode(), digest_size=16).hexdigest()


class Unconfirmed(Refusal):
    """A change was rolled back, since the organiser has not agreed to these consequences."""

    def __init__(self, consequences: Consequences, *, asked_before: bool) -> None:
        super().__init__(Code.CONFLICT, _("Nothing is saved yet. See what this will do, and confirm it."))
        self.consequences, self.asked_before = consequences, asked_before


@contextmanager
def confirming(
    request: HttpRequest, tournament_id: str, *, prizes: bool = True, scores: bool = False
) -> Iterator[Consequences]:
    """Run the block's services, and roll them back if they have consequences that this request does not confirm.

    The consequences are the prizes that move, unless `prizes` is false, and the warnings that the block adds.
    With `scores`, so is any score that changes, even if it moves no prize.

    One lock covers the comparison and the change, so what is kept is what was shown. Services send their notices
    and jobs on commit, so a rollback leaves no trace. Keep all else, such as a message, out of the block.
    """
    with transaction.atomic():
        with _comparing(tournament_id, prizes=prizes, scores=scores) as consequences:
            yield consequences
        confirmed = request.POST.get("confirmed")
        if (consequences.prizes or consequences.warnings) and confirmed != consequences.token:
            raise Unconfirmed(consequences, asked_before=bool(confirmed))


def preview(tournament_id: str, act: Callable[[], object]) -> Unconfirmed | None:
    """Return what `confirming` would ask about `act`, and keep nothing. A refusal waits for the real attempt."""
    with suppress(Refusal), transaction.atomic():
        with _comparing(tournament_id, prizes=True, scores=False) as consequences:
            act()
        transaction.set_rollback(True)
        if consequences.prizes:
            return Unconfirmed(consequences, asked_before=False)
    return None


@contextmanager
def _comparing(tournament_id: str, *, prizes: bool, scores: bool) -> Iterator[Consequences]:
    with locked(tournament_id) as tournament:
        consequences = Consequences(tournament.is_over)
        before = Prizes(tournament) if prizes and tournament.has_begun else None
        yield consequences
        if before:
            tournament.refresh_from_db()
            after = Prizes(tournament)
            consequences.prizes = moved_lists(before, after)
            if scores and (rescored := changed_scores(before, after)):
                consequences.warnings.append(rescored)
