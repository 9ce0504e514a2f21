"""Middleware that shows an uncaught `Refusal` as an error page, such as a rate limit at the admin's login."""

from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin

from accounts.pages.layout import render_page
from whist_service.kernel.errors import Refusal, refusal_for


class RefusalPages(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        if (refusal := refusal_for(exception)) is None:
            return None
        title = "Please wait" if refusal.retry_after else "That can't be done"
        response = render_page(request, "notice", title, status=refusal.code.status, text=error_text(refusal))
        if refusal.retry_after:
            response["Retry-After"] = refusal.retry_after
        return response


def error_text(refusal: Refusal) -> str:
    cause = refusal.detail.removeprefix(f"{refusal.field}: ")
    return cause[:1].upper() + cause[1:]
