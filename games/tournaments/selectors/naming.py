"""Whom an organiser may name as an entrant or a substitute."""

from collections.abc import Iterable

from django.db.models import Q
from django.utils.translation import gettext as _

from accounts.app_players import seatable
from accounts.models import User
from whist_service.kernel.errors import Code, Refusal


class Directory:
    """Looks up many usernames and user ids at once, for the organiser `by`. `app_id` is the app of their token."""

    def __init__(self, by: User | None, app_id: str, usernames: Iterable[str], user_ids: Iterable[str]) -> None:
        normalised = {User.normalize_username(username) for username in usernames if username}
        self._by_username = {user.username: user for user in User.objects.filter(username__in=normalised)}
        self._by_id = _within_reach(by, app_id, {user_id for user_id in user_ids if user_id})
        self._reach = (
            _("An app may name its own players, and those who have granted it `play`.")
            if app_id
            else _("You may name accounts that have a username, and the players of your own apps.")
        )

    def find(self, username: str, user_id: str) -> User | None:
        """Return the user, or None if neither is given. An id that is out of reach gets the error of an unknown one."""
        normalised = User.normalize_username(username)
        if normalised and user_id:
            raise Refusal(Code.INVALID, _("Give a player's username or their user id, not both."), "user_id")
        if user_id and user_id not in self._by_id:
            unknown = _("No player whom you may name has the id %(id)s.") % {"id": user_id}
            raise Refusal(Code.INVALID, f"{unknown} {self._reach}", "user_id")
        if normalised and normalised not in self._by_username:
            raise Refusal(
                Code.INVALID, _("No account has the username %(username)s.") % {"username": username}, "username"
            )
        return self._by_id.get(user_id) or self._by_username.get(normalised)


def label_of(user: User) -> str:
    """Name a user in an error. An app's player has no username, and their name may not be unique."""
    return user.username or f"{user.name} ({user.id})"


def _within_reach(by: User | None, app_id: str, user_ids: set[str]) -> dict[str, User]:
    if not (by and user_ids):
        return {}
    allowed = Q(pk__in=seatable(app_id, user_ids)) if app_id else Q(username__isnull=False) | Q(app__user=by)
    return {user.id: user for user in User.objects.filter(allowed | Q(pk=by.pk), pk__in=user_ids, is_active=True)}
