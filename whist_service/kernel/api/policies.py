"""Who may call, and how often. REST gets these rules as DRF's default permission and throttle."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

from rest_framework.permissions import SAFE_METHODS, BasePermission
from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle

from whist_service.kernel import limits, work
from whist_service.kernel.callers import Caller, Scope
from whist_service.kernel.errors import Code, Refusal

Servers = Literal["never", "too", "only"]

on_admitted: list[Callable[[Caller], None]] = []
"""Each is called with every caller who is let in, on the request's thread, so it must be quick."""
_NOT_A_PLAYER = (
    "This needs a user's token, not a server's: that of a player, of the app's developer or of an organiser."
)
_NOT_A_SERVER = "This needs the token of an app's server, from POST /oauth/token with grant_type=client_credentials."


@dataclass(frozen=True)
class Policy:
    """What a request needs from its caller, and what it costs against the rate limits."""

    scope: Scope | None
    needs_token: bool
    cost: int
    writes: bool
    servers: Servers = "never"
    app_players: bool = False

    def admit(self, caller: Caller) -> None:
        """Apply both checks, in DRF's order. GraphQL calls this for each field."""
        self.authorize(caller)
        self.throttle(caller)

    def authorize(self, caller: Caller) -> None:
        if not self.needs_token:
            return
        if caller.token_fault:  # Authentication has counted it already, as a bad token.
            raise Refusal(Code.UNAUTHENTICATED, caller.token_fault)
        try:
            self._require_role(caller)
        except Refusal:
            limits.count_request(caller, self.cost, writes=self.writes)  # It will never reach the throttle.
            raise

    def _require_role(self, caller: Caller) -> None:
        if caller.is_server:
            if self.servers == "never":
                raise Refusal(Code.FORBIDDEN, _NOT_A_PLAYER)
            return
        require_scope(caller, None if self.app_players and caller.is_app_player else self.scope)
        if self.servers == "only":
            raise Refusal(Code.FORBIDDEN, _NOT_A_SERVER)

    def throttle(self, caller: Caller) -> None:
        work.note_caller(caller)
        if not self.writes or self.scope is Scope.READ:
            limits.check_work(caller)
        limits.count_request(caller, self.cost, writes=self.writes)
        for listener in on_admitted:
            listener(caller)


def require_scope(caller: Caller, scope: Scope | None) -> None:
    if not caller.is_authenticated:
        raise Refusal(Code.UNAUTHENTICATED, "Send `Authorization: Bearer TOKEN`. POST /api/v1/auth/guest gives one.")
    if scope is not None and scope not in caller.scopes:
        lack = "only a session token has" if scope is Scope.ACCOUNT else "the token lacks"
        raise Refusal(Code.FORBIDDEN, f"This needs the `{scope}` scope, which {lack}.")


class HasScope(BasePermission):
    """Requires the view's `required_scope`: by default `read` to read, and `play` to write."""

    def has_permission(self, request: Request, view: Any) -> bool:
        if policy := _policy_of(request, view):
            policy.authorize(caller_of(request))
        return True


class RateLimit(BaseThrottle):
    """Counts the view's `request_cost`, by default 1, against the limits of the user, the app and the address."""

    def allow_request(self, request: Request, view: Any) -> bool:
        if policy := _policy_of(request, view):
            policy.throttle(caller_of(request))
        return True


def caller_of(request: Request) -> Caller:
    caller: Any = request.user
    return caller  # type: ignore[no-any-return]


def _policy_of(request: Request, view: Any) -> Policy | None:
    if hasattr(view, "get_policy"):
        return view.get_policy()  # type: ignore[no-any-return]
    writes = request.method not in SAFE_METHODS
    scope = getattr(view, "required_scope", Scope.PLAY if writes else Scope.READ)
    return Policy(scope, needs_token=scope is not None, cost=getattr(view, "request_cost", 1), writes=writes)
