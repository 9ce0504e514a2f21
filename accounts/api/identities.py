"""Signing in with OpenID Connect ID tokens: an app's providers, and a player's identities."""

from typing import Annotated

from msgspec import Meta

from accounts.api.inputs import Device, Name
from accounts.identities import id_tokens, providers, services
from accounts.identities.views import IdentityProviderView, IdentityView, view_identity, view_provider
from accounts.models import MAX_NAME_LENGTH, MAX_SUBJECT_LENGTH
from accounts.registered_apps import app_of_client, owned_app
from accounts.services import user_of
from accounts.views import SignInView, view_user
from whist_service.kernel.api.operations import operation
from whist_service.kernel.callers import Caller, Scope
from whist_service.kernel.errors import Code
from whist_service.kernel.ids import Id
from whist_service.kernel.paging import DEFAULT_LIMIT, Cursor, Limit, Page, paginate

ProviderName = Annotated[str, Meta(max_length=MAX_NAME_LENGTH, description="Your own name for it, such as `google`.")]
Issuer = Annotated[str, Meta(max_length=MAX_SUBJECT_LENGTH, description="The `iss` of its tokens.")]
Audience = Annotated[str, Meta(min_length=1, max_length=255, description="The `aud` of its tokens for your app.")]
Audiences = Annotated[
    list[Audience], Meta(min_length=1, max_length=20, description="A token must be for one of these.")
]
JwksUrl = Annotated[str, Meta(max_length=2000, description="Where it publishes its keys.")]
ClientId = Annotated[str, Meta(max_length=255, description="The `client_id` of your app at this service.")]
IdToken = Annotated[str, Meta(max_length=16_384)]
Nonce = Annotated[str, Meta(max_length=1000, description="The token's nonce must be this, or its SHA-256 in hex.")]
_PROVIDER = "/apps/{app_id}/identity-providers/{name}"


# GraphQL has no "text or list" type, but takes one value wherever it takes a list. So it gets a field of its own.
@operation(
    "PUT",
    _PROVIDER,
    Scope.ACCOUNT,
    graphql=("setIdentityProvider",),
    example={"issuer": "<its issuer>", "audience": "<your app's id there>", "jwks_url": "<the URL of its keys>"},
)
def put_identity_provider(
    caller: Caller, app_id: Id, name: ProviderName, issuer: Issuer, audience: Audience | Audiences, jwks_url: JwksUrl
) -> IdentityProviderView:
    """Let a provider's ID tokens sign players in to one of my apps. This replaces the provider of the same name."""
    audiences = [audience] if isinstance(audience, str) else audience
    return set_identity_provider(caller, app_id, name, issuer, audiences, jwks_url)


@operation("PUT", None, Scope.ACCOUNT)
def set_identity_provider(
    caller: Caller, app_id: Id, name: ProviderName, issuer: Issuer, audience: Audiences, jwks_url: JwksUrl
) -> IdentityProviderView:
    """Let a provider's ID tokens sign players in to one of my apps. This replaces the provider of the same name."""
    app = owned_app(caller, app_id)
    return view_provider(providers.save(app=app, name=name, issuer=issuer, audiences=audience, jwks_url=jwks_url))


@operation("GET", "/apps/{app_id}/identity-providers", Scope.ACCOUNT)
def identity_providers(
    caller: Caller, app_id: Id, cursor: Cursor | None = None, limit: Limit = DEFAULT_LIMIT
) -> Page[IdentityProviderView]:
    """List the identity providers of one of my apps, by name."""
    return paginate(owned_app(caller, app_id).identity_providers.all(), "name", cursor, limit, view_provider)


@operation("DELETE", _PROVIDER, Scope.ACCOUNT)
def delete_identity_provider(caller: Caller, app_id: Id, name: ProviderName) -> None:
    """Stop accepting a provider's ID tokens. Its players keep their identities, and the tokens that they have."""
    providers.delete(app=owned_app(caller, app_id), name=name)


@operation(
    "POST",
    "/auth/id-token",
    None,
    external=True,
    errors=(Code.UNAUTHENTICATED,),
    example={"client_id": "<your app's client id>", "id_token": "<the provider's ID token>"},
)
def sign_in_with_id_token(
    caller: Caller,
    client_id: ClientId,
    id_token: IdToken,
    nonce: Nonce | None = None,
    name: Name | None = None,
    device: Device = "",
) -> SignInView:
    """Trade a provider's ID token for a token of an app, with the scopes `read` and `play`.

    The first sign-in makes a player, called `name`. With a guest's token, that guest becomes the player.
    """
    claims = id_tokens.verify(app := app_of_client(client_id), id_token, nonce)
    user, token = services.sign_in(caller=caller, app=app, claims=claims, name=name, device=device)
    return SignInView(token, view_user(user, with_email=False))


@operation(
    "POST",
    "/me/identities",
    Scope.ACCOUNT,
    app_players=True,
    status=201,
    external=True,
    example={"client_id": "<your app's client id>", "id_token": "<the provider's ID token>"},
)
def link_identity(caller: Caller, client_id: ClientId, id_token: IdToken, nonce: Nonce | None = None) -> IdentityView:
    """Let an identity sign in as me through an app. That app's developer can then read and play as me."""
    claims = id_tokens.verify(app := app_of_client(client_id), id_token, nonce)
    return view_identity(services.link(user=user_of(caller), app=app, claims=claims))


@operation("GET", "/me/identities", Scope.ACCOUNT, app_players=True)
def my_identities(caller: Caller, cursor: Cursor | None = None, limit: Limit = DEFAULT_LIMIT) -> Page[IdentityView]:
    """List my identities, newest first."""
    return paginate(services.identities_of(user_of(caller)), "-created_at", cursor, limit, view_identity)


@operation("DELETE", "/me/identities/{identity_id}", Scope.ACCOUNT, app_players=True)
def unlink_identity(caller: Caller, identity_id: Id) -> None:
    """Unlink an identity, and sign out my other devices that signed in through its app without OAuth."""
    services.unlink(user=user_of(caller), identity_id=identity_id, keep_token_id=caller.credential_id)
