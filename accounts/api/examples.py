"""The player in the OpenAPI document's examples."""

from accounts.api.sign_in import create_guest, log_in, register
from accounts.models import User
from accounts.views import SignInView, UserView, view_user
from whist_service.kernel.api.openapi_examples import WHEN, Answers, example_answers

_TOKEN = "<a secret token>"


def guest() -> User:
    return User(id="mfrggzdfmztwq2lknnwg23tp", name="Ada", created_at=WHEN)


@example_answers
def _signing_in() -> Answers:
    account = guest()
    account.username = "ada"
    return {
        create_guest: SignInView(_TOKEN, view_user(guest())),
        register: SignInView(_TOKEN, view_user(account)),
        log_in: SignInView(_TOKEN, view_user(account)),
        UserView: view_user(account),
    }
