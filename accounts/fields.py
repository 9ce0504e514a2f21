"""Validates names, usernames, passwords and email addresses. Each function returns the value to store."""

import unicodedata
from collections.abc import Callable

from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.core.validators import MaxLengthValidator, validate_email
from django.utils.translation import gettext as _

from accounts import word_filter
from accounts.models import MAX_USERNAME_LENGTH, User
from accounts.usernames import validate_username
from games.rules.terms import BotLevel
from whist_service.kernel.errors import invalid

# Bidirectional overrides, which could reverse the text that follows a name.
_OVERRIDES = ("LRE", "RLE", "LRO", "RLO", "LRI", "RLI", "FSI")
# Letters and symbols that draw nothing.
_BLANKS = "\u115f\u1160\u2800\u3164\uffa0"
MAX_EMAIL_LENGTH = 254
DELETED_NAME = "Deleted player"
_RESERVED = (DELETED_NAME, *(f"{level} bot" for level in BotLevel))


def visible_text(text: str, field: str) -> str:
    cleaned = " ".join(text.split())
    is_seen = any(unicodedata.category(each)[0] in "LNPS" and each not in _BLANKS for each in cleaned)
    has_controls = any(
        unicodedata.category(each) == "Cc" or unicodedata.bidirectional(each) in _OVERRIDES for each in cleaned
    )
    if has_controls or not is_seen:
        raise invalid(field, _("it must be visible text, with no control characters."))
    return cleaned


def name(text: str, field: str = "name") -> str:
    word_filter.check(cleaned := visible_text(text, field), field)
    if _letters(cleaned) in map(_letters, _RESERVED):
        raise invalid(field, _("the service itself uses that name."))
    return cleaned


def username(text: str) -> str:
    normalised = User.normalize_username(text)
    validated(validate_username, normalised, "username")
    validated(MaxLengthValidator(MAX_USERNAME_LENGTH), normalised, "username")
    return name(normalised, "username")


def password(text: str, field: str = "password") -> str:
    return validated(validate_password, text, field)


def email(text: str) -> str:
    lowered = validated(MaxLengthValidator(MAX_EMAIL_LENGTH), text.strip().lower(), "email")  # lower() can lengthen it.
    return validated(validate_email, lowered, "email")


def validated(validator: Callable[[str], object], value: str, field: str) -> str:
    try:
        validator(value)
    except ValidationError as error:
        raise invalid(field, " ".join(error.messages)) from None
    return value


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))
