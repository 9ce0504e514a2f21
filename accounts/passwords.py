"""Changing a password, and resetting a forgotten one."""

from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from accounts import backends, codes, credentials, fields, mail
from accounts.emails import MAX_MAILS_PER_HOUR
from accounts.models import Letter, User
from whist_service.kernel import limits
from whist_service.kernel.addresses import network_of
from whist_service.kernel.errors import Code, Refusal, invalid

MAX_RESETS_PER_ADDRESS = 200
_MAX_ACCOUNTS_MAILED = 5


def confirm(*, user: User, password: str, address: str) -> None:
    """Checks the password before a sensitive change, so that a borrowed phone isn't enough to take over an account."""
    try:
        backends.check_credentials(username=user.username or "", password=password, address=address)
    except Refusal as refusal:
        if refusal.code is Code.UNAUTHENTICATED:  # A client takes a 401 to mean that its token is dead.
            raise invalid("password", _("it is wrong.")) from None
        raise


def change(*, user: User, new_password: str, keep_token_id: str = "") -> None:
    """Sets a new password, and revokes the other session tokens. Apps and API keys keep working."""
    user.set_password(fields.password(new_password, "new_password"))
    with transaction.atomic():
        user.save(update_fields=["password"])
        credentials.sign_out_others(user=user, keep_token_id=keep_token_id)
        mail.enqueue(user, Letter.Kind.PASSWORD_CHANGED)


def request_reset(*, email: str, address: str) -> None:
    """Mails a reset link to the accounts with this address, without revealing whether there are any."""
    email = fields.email(email)
    limits.spend(gettext_noop("password resets for this email address"), email, MAX_MAILS_PER_HOUR, 3600)
    limits.spend(gettext_noop("password resets from this address"), network_of(address), MAX_RESETS_PER_ADDRESS, 3600)
    owners = User.objects.filter(email=email, is_active=True, username__isnull=False)
    for user in owners.order_by("-email_verified", "created_at")[:_MAX_ACCOUNTS_MAILED]:
        mail.enqueue(user, Letter.Kind.RESET_PASSWORD)


def reset(*, code: str, new_password: str) -> None:
    """Sets a new password from a mailed code. The account may have been stolen, so every credential is revoked."""
    user = codes.user_to_reset(code)
    unchanged = User.objects.filter(pk=user.pk, password=user.password)
    user.set_password(fields.password(new_password, "new_password"))
    with transaction.atomic():
        if not unchanged.update(password=user.password, email_verified=True):
            raise invalid("code", _("this link has just been used."))
        credentials.revoke_all(user=user)
