"""Changes to what a player has are made one at a time, under a lock on their row."""

from django.utils.translation import gettext as _

from accounts.services import lock_users
from whist_service.kernel.errors import Code, Refusal


def lock_players(*user_ids: str) -> None:
    """Holds these users until the transaction ends. It delays no move, and no row that only refers to them."""
    if lock_users(user_ids).keys() != set(user_ids):
        raise Refusal(Code.NOT_FOUND, _("There is no such player."))
