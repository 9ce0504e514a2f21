"""Setting and verifying an account's email address."""

from contextlib import suppress

from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from accounts import codes, fields, mail
from accounts.models import Letter, User
from whist_service.kernel import limits
from whist_service.kernel.errors import Code, Refusal

MAX_MAILS_PER_HOUR = 10


@transaction.atomic
def set_email(*, user: User, email: str | None) -> None:
    if (address := fields.email(email) if email else "") != user.email:
        if user.email_verified:
            mail.enqueue(user, Letter.Kind.EMAIL_CHANGED)
        user.email, user.email_verified = address, False
        user.save(update_fields=["email", "email_verified"])
        if address:
            send_verification(user=user)


def send_verification(*, user: User) -> None:
    if not user.email:
        raise Refusal(Code.CONFLICT, _("This account has no email address."))
    if not user.email_verified:
        limits.spend(gettext_noop("mails asked for by this user"), user.id, MAX_MAILS_PER_HOUR, 3600)
        # A club may register all its members with one address, so this limit skips the mail without an error.
        with suppress(Refusal):
            limits.spend("verification mails to this address", user.email, MAX_MAILS_PER_HOUR, 3600)
            mail.enqueue(user, Letter.Kind.VERIFY_EMAIL)


def verify(*, code: str) -> None:
    user = codes.user_to_verify(code)
    User.objects.filter(pk=user.pk, email=user.email).update(email_verified=True)
