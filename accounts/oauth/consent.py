"""The page on which a player authorises an app."""

import re
from typing import Any
from urllib.parse import urlencode, urlsplit, urlunsplit

from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.utils.decorators import method_decorator
from django.utils.html import format_html
from django.utils.translation import gettext as _
from django.views import View
from oauth2_provider.exceptions import FatalClientError, OAuthToolkitError
from oauth2_provider.http import OAuth2ResponseRedirect
from oauth2_provider.settings import oauth2_settings
from oauth2_provider.views.mixins import OAuthLibMixin
from oauthlib.common import add_params_to_uri
from oauthlib.oauth2 import AccessDeniedError, InvalidRequestError

from accounts.oauth import errors
from accounts.oauth.endpoints import BAD_VALUE, is_valid_value
from accounts.oauth.openid import without_openid
from accounts.pages.layout import page, render_page
from whist_service.kernel.errors import Code, Refusal

_PARAMETERS = (
    "client_id",
    "response_type",
    "response_mode",
    "redirect_uri",
    "scope",
    "state",
    "code_challenge",
    "code_challenge_method",
)
_CHALLENGE = re.compile(r"[A-Za-z0-9_-]{43}")


@method_decorator(page, name="dispatch")
class ConsentPage(OAuthLibMixin, View):  # type: ignore[misc]
    """Asks for consent and grants it. The form posts to the same URL, so it grants exactly what it showed."""

    def get(self, request: HttpRequest) -> HttpResponse:
        _keep_known_parameters(request)
        try:
            scopes, asked = self._validate(request)
        except OAuthToolkitError as error:
            # Redirect only after a login, or this would be an open redirect.
            return _refuse(request, error.oauthlib_error) if request.user.is_authenticated else _log_in(request)
        if not request.user.is_authenticated:
            return _log_in(request)
        if request.method != "POST":
            return _ask(request, scopes, asked)
        if "allow" not in request.POST:
            return _refuse(request, AccessDeniedError(request=asked["request"]))
        credentials = {name: value for name, value in asked.items() if name in _PARAMETERS}
        uri, *_rest = self.create_authorization_response(request, " ".join(scopes), credentials, allow=True)
        return _back_to_app(asked["redirect_uri"], uri)

    post = get

    def _validate(self, request: HttpRequest) -> tuple[list[str], dict[str, Any]]:
        try:
            scopes, asked = self.validate_authorization_request(request)
        except FatalClientError as error:
            raise _invalid_request(errors.describe_fatal(error.oauthlib_error)) from None
        except ValueError:
            raise _invalid_request("Invalid redirect URI.") from None
        if asked["code_challenge_method"] != "S256" or not _CHALLENGE.fullmatch(asked["code_challenge"]):
            description = "Send code_challenge_method=S256, and a code_challenge of 43 Base64url characters."
            raise OAuthToolkitError(InvalidRequestError(description, request=asked["request"]))
        return list(dict.fromkeys(scopes)), asked


def _keep_known_parameters(request: HttpRequest) -> None:
    """Drops unknown and empty query parameters. RFC 6749, 3.1 treats an empty one, such as `scope=`, as absent."""
    known = [(name, value) for name in _PARAMETERS for value in request.GET.getlist(name)]
    if not all(is_valid_value(value) for _, value in known):
        raise _invalid_request(BAD_VALUE)
    known = [(name, without_openid(value) if name == "scope" else value) for name, value in known]
    request.META["QUERY_STRING"] = urlencode([(name, value) for name, value in known if value])


def _ask(request: HttpRequest, scopes: list[str], asked: dict[str, Any]) -> HttpResponse:
    app, destination = asked["request"].client, urlsplit(asked["redirect_uri"])
    return render_page(
        request,
        "consent",
        _("Let %(app)s use your account?") % {"app": app.name},
        app=app,
        website=format_html('<a href="{0}" target="_blank" rel="noreferrer nofollow">{0}</a>', app.website),
        abilities=[oauth2_settings.SCOPES[scope] for scope in scopes],
        destination=destination.hostname if destination.scheme == "https" else _("an app on this device"),
    )


def _log_in(request: HttpRequest) -> HttpResponse:
    return redirect_to_login(request.get_full_path())


def _refuse(request: HttpRequest, error: Any) -> HttpResponse:
    error.description = error.description or errors.describe(error.error)
    issuer = oauth2_settings.oauth2_authorization_server_issuer(request)
    answer, in_fragment = [*error.twotuples, ("iss", issuer)], request.GET.get("response_mode") == "fragment"
    return _back_to_app(error.redirect_uri, add_params_to_uri(error.redirect_uri, answer, in_fragment))


def _back_to_app(redirect_uri: str, with_answer: str) -> HttpResponse:
    """Redirects to the app. `redirect_uri` must already have been matched with the app's registered ones."""
    # OAuthLib rebuilds `myapp://` as `myapp:`, but Expo waits for a URI that starts with the one that it sent.
    parts = urlsplit(with_answer)
    uri = redirect_uri.partition("?")[0] + urlunsplit(("", "", "", parts.query, parts.fragment))
    response: HttpResponse = OAuth2ResponseRedirect(uri, [urlsplit(uri).scheme])
    return response


def _invalid_request(cause: str) -> Refusal:
    """The cause is for the developer, and stays in English."""
    fault = _("The app that sent you here made a mistake, which its developer must mend.")
    return Refusal(Code.INVALID, f"{fault} {cause}")
