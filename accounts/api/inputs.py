"""The inputs that several operations share."""

from typing import Annotated

from msgspec import Meta

from accounts.fields import MAX_EMAIL_LENGTH
from accounts.models import MAX_LABEL_LENGTH, MAX_NAME_LENGTH, MAX_USERNAME_LENGTH

MAX_PASSWORD_LENGTH = 256
PASSWORD_COST = 5
"""Hashing a password is slow by design, so such a request counts as several."""

Name = Annotated[str, Meta(min_length=1, max_length=MAX_NAME_LENGTH, description="What other players see.")]
Username = Annotated[str, Meta(min_length=1, max_length=MAX_USERNAME_LENGTH)]
Password = Annotated[str, Meta(max_length=MAX_PASSWORD_LENGTH)]
Email = Annotated[str, Meta(max_length=MAX_EMAIL_LENGTH)]
Device = Annotated[str, Meta(max_length=MAX_LABEL_LENGTH, description="A name for this device, shown in my devices.")]
MailedCode = Annotated[str, Meta(max_length=200, description="The `code` of the link in the mail.")]
