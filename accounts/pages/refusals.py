"""Middleware that shows an uncaught `Refusal` or `PermissionDenied` as an error page, such as a rate limit."""

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext as _

from accounts.authentication import Suspended
from accounts.pages.layout import render_page
from accounts.pages.onward import asking_app
from whist_service.kernel.errors import Refusal, refusal_for


class RefusalPages(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        if isinstance(exception, PermissionDenied):
            text = _("Your account may not open this page. Ask whoever runs this service.")
            return render_page(request, "error", _("Forbidden"), status=403, text=text)
        if isinstance(exception, Suspended):
            return suspended_page(request)
        if (refusal := refusal_for(exception)) is None:
            return None
        title = _("Please wait") if refusal.retry_after else _("That can't be done")
        response = render_page(request, "notice", title, status=refusal.code.status, text=error_text(refusal))
        if refusal.retry_after:
            response["Retry-After"] = refusal.retry_after
        return response


def suspended_page(request: HttpRequest) -> HttpResponse:
    return render_page(request, "suspended", _("This account is suspended"), status=403, app=asking_app(request))


def error_text(refusal: Refusal) -> str:
    cause = refusal.detail.removeprefix(f"{refusal.field}: ")
    return cause[:1].upper() + cause[1:]
