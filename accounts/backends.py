"""Checks passwords, for the API, the account pages and the admin."""

from typing import Any

from django.contrib.auth.backends import AllowAllUsersModelBackend, ModelBackend
from django.http import HttpRequest
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from accounts.authentication import suspended
from accounts.models import User
from whist_service.kernel import limits
from whist_service.kernel.addresses import address_of, network_of
from whist_service.kernel.errors import Code, Refusal

_WINDOW_SECONDS = 15 * 60
MAX_FAILURES_PER_ACCOUNT_AND_ADDRESS = 10
MAX_FAILURES_PER_ACCOUNT = 100
MAX_FAILURES_PER_ADDRESS = 1000


def check_credentials(*, username: str, password: str, address: str) -> User:
    """Returns the user with this username and password, or raises `Refusal`. Failures are throttled."""
    # The narrowest limit comes first, so that a guesser locks out neither the owner nor others at that address.
    name, network = User.normalize_username(username), network_of(address)
    with (
        limits.failures(
            gettext_noop("wrong passwords"), f"{name} {network}", MAX_FAILURES_PER_ACCOUNT_AND_ADDRESS, _WINDOW_SECONDS
        ),
        limits.failures(
            gettext_noop("wrong passwords from this address"), network, MAX_FAILURES_PER_ADDRESS, _WINDOW_SECONDS
        ),
        limits.failures(
            gettext_noop("wrong passwords for this account"), name, MAX_FAILURES_PER_ACCOUNT, _WINDOW_SECONDS
        ),
    ):
        user = AllowAllUsersModelBackend().authenticate(None, username=username, password=password)
        if not isinstance(user, User):
            raise Refusal(Code.UNAUTHENTICATED, _("The username or the password is wrong."))
    if not user.is_active:
        raise suspended()
    return user


class LimitedBackend(ModelBackend):
    def authenticate(
        self, request: HttpRequest | None, username: str | None = None, password: str | None = None, **_more: Any
    ) -> User | None:
        address = address_of(request.META) if request else ""
        try:
            return check_credentials(username=username or "", password=password or "", address=address)
        except Refusal as refusal:
            if refusal.code is Code.UNAUTHENTICATED:
                return None
            raise
