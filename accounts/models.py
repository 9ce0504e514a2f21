from typing import ClassVar
from urllib.parse import urlsplit

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.models import PermissionsMixin
from django.contrib.sessions.base_session import AbstractBaseSession
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import gettext_noop, pgettext_lazy
from oauth2_provider.models import AbstractApplication

from accounts.usernames import validate_username
from whist_service.kernel.ids import ID_LENGTH, new_id

MAX_NAME_LENGTH = 60
MAX_USERNAME_LENGTH = 60
MAX_LABEL_LENGTH = 100
MAX_SUBJECT_LENGTH = 255


class UserManager(BaseUserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        return self.get(username=self.model.normalize_username(username or ""))

    def create_superuser(self, username: str, password: str | None = None) -> "User":
        user = self.model(username=self.model.normalize_username(username), name=username)
        user.is_staff = user.is_superuser = True
        user.set_password(password)
        user.save()
        return user


class User(AbstractBaseUser, PermissionsMixin):  # type: ignore[django-manager-missing]
    """An account with a username, a player whom an app made, or a guest, who has neither."""

    id = models.CharField(primary_key=True, max_length=ID_LENGTH, default=new_id, editable=False)
    username = models.CharField(max_length=MAX_USERNAME_LENGTH, unique=True, null=True, validators=[validate_username])
    name = models.CharField(max_length=MAX_NAME_LENGTH, help_text=_("What other players see."))
    email = models.EmailField(blank=True, db_index=True)
    email_verified = models.BooleanField(default=False)
    is_bot = models.BooleanField("is a bot", default=False, help_text=_("A program plays through this account."))
    is_active = models.BooleanField("active", default=True)
    is_staff = models.BooleanField("may use the admin", default=False)
    created_at = models.DateTimeField(default=timezone.now, editable=False, db_index=True)
    # A deleted app may have too many players to delete with it. A sweep does that, and finds them by this id.
    app = models.ForeignKey(
        "RegisteredApp",
        models.DO_NOTHING,
        null=True,
        editable=False,
        related_name="players",
        db_constraint=False,
        db_index=False,
        verbose_name="made by the app",
    )

    objects: ClassVar[UserManager] = UserManager()

    USERNAME_FIELD = "username"

    class Meta:
        indexes = [
            models.Index(fields=["app", "created_at", "id"], condition=models.Q(app__isnull=False), name="app_players")
        ]

    def __str__(self) -> str:
        kind = _("guest") if self.is_guest else _("an app's player")
        return f"{self.name} ({self.username or kind})"

    @classmethod
    def normalize_username(cls, username: str) -> str:
        """Lower-cases a username, because phones capitalise the first letter."""
        compose = super().normalize_username
        # Twice, as a small letter may join with a mark that its capital can't.
        return compose(compose(username).strip().lower()) if username else username

    @property
    def is_guest(self) -> bool:
        return self.username is None and self.app_id is None

    def get_full_name(self) -> str:
        return self.name


def guest_filter(path: str = "") -> models.Q:
    """`User.is_guest` for a query. `path` leads to the user, as in `user__`."""
    return models.Q(**{f"{path}username": None, f"{path}app": None})


class RegisteredApp(AbstractApplication):  # type: ignore[misc]
    """A third party's OAuth client. `user` is its developer, and `client_secret` holds only a hash."""

    id = models.CharField(primary_key=True, max_length=ID_LENGTH, default=new_id, editable=False)
    website = models.URLField(blank=True)
    is_trusted = models.BooleanField(
        "trusted", default=False, help_text=_("Its server may make players and seat them.")
    )
    keeps_to_itself = models.BooleanField(
        default=False, db_index=True, help_text=_("Its players meet only each other.")
    )
    avatar_hosts = models.JSONField(default=list, help_text="Where its players' avatars may be.")

    class Meta:
        verbose_name = "app"

    def get_allowed_schemes(self) -> list[str]:
        """Allows the schemes of the app's own redirect URIs, which were checked when it was registered."""
        return [urlsplit(uri).scheme for uri in self.redirect_uris.split()]

    def is_usable(self, request: object) -> bool:
        return self.user is None or bool(self.user.is_active)


class CredentialKind(models.TextChoices):
    """The kind of a token: a session token, an API key, an app's token for a player, or its server's own."""

    SIGN_IN = "sign_in", gettext_noop("Sign-in")
    KEY = "key", gettext_noop("API key")
    APP = "app"
    SERVER = "server"


class Token(models.Model):
    """A bearer token of any kind. An OAuth grant keeps its id when it is refreshed.

    Only hashes are stored. Revoking a token deletes its row. The `user` of a server's token is the app's developer,
    so that it stops when they are suspended. It gives no access to that user's account.
    """

    Kind = CredentialKind

    id = models.CharField(primary_key=True, max_length=ID_LENGTH, default=new_id, editable=False)
    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.SIGN_IN)
    label = models.CharField(max_length=MAX_LABEL_LENGTH, blank=True)
    digest = models.CharField(max_length=64, unique=True)
    scopes = models.CharField(max_length=100)
    app = models.ForeignKey(RegisteredApp, models.CASCADE, null=True, related_name="tokens")
    created_at = models.DateTimeField(default=timezone.now)
    last_used_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField(null=True)
    # An app's refresh tokens: their shared prefix, the newest, and the previous one (valid for a retry).
    family_digest = models.CharField(max_length=64, unique=True, null=True)
    refresh_digest = models.CharField(max_length=64, blank=True)
    retry_digest = models.CharField(max_length=64, blank=True)
    granted_scopes = models.CharField(max_length=100, blank=True, help_text="A refresh may ask for fewer.")
    code_digest = models.CharField(max_length=64, unique=True, null=True, help_text="The code that it was traded for.")

    class Meta:
        default_permissions = ()
        indexes = [models.Index(fields=["expires_at"], condition=models.Q(expires_at__isnull=False), name="token_ends")]

    def __str__(self) -> str:
        return self.label or self.get_kind_display()


