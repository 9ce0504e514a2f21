from django.urls import URLPattern, include, path, re_path
from django.views.i18n import set_language
from oauth2_provider.views.metadata import OAuthServerMetadataView

from accounts.oauth import openid
from accounts.oauth.consent import ConsentPage
from accounts.oauth.endpoints import RevocationEndpoint, TokenEndpoint
from accounts.pages import account, mailed_links, sign_in

# The toolkit finds its endpoints by these names.
_oauth: list[URLPattern] = [
    re_path(r"^oauth/authorize/?$", ConsentPage.as_view(), name="authorize"),
    re_path(r"^oauth/token/?$", TokenEndpoint.as_view(), name="token"),
    re_path(r"^oauth/revoke/?$", RevocationEndpoint.as_view(), name="revoke-token"),
    path(".well-known/oauth-authorization-server", OAuthServerMetadataView.as_view(), name="oauth-server-metadata"),
    path(".well-known/openid-configuration", openid.configuration, name="openid-configuration"),
    path(openid.KEYS_PATH, openid.keys, name="keys"),
]
_pages: list[URLPattern] = [
    path("", account.overview, name="account"),
    path("name", account.change_name, name="name"),
    path("email", account.change_email, name="email"),
    path("email/verification", account.resend_verification, name="resend-verification"),
    path("password", account.change_password, name="password"),
    path("revoke/<slug:token_id>", account.revoke, name="revoke"),
    path("export", account.download, name="export"),
    path("delete", account.delete, name="delete"),
    path("login", sign_in.log_in, name="login"),
    path("logout", sign_in.log_out, name="logout"),
    path("register", sign_in.register, name="register"),
    path("forgot-password", mailed_links.forgot_password, name="forgot-password"),
    path("reset-password", mailed_links.reset_password, name="reset-password"),
    path("verify-email", mailed_links.verify_email, name="verify-email"),
]

urlpatterns = [
    path("", include((_oauth, "oauth2_provider"))),
    path("account/language", set_language, name="set_language"),  # The admin's theme finds it by this name.
    path("account/", include((_pages, "accounts"))),
]
