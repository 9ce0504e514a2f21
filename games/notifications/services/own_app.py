"""Web Push for the service's own client at /play. Credentials belong to an app, so it has one with no developer."""

from django.db import transaction

from accounts.models import RegisteredApp
from games.notifications.models import PushCredentials, PushProvider
from games.notifications.services import credentials

APP_ID = "play"


@transaction.atomic
def turn_on(*, subject: str) -> PushCredentials:
    """Doing it again keeps the key, and with it every subscription."""
    app, _ = RegisteredApp.objects.get_or_create(id=APP_ID, defaults={"name": "/play", "client_type": "public"})
    return credentials.set_web_push(app=app, subject=subject, private_key=None)


def turn_off() -> None:
    RegisteredApp.objects.filter(id=APP_ID).delete()


def public_key() -> str | None:
    stored = PushCredentials.objects.filter(app_id=APP_ID, provider=PushProvider.WEB_PUSH)
    return stored.values_list("identity", flat=True).first()
