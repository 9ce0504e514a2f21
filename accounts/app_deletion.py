"""Deleting an app, and then the players whom it made, who have no other way to sign in."""

import time

from django.db.models import Exists, OuterRef

from accounts.models import RegisteredApp, User
from accounts.services import delete_account
from whist_service.kernel import jobs
from whist_service.kernel.errors import Code, Refusal

_MAX_JOB_SECONDS = 2
_BATCH_SIZE = 500


def delete_app(*, app: RegisteredApp, with_players: bool) -> None:
    if not with_players and app.players.exists():
        raise Refusal(Code.CONFLICT, "This app has players, who would be deleted too. Confirm with `delete_players`.")
    # In batches, so that a large app's tokens don't hold SQLite's write lock against every move.
    while ids := list(app.tokens.values_list("id", flat=True)[:_BATCH_SIZE]):
        app.tokens.filter(id__in=ids).delete()
    app.delete()


def retire_players(app: RegisteredApp) -> None:
    """Hides a deleted app's players at once. They may be too many to delete in one transaction, so a job does that."""
    if app.players.update(is_active=False):
        jobs.enqueue("accounts.delete_orphans")


def delete_orphans() -> None:
    orphans = User.objects.filter(~Exists(RegisteredApp.objects.filter(pk=OuterRef("app"))), app__isnull=False)
    stop, batch = time.monotonic() + _MAX_JOB_SECONDS, list(orphans[:_BATCH_SIZE])
    for user in batch:
        delete_account(user=user)
        if time.monotonic() > stop:
            break
    if batch:
        jobs.enqueue("accounts.delete_orphans")  # The rest wait behind the other jobs.
