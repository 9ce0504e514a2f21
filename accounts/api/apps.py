"""A developer's own OAuth 2 clients."""

from typing import Annotated

from django.db import transaction
from msgspec import Meta

from accounts import app_deletion, registered_apps, services
from accounts.models import MAX_NAME_LENGTH
from accounts.registered_apps import owned_app
from accounts.views import AppView, ClientType, view_app
from whist_service.kernel.api.operations import operation
from whist_service.kernel.callers import Caller, Scope
from whist_service.kernel.ids import Id
from whist_service.kernel.paging import DEFAULT_LIMIT, Cursor, Limit, Page, paginate

AppName = Annotated[str, Meta(min_length=1, max_length=MAX_NAME_LENGTH, description="Shown on the consent page.")]
Website = Annotated[str, Meta(max_length=200)]
RedirectUris = Annotated[
    list[Annotated[str, Meta(max_length=1000)]],
    Meta(max_length=20, description="https, http on loopback (any port), or the app's own scheme."),
]
KeepsToItself = Annotated[bool, Meta(description="The players whom this app made meet only each other.")]
AvatarHosts = Annotated[
    list[Annotated[str, Meta(max_length=253)]],
    Meta(max_length=20, description="Where its players' avatars may be. `.example.com` covers its subdomains."),
]


@operation(
    "POST",
    "/apps",
    Scope.ACCOUNT,
    status=201,
    example={"name": "My app", "redirect_uris": ["com.example.whist:/signed-in"]},
)
def register_app(
    caller: Caller,
    name: AppName,
    redirect_uris: RedirectUris | None = None,
    client_type: ClientType = ClientType.PUBLIC,
    website: Website = "",
) -> AppView:
    """Register an app. It needs `redirect_uris` only if players are to authorise it through OAuth 2."""
    developer = services.account_of(caller)
    app, secret = registered_apps.register(
        developer=developer, name=name, redirect_uris=redirect_uris or [], client_type=client_type, website=website
    )
    return view_app(app, secret)


@operation("GET", "/apps", Scope.ACCOUNT)
def my_apps(caller: Caller, cursor: Cursor | None = None, limit: Limit = DEFAULT_LIMIT) -> Page[AppView]:
    """List the apps that I have registered, newest first."""
    return paginate(registered_apps.apps_of(caller.user_id), "-created", cursor, limit, view_app)


@operation("GET", "/apps/{app_id}", Scope.ACCOUNT)
def app(caller: Caller, app_id: Id) -> AppView:
    """Get one of my apps."""
    return view_app(owned_app(caller, app_id))


@operation("PATCH", "/apps/{app_id}", Scope.ACCOUNT, example={"name": "My app"})
def update_app(
    caller: Caller,
    app_id: Id,
    name: AppName | None = None,
    redirect_uris: RedirectUris | None = None,
    website: Website | None = None,
    keeps_to_itself: KeepsToItself | None = None,
    avatar_hosts: AvatarHosts | None = None,
    client_type: ClientType | None = None,
) -> AppView:
    """Change one of my apps. One that becomes confidential gets its secret, and one that becomes public loses it."""
    mine = owned_app(caller, app_id)
    with transaction.atomic():
        registered_apps.update(
            app=mine,
            name=name,
            redirect_uris=redirect_uris,
            website=website,
            keeps_to_itself=keeps_to_itself,
            avatar_hosts=avatar_hosts,
        )
        return view_app(mine, client_type and registered_apps.set_client_type(app=mine, client_type=client_type))


@operation("POST", "/apps/{app_id}/secret", Scope.ACCOUNT)
def renew_app_secret(caller: Caller, app_id: Id) -> AppView:
    """Give a confidential app a new secret. The old one stops working at once."""
    mine = owned_app(caller, app_id)
    return view_app(mine, registered_apps.renew_secret(app=mine))


@operation("DELETE", "/apps/{app_id}", Scope.ACCOUNT, slow=True)
def delete_app(caller: Caller, app_id: Id, delete_players: bool = False) -> None:
    """Delete one of my apps, and every token that it was given. If it has made players, confirm their deletion."""
    app_deletion.delete_app(app=owned_app(caller, app_id), with_players=delete_players)
