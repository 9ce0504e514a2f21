"""Signing up, signing in and resetting a password."""

from django.db import transaction

from accounts import backends, emails, passwords, services, signals, tokens
from accounts.api.inputs import PASSWORD_COST, Device, Email, MailedCode, Name, Password, Username
from accounts.models import Token, User
from accounts.views import SignInView, view_user
from whist_service.kernel.api.operations import operation
from whist_service.kernel.api.policies import require_scope
from whist_service.kernel.callers import Caller, Scope
from whist_service.kernel.errors import Code, Refusal

_ACCOUNT = {"username": "ada", "password": "queen of trumps"}


@operation("POST", "/auth/guest", None, status=201, example={"name": "Ada"})
def create_guest(caller: Caller, name: Name | None = None, device: Device = "") -> SignInView:
    """Create a guest, who can play at once without registering."""
    user, token = services.create_guest(name=name, address=caller.address, device=device)
    return SignInView(token, view_user(user))


@operation(
    "POST",
    "/auth/register",
    None,
    status=201,
    cost=PASSWORD_COST,
    slow=True,
    errors=(Code.UNAUTHENTICATED,),
    example=_ACCOUNT,
)
def register(
    caller: Caller, username: Username, password: Password, email: Email | None = None, device: Device = ""
) -> SignInView:
    """Create an account. With a guest's token, that guest becomes the account and keeps the token."""
    if caller.token_fault:  # Going on would silently leave a guest's games behind.
        raise Refusal(
            Code.UNAUTHENTICATED, f"{caller.token_fault} To make a new account, send no Authorization header."
        )
    guest = None
    if caller.user_id and (current := services.user_of(caller)).is_guest:
        require_scope(caller, Scope.ACCOUNT)
        guest = current
    user = services.register(guest=guest, username=username, password=password, email=email, address=caller.address)
    if guest and device:
        Token.objects.filter(pk=caller.credential_id).update(label=device)
    return SignInView(caller.token if guest else tokens.issue(user, device), view_user(user))


@operation("POST", "/auth/login", None, cost=PASSWORD_COST, slow=True, errors=(Code.UNAUTHENTICATED,), example=_ACCOUNT)
def log_in(caller: Caller, username: Username, password: Password, device: Device = "") -> SignInView:
    """Get a new session token for an account. With a guest's session token, the account gets that guest's games."""
    user = backends.check_credentials(username=username, password=password, address=caller.address)
    with transaction.atomic():
        if caller.user_id and Scope.ACCOUNT in caller.scopes:
            held = services.lock_users([caller.user_id, user.id])
            if (guest := held.get(caller.user_id)) and guest.is_guest:
                signals.guest_signed_in.send(User, guest=guest, user=user, app_id="")
        return SignInView(tokens.issue(user, device), view_user(user))


@operation("POST", "/auth/logout", None, any_token=True, servers="too")
def log_out(caller: Caller) -> None:
    """Revoke the token that this request carries, of whatever kind."""
    Token.objects.filter(pk=caller.credential_id).delete()


@operation("POST", "/auth/verify-email", None, example={"code": "<the code in the mail>"})
def verify_email(caller: Caller, code: MailedCode) -> None:
    """Confirm an email address. The link in the mail does the same."""
    emails.verify(code=code)


@operation("POST", "/auth/forgot-password", None, example={"email": "<your email address>"})
def forgot_password(caller: Caller, email: Email) -> None:
    """Mail a link for choosing a new password. The response doesn't reveal whether the address has an account."""
    passwords.request_reset(email=email, address=caller.address)


@operation(
    "POST",
    "/auth/reset-password",
    None,
    cost=PASSWORD_COST,
    slow=True,
    example={"code": "<the code in the mail>", "new_password": "<a new password>"},
)
def reset_password(caller: Caller, code: MailedCode, new_password: Password) -> None:
    """Choose a new password, and revoke every token of the account. The link in the mail does the same."""
    passwords.reset(code=code, new_password=new_password)
