"""The caller's own account."""

from typing import Annotated

from msgspec import Meta

from accounts import emails, passwords, services
from accounts.api.inputs import PASSWORD_COST, Email, Name, Password
from accounts.export import DataExport, export
from accounts.views import UserView, view_user
from whist_service.kernel.api.operations import operation
from whist_service.kernel.callers import Caller, Scope

IsBot = Annotated[bool, Meta(description="A program plays through this account. Only staff can undo it.")]


@operation("GET", "/me", Scope.READ)
def me(caller: Caller) -> UserView:
    """Get my account."""
    return view_user(services.user_of(caller), with_email=Scope.ACCOUNT in caller.scopes)


@operation("PATCH", "/me", Scope.ACCOUNT, app_players=True, example={"name": "Ada"})
def update_me(caller: Caller, name: Name | None = None, is_bot: IsBot | None = None) -> UserView:
    """Change my name, or mark me as a bot. A game in progress keeps what it started with."""
    services.update_profile(user=(user := services.user_of(caller)), name=name, is_bot=is_bot)
    return view_user(user)


@operation("DELETE", "/me", Scope.ACCOUNT, app_players=True, slow=True)
def delete_me(caller: Caller) -> None:
    """Delete my account. My games stay for the other players, without my name.

    It is a `conflict` for the last superuser, the only organiser of a club or of an unfinished tournament, and the
    developer of an app that has players. The error says how to go on.
    """
    services.delete_account(user=services.user_of(caller))


@operation(
    "PUT",
    "/me/email",
    Scope.ACCOUNT,
    cost=PASSWORD_COST,
    slow=True,
    example={"email": "<your email address>", "password": "<your password>"},
)
def change_email(caller: Caller, email: Email | None, password: Password) -> UserView:
    """Set my email address, and send it a confirmation link. Null removes the address."""
    passwords.confirm(user=(user := services.account_of(caller)), password=password, address=caller.address)
    emails.set_email(user=user, email=email)
    return view_user(user)


@operation("POST", "/me/email/verification", Scope.ACCOUNT)
def resend_verification(caller: Caller) -> None:
    """Send the confirmation link for my email address again."""
    emails.send_verification(user=services.account_of(caller))


@operation(
    "POST",
    "/me/password",
    Scope.ACCOUNT,
    cost=PASSWORD_COST,
    slow=True,
    example={"password": "<your password>", "new_password": "<a new password>"},
)
def change_password(caller: Caller, password: Password, new_password: Password) -> None:
    """Change my password, and revoke my other session tokens."""
    passwords.confirm(user=(user := services.account_of(caller)), password=password, address=caller.address)
    passwords.change(user=user, new_password=new_password, keep_token_id=caller.credential_id)


@operation("GET", "/me/export", Scope.ACCOUNT, app_players=True, slow=True)
def export_my_data(caller: Caller) -> DataExport:
    """Export all the data that the service holds about me."""
    return export(services.user_of(caller))
