"""A registered app's credentials for push. They are stored encrypted, and never shown again."""

from typing import Annotated, Any

from msgspec import Meta

from accounts.registered_apps import owned_app
from games.notifications.models import PushCredentials, PushProvider
from games.notifications.services import credentials
from games.notifications.views import PushCredentialsView, view_credentials
from whist_service.kernel.api.operations import operation
from whist_service.kernel.callers import Caller, Scope
from whist_service.kernel.ids import Id

Short = Annotated[str, Meta(max_length=255)]
PrivateKey = Annotated[str, Meta(max_length=credentials.MAX_KEY_LENGTH)]
ServiceAccount = Annotated[
    dict[str, Any],
    Meta(description="The JSON file of a Firebase service account.", extra_json_schema={"additionalProperties": True}),
]


@operation(
    "PUT",
    "/apps/{app_id}/push/fcm",
    Scope.ACCOUNT,
    slow=True,
    cost=20,
    example={
        "service_account": {"project_id": "<its project>", "client_email": "<its address>", "private_key": "<its key>"}
    },
)
def set_fcm_credentials(caller: Caller, app_id: Id, service_account: ServiceAccount) -> PushCredentialsView:
    """Let the service push to my app's devices through Firebase Cloud Messaging."""
    return view_credentials(credentials.set_fcm(app=owned_app(caller, app_id), service_account=service_account))


@operation(
    "PUT",
    "/apps/{app_id}/push/apns",
    Scope.ACCOUNT,
    slow=True,
    cost=20,
    example={
        "team_id": "<your team id>",
        "key_id": "<the key's id>",
        "bundle_id": "com.example.whist",
        "private_key": "<the text of the .p8 file>",
    },
)
def set_apns_credentials(
    caller: Caller, app_id: Id, team_id: Short, key_id: Short, bundle_id: Short, private_key: PrivateKey
) -> PushCredentialsView:
    """Let the service push to my app's devices through APNs. `private_key` is the text of the .p8 file."""
    app = owned_app(caller, app_id)
    return view_credentials(
        credentials.set_apns(app=app, team_id=team_id, key_id=key_id, bundle_id=bundle_id, private_key=private_key)
    )


@operation(
    "PUT", "/apps/{app_id}/push/web-push", Scope.ACCOUNT, slow=True, cost=20, example={"subject": "<your mailto: URL>"}
)
def set_web_push_credentials(
    caller: Caller, app_id: Id, subject: Short, private_key: PrivateKey | None = None
) -> PushCredentialsView:
    """Let the service push to my app's browsers. `subject` is a mailto: or https: URL at which I can be reached.

    Without a `private_key`, a VAPID key is made the first time and kept after that.
    """
    app = owned_app(caller, app_id)
    return view_credentials(credentials.set_web_push(app=app, subject=subject, private_key=private_key))


@operation("GET", "/apps/{app_id}/push-credentials", Scope.ACCOUNT)
def push_credentials(caller: Caller, app_id: Id) -> list[PushCredentialsView]:
    """List the push providers that my app has credentials for."""
    rows = PushCredentials.objects.filter(app=owned_app(caller, app_id)).order_by("provider")
    return [view_credentials(row) for row in rows]


@operation("DELETE", "/apps/{app_id}/push-credentials/{provider}", Scope.ACCOUNT)
def delete_push_credentials(caller: Caller, app_id: Id, provider: PushProvider) -> None:
    """Delete my app's credentials for one provider, and the devices that were registered with it."""
    credentials.remove(app=owned_app(caller, app_id), provider=provider)
