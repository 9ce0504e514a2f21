"""The signed codes in mailed links. None is stored: a code stops working when its address or password changes."""

from datetime import timedelta

from django.contrib.auth.tokens import default_token_generator
from django.core import signing
from django.utils.translation import gettext as _

from accounts.models import User
from whist_service.kernel.errors import invalid

VERIFICATION_LIFETIME = timedelta(days=7)


def for_verification(user: User) -> str:
    return _signer(user).sign(user.id)


def for_reset(user: User) -> str:
    return f"{user.id}.{default_token_generator.make_token(user)}"


def user_to_verify(code: str) -> User:
    user = _user_in(code)
    try:
        _signer(user).unsign(code, max_age=VERIFICATION_LIFETIME)
    except signing.BadSignature:
        raise _invalid_code() from None
    return user


def user_to_reset(code: str) -> User:
    if not default_token_generator.check_token(user := _user_in(code), code.partition(".")[2]):
        raise _invalid_code()
    return user


def _signer(user: User) -> signing.TimestampSigner:
    return signing.TimestampSigner(salt=f"verify {user.email}", sep=".")


def _user_in(code: str) -> User:
    users = User.objects.filter(pk=code.partition(".")[0], is_active=True).exclude(email="")
    if not code.isprintable() or (user := users.first()) is None:
        raise _invalid_code()
    return user


def _invalid_code() -> Exception:
    return invalid("code", _("this link has expired, was used, or was not copied whole. Ask for a new one."))