class IdentityProvider(models.Model):
    """An OpenID Connect provider whose ID tokens sign players in to one app."""

    app = models.ForeignKey(RegisteredApp, models.CASCADE, related_name="identity_providers", db_index=False)
    name = models.CharField(max_length=MAX_NAME_LENGTH)
    issuer = models.CharField(max_length=MAX_SUBJECT_LENGTH)
    audiences = models.JSONField()
    jwks_url = models.TextField()

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["app", "name"], name="provider_once")]


class Identity(models.Model):
    """Who a user is to one app: the subject of a provider's ID tokens or, with no issuer, the server's own id."""

    id = models.CharField(primary_key=True, max_length=ID_LENGTH, default=new_id, editable=False)
    user = models.ForeignKey(User, models.CASCADE, related_name="identities")
    app = models.ForeignKey(RegisteredApp, models.CASCADE, related_name="+", db_index=False)
    issuer = models.CharField(max_length=MAX_SUBJECT_LENGTH, blank=True)
    subject = models.CharField(max_length=MAX_SUBJECT_LENGTH)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["app", "issuer", "subject"], name="identity_once")]


class BrowserSession(AbstractBaseSession):
    """Django's session, tied to its user so that it ends with the account."""

    user = models.ForeignKey(User, models.CASCADE, null=True, related_name="browser_sessions")

    class Meta:
        default_permissions = ()


class Letter(models.Model):
    """A queued email. Its link is made when it is sent, so no link is stored."""

    class Kind(models.TextChoices):
        VERIFY_EMAIL = "verify_email", _("Confirm your email address")
        RESET_PASSWORD = "reset_password", _("Choose a new password")
        PASSWORD_CHANGED = "password_changed", _("Your password was changed")
        EMAIL_CHANGED = "email_changed", _("Your email address was changed")

    user = models.ForeignKey(User, models.CASCADE, related_name="letters")
    email = models.EmailField()
    kind = models.CharField(max_length=20, choices=Kind)
    due_at = models.DateTimeField(default=timezone.now, db_index=True)
    attempts = models.PositiveSmallIntegerField(default=0)
    language = models.CharField(max_length=10, blank=True, default="", db_default="")

    class Meta:
        default_permissions = ()


class Block(models.Model):
    blocker = models.ForeignKey(User, models.CASCADE, related_name="blocks", db_index=False)
    blocked = models.ForeignKey(User, models.CASCADE, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["blocker", "blocked"], name="one_block_a_pair")]


class ReportReason(models.TextChoices):
    """What a player is reported for."""

    ABUSE = "abuse", _("Abuse")
    CHEATING = "cheating", _("Cheating")
    OFFENSIVE_NAME = "offensive_name", _("Offensive Name")
    SPAM = "spam", _("Spam")
    OTHER = "other", pgettext_lazy("report", "Other")


class Report(models.Model):
    """A player's complaint about another, for the operator's staff."""

    class Status(models.TextChoices):
        OPEN = "open", pgettext_lazy("report", "Open")
        UPHELD = "upheld", _("Upheld")
        DISMISSED = "dismissed", _("Dismissed")

    id = models.CharField(primary_key=True, max_length=ID_LENGTH, default=new_id, editable=False)
    reporter = models.ForeignKey(User, models.SET_NULL, null=True, related_name="reports_made")
    reported = models.ForeignKey(User, models.CASCADE, related_name="reports")
    reported_name = models.CharField("name at the time", max_length=MAX_NAME_LENGTH)
    reason = models.CharField(max_length=20, choices=ReportReason)
    details = models.TextField(blank=True)
    table_id = models.CharField("table", max_length=64, blank=True)
    status = models.CharField(max_length=10, choices=Status, default=Status.OPEN, db_index=True)
    created_at = models.DateTimeField(default=timezone.now, db_index=True)

    def __str__(self) -> str:
        return f"{self.get_reason_display()}, {self.created_at:%Y-%m-%d}"


class BannedWord(models.Model):
    word = models.CharField(
        max_length=100,
        unique=True,
        help_text=_("A whole word or phrase. A * stands for any letters: spam* also refuses spammer."),
    )

    def __str__(self) -> str:
        return self.word


# Names from release 1.0.
LONGEST_NAME = MAX_NAME_LENGTH
LONGEST_USERNAME = MAX_USERNAME_LENGTH
LONGEST_LABEL = MAX_LABEL_LENGTH
