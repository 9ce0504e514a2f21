"""Shows what a change will do before it is kept.

    with show_errors_on(form):
        with confirming(request, tournament.pk):
            adjustments.penalise(...)
        messages.success(request, "Saved.")

The form's template includes consequences.html, and sending the form again confirms what that shows.
"""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager

from django.http import HttpRequest
from msgspec import Struct

from games.tournaments.admin.prize_moves import MovedList, Prizes, moved_lists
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
        super().__init__(Code.CONFLICT, "Nothing is saved yet. See what this will do, and confirm it.")
        self.consequences, self.asked_before = consequences, asked_before


@contextmanager
def confirming(request: HttpRequest, tournament_id: str, *, prizes: bool = True) -> Iterator[Consequences]:
    """Run the block's services, and roll them back if they have consequences that this request does not confirm.

    The consequences are the prizes that move, unless `prizes` is false, and the warnings that the block adds.
    One lock covers the comparison and the change, so what is kept is what was shown. Services send their notices
    and jobs on commit, so a rollback leaves no trace. Keep all else, such as a message, out of the block.
    """
    with locked(tournament_id) as tournament:
        consequences = Consequences(tournament.is_over)
        before = Prizes(tournament) if prizes and tournament.has_begun else None
        yield consequences
        if before:
            tournament.refresh_from_db()
            consequences.prizes = moved_lists(before, Prizes(tournament))
        confirmed = request.POST.get("confirmed")
        if (consequences.prizes or consequences.warnings) and confirmed != consequences.token:
            raise Unconfirmed(consequences, asked_before=bool(confirmed))
