"""Webhooks and push devices are both destinations, so that one queue, one backoff and one log serve them."""

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from accounts.models import RegisteredApp, Token, User
from whist_service.kernel.ids import ID_LENGTH, new_id

MAX_URL_LENGTH = 2000
MAX_LABEL_LENGTH = 100
MAX_ERROR_LENGTH = 200
MAX_LANGUAGE_LENGTH = 100


class PushProvider(models.TextChoices):
    """The service that carries a push to a device."""

    FCM = "fcm", "FCM"
    APNS = "apns", "APNs"
    WEB_PUSH = "web_push", "Web Push"


class DeliveryStatus(models.TextChoices):
    """The status of a delivery. A `pending` one will be tried, or tried again. A `failed` one was given up."""

    PENDING = "pending", pgettext_lazy("a delivery", "Pending")
    DELIVERED = "delivered", pgettext_lazy("a delivery", "Delivered")
    FAILED = "failed", pgettext_lazy("a delivery", "Failed")


class PushCredentials(models.Model):
    """An app's credentials for one push provider. `sealed` holds the encrypted key."""

    app = models.ForeignKey(RegisteredApp, models.CASCADE, related_name="+", db_index=False)
    provider = models.CharField(max_length=10, choices=PushProvider)
    identity = models.CharField(max_length=255, help_text=_("The Firebase project, the bundle id or the public key."))
    sealed = models.TextField()
    last_error = models.CharField(max_length=MAX_ERROR_LENGTH, blank=True)
    updated_at = models.DateTimeField(auto_now=True)

    class Meta:
        verbose_name = verbose_name_plural = "push credentials"
        default_permissions = ("view", "delete")
        constraints = [models.UniqueConstraint(fields=["app", "provider"], name="push_credentials_once")]

    def __str__(self) -> str:
        return f"{self.get_provider_display()} for {self.app}"


class Destination(models.Model):
    """A push device if it has `push`, otherwise a user's or an app's webhook. `sealed` holds its encrypted secret."""

    id = models.CharField(primary_key=True, max_length=ID_LENGTH, default=new_id, editable=False)
    user = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    app = models.ForeignKey(RegisteredApp, models.CASCADE, null=True, related_name="+")
    # Revoking the token that made it removes it.
    token = models.ForeignKey(Token, models.CASCADE, null=True, related_name="+")
    push = models.ForeignKey(PushCredentials, models.CASCADE, null=True, related_name="+", db_index=False)
    label = models.CharField(max_length=MAX_LABEL_LENGTH, blank=True)
    url = models.CharField(max_length=MAX_URL_LENGTH, blank=True)
    sealed = models.TextField()
    address_digest = models.CharField(max_length=64, blank=True)
    kinds = models.JSONField(default=list)
    # As the device gave it, so that it gets a language that the service learns later.
    language = models.CharField(max_length=MAX_LANGUAGE_LENGTH, blank=True, default="", db_default="")
    localization_keys = models.BooleanField(default=False, db_default=False)
    enabled = models.BooleanField(default=True)
    created_at = models.DateTimeField(default=timezone.now, db_index=True)

    # Only `schedule` writes these. While there is a lease, `due_at` is when it runs out.
    due_at = models.DateTimeField(null=True, db_index=True)
    lease = models.CharField(max_length=ID_LENGTH, blank=True)
    failures = models.PositiveIntegerField("failures in a row", default=0)
    failing_since = models.DateTimeField(null=True)
    resting_until = models.DateTimeField(null=True)
    # The part of that rest which a push provider asked for, and which nothing may cut short.
    held_until = models.DateTimeField(null=True)

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["push", "address_digest"], name="device_once")]

    def __str__(self) -> str:
        return self.label or self.id

    def wants(self, kind: str) -> bool:
        return not self.kinds or kind in self.kinds


class Webhook(Destination):
    """A proxy that lets the admin list webhooks apart from push devices."""

    class Meta:
        proxy = True
        default_permissions = ("view", "change", "delete")


class PushDevice(Destination):
    class Meta:
        proxy = True
        default_permissions = ("view", "delete")


class Delivery(models.Model):
    """One message for one destination."""

    id = models.CharField(primary_key=True, max_length=ID_LENGTH, default=new_id, editable=False)
    # Without constraints, so that a message that comes during a deletion fails neither. Expiry removes such a row.
    destination = models.ForeignKey(Destination, models.CASCADE, db_index=False, db_constraint=False)
    user = models.ForeignKey(User, models.CASCADE, null=True, related_name="+", db_constraint=False)
    kind = models.CharField(max_length=30)
    table_id = models.CharField("table", max_length=ID_LENGTH, blank=True)
    body = models.TextField()
    status = models.CharField(max_length=10, choices=DeliveryStatus, default=DeliveryStatus.PENDING)
    created_at = models.DateTimeField(db_index=True)
    due_at = models.DateTimeField("next attempt", null=True)
    expires_at = models.DateTimeField("tried until")
    attempt_count = models.PositiveIntegerField("attempts", default=0)
    attempts = models.JSONField("last attempts", default=list)

    class Meta:
        verbose_name_plural = "deliveries"
        default_permissions = ("view",)
        indexes = [
            models.Index(fields=["destination", "created_at", "id"], name="delivery_log"),
            models.Index(fields=["destination", "status", "due_at"], name="delivery_queue"),
            models.Index(fields=["status", "expires_at"], name="delivery_expiry"),
        ]

    def __str__(self) -> str:
        return f"{self.kind}, {self.created_at:%Y-%m-%d %H:%M}"


# Names from release 1.0.
LONGEST_URL = MAX_URL_LENGTH
LONGEST_LABEL = MAX_LABEL_LENGTH
LONGEST_ERROR = MAX_ERROR_LENGTH
