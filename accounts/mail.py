"""Sends mail to users. It is queued in the database, so that no request waits for the mail server."""

import logging
from datetime import timedelta

from django.conf import settings
from django.core.mail import send_mail
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone, translation

from accounts import codes
from accounts.models import Letter, User
from whist_service.kernel import jobs
from whist_service.kernel.languages import active_language

log = logging.getLogger(__name__)

MAX_ATTEMPTS = 10
_BATCH = 100


def enqueue(user: User, kind: Letter.Kind) -> None:
    """Queues a mail in the active language, so call it only for something that the account's owner has asked for."""
    if user.email:
        Letter.objects.create(user=user, email=user.email, kind=kind, language=active_language())
        jobs.enqueue("accounts.send_mail")


def send_due() -> None:
    for letter in Letter.objects.filter(due_at__lte=timezone.now()).select_related("user").order_by("due_at")[:_BATCH]:
        row = Letter.objects.filter(pk=letter.pk)
        # Postponing the row both claims it and schedules the retry, in case sending fails.
        again_at = timezone.now() + timedelta(minutes=2**letter.attempts)
        is_mine = row.filter(attempts=letter.attempts).update(attempts=letter.attempts + 1, due_at=again_at)
        if is_mine and (_is_stale(letter) or _send(letter) or letter.attempts + 1 >= MAX_ATTEMPTS):
            row.delete()


def _is_stale(letter: Letter) -> bool:
    """Whether the mail would send a code to an address that the account no longer has."""
    has_code = letter.kind in (Letter.Kind.VERIFY_EMAIL, Letter.Kind.RESET_PASSWORD)
    return has_code and letter.email != letter.user.email


def _send(letter: Letter) -> bool:
    context = {"username": letter.user.username, "service": settings.SERVICE_NAME, "link": _link(letter)}
    with translation.override(letter.language or settings.LANGUAGE_CODE):
        subject = f"{settings.SERVICE_NAME}: {letter.get_kind_display()}"
        text = render_to_string(f"accounts/mail/{letter.kind}.txt", context).strip()
    try:
        send_mail(" ".join(subject.split()), text, None, [letter.email])
    except (OSError, ValueError) as error:
        # Only the type is logged, because the server's message may quote the address.
        log.warning("Mail %s failed at attempt %s: %s", letter.pk, letter.attempts + 1, type(error).__name__)
        return False
    return True


def _link(letter: Letter) -> str:
    """Builds the mail's link from PUBLIC_URL. A request's Host header could be forged."""
    if letter.kind == Letter.Kind.VERIFY_EMAIL:
        path = reverse("accounts:verify-email", query={"code": codes.for_verification(letter.user)})
    elif letter.kind == Letter.Kind.RESET_PASSWORD:
        path = reverse("accounts:reset-password", query={"code": codes.for_reset(letter.user)})
    elif letter.kind == Letter.Kind.PASSWORD_CHANGED:
        path = reverse("accounts:forgot-password")
    else:
        return settings.SUPPORT_URL or ""
    return f"{settings.PUBLIC_URL}{path}"
