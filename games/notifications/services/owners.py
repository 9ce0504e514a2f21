"""The caller, as the owner of a new destination."""

from accounts.models import Token, User
from whist_service.kernel.api.policies import require_scope
from whist_service.kernel.callers import Caller, Scope
from whist_service.kernel.errors import Code, Refusal


def hold_owner(caller: Caller) -> None:
    """Until the transaction ends, the caller is neither deleted nor revoked, and adds nothing else."""
    require_scope(caller, Scope.READ)  # Notices tell of the caller's games.
    user = User.objects.filter(pk=caller.user_id).select_for_update(no_key=True)
    token = Token.objects.filter(pk=caller.credential_id).select_for_update(no_key=True)
    if not (user.first() and token.first()):
        raise Refusal(Code.UNAUTHENTICATED, "The token has just been revoked.")
