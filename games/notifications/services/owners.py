"""Locks the owner of a new webhook or device."""

from accounts.models import Token, User
from whist_service.kernel.api.policies import require_scope
from whist_service.kernel.callers import Caller, Scope
from whist_service.kernel.errors import Code, Refusal


def hold_owner(caller: Caller) -> None:
    """Locks the caller's user and token, so that neither is deleted while a destination is added."""
    require_scope(caller, Scope.READ)  # Notices reveal the caller's games.
    user = User.objects.filter(pk=caller.user_id).select_for_update(no_key=True)
    token = Token.objects.filter(pk=caller.credential_id).select_for_update(no_key=True)
    if not (user.first() and token.first()):
        raise Refusal(Code.UNAUTHENTICATED, "The token has just been revoked.")
