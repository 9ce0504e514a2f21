"""Avatars, friendships and players' private data."""

from enum import StrEnum

from django.conf import settings
from django.db import models
from django.utils.translation import gettext as _

from accounts.models import RegisteredApp
from games.tables.models import TableRow
from whist_service.kernel.ids import ID_LENGTH

MAX_KEY_LENGTH = 64


class Avatar(models.Model):
    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True, related_name="+")
    url = models.TextField("URL")
    updated_at = models.DateTimeField(db_index=True)

    class Meta:
        default_permissions = ("view", "delete")

    def __str__(self) -> str:
        return _("Avatar of %(player)s") % {"player": self.user_id}


class StartingAvatar(models.Model):
    """The avatar that a player had when a game started. It is stored only if they change it during that game."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+", db_index=False)
    table = models.ForeignKey(TableRow, models.CASCADE, related_name="+")
    url = models.TextField(blank=True)

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["user", "table"], name="starting_avatar_once")]


class FriendshipStatus(StrEnum):
    """How I stand with another player. `sent` and `received` are requests that have no answer yet."""

    FRIENDS = "friends"
    SENT = "sent"
    RECEIVED = "received"


class Friendship(models.Model):
    """One player's side of a friendship or a request. Each side has a row, so that every list reads one index."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+", db_index=False)
    other = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    status = models.CharField(max_length=10)
    since = models.DateTimeField()
    ended_at = models.DateTimeField(null=True, help_text="A block ended it during a game, and `user` can't tell yet.")

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["user", "other"], name="friendship_once")]
        indexes = [
            models.Index(fields=["user", "status", "since", "id"], name="friendship_listed"),
            models.Index(fields=["ended_at"], condition=models.Q(ended_at__isnull=False), name="friendship_ended"),
        ]


class DataItem(models.Model):
    """One key of a player's private data in one app. With no app, it is in the service's own space."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+", db_index=False)
    app = models.ForeignKey(RegisteredApp, models.CASCADE, null=True, related_name="+")
    key = models.CharField(max_length=MAX_KEY_LENGTH)
    value = models.TextField(help_text="JSON, as text, because jsonb would reorder its keys.")
    version = models.CharField(max_length=ID_LENGTH)
    updated_at = models.DateTimeField()

    class Meta:
        default_permissions = ()
        constraints = [
            models.UniqueConstraint(fields=["user", "app", "key"], name="data_item_once"),
            models.UniqueConstraint(fields=["user", "key"], condition=models.Q(app=None), name="own_data_item_once"),
        ]
