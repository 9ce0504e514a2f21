"""The page that a table's code opens. It needs no account: the code is the permission."""

import re

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import translation
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods

from games.rules.seats import Team
from games.slips import selectors, services
from games.slips.codes import HallTable, table_with
from games.slips.table_page import TablePage
from games.tournaments.admin.score_sheet import MatchSheet
from whist_service.kernel import limits
from whist_service.kernel.errors import Code, Refusal
from whist_service.kernel.ids import ID_LENGTH, new_id
from whist_service.kernel.languages import page_language

PHONE_COOKIE = "whist_phone"
# For each table and not each address, since a hall's phones share one.
MAX_SENDS_A_MINUTE = 30
_COOKIE_SECONDS = 30 * 24 * 3600
_PHONE = re.compile(f"[a-z2-7]{{{ID_LENGTH}}}")


class _WrongBoxes(Refusal):
    def __init__(self, sheet: MatchSheet, detail: str) -> None:
        super().__init__(Code.INVALID, detail)
        self.sheet = sheet


# Another site can't know the code, and its request would lack the cookie. A token could go stale in a long outage.
@csrf_exempt
@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def table_page(request: HttpRequest, code: str) -> HttpResponse:
    if (table := table_with(code)) is None:
        return render(request, "slips/table.html", status=404)
    cookie = request.COOKIES.get(PHONE_COOKIE, "")
    phone = cookie if _PHONE.fullmatch(cookie) else ""
    with translation.override(language := page_language(request, table.tournament.language)):
        if request.method != "POST":
            response = _show(request, table, phone)
        else:
            try:
                _act(request, table, phone)
                response = redirect(request.get_full_path())
            except Refusal as refusal:
                response = _show(request, table, phone, refusal)
    response["Content-Language"] = language
    if not phone:
        secure = settings.SESSION_COOKIE_SECURE
        response.set_cookie(PHONE_COOKIE, new_id(), _COOKIE_SECONDS, secure=secure, httponly=True, samesite="Lax")
    return response


def _show(request: HttpRequest, table: HallTable, phone: str, refusal: Refusal | None = None) -> HttpResponse:
    mark = selectors.change_mark(table)  # Before the rest is read, so that a poll misses no change.
    if not refusal and request.headers.get("X-Shown") == mark:
        return HttpResponse(status=204)
    page = TablePage(table, phone or new_id(), as_total=request.GET.get("by") == "total")
    if isinstance(refusal, _WrongBoxes) and page.sheet and page.draw == request.POST.get("draw"):
        page.sheet = refusal.sheet
    context = {"page": page, "tournament": table.tournament, "mark": mark, "refusal": refusal}
    return render(request, "slips/table.html", context, status=refusal.code.status if refusal else 200)


def _act(request: HttpRequest, table: HallTable, phone: str) -> None:
    if not phone:
        raise Refusal(Code.FORBIDDEN, _("This page needs cookies. Allow them, and send again."))
    limits.spend(gettext_noop("sends from this table"), table.code, MAX_SENDS_A_MINUTE, 60)
    sent = request.POST
    draw, shown = sent.get("draw", ""), sent.get("shown", "")
    match sent.get("do"):
        case "send":
            _send(request, table, phone, draw)
        case "reveal":
            services.reveal(table=table, phone=phone, draw=draw, pin=sent.get("pin", ""))
        case "confirm":
            services.confirm(table=table, phone=phone, draw=draw, shown=shown)
        case "dispute":
            services.dispute(table=table, phone=phone, draw=draw, shown=shown)
        case _:
            raise Refusal(Code.INVALID, "`do` must be send, reveal, confirm or dispute.")


def _send(request: HttpRequest, table: HallTable, phone: str, draw: str) -> None:
    page = TablePage(table, phone, as_total=False)
    if page.closed:
        raise Refusal(Code.WRONG_PHASE, page.closed)
    if page.match is None or page.match.finished or page.draw != draw:
        raise services.too_late(page.stored)
    sheet = MatchSheet(table.tournament, page.match, {k: request.POST.get(k, "") for k in request.POST}, as_total=False)
    if (lines := sheet.lines()) is None:
        raise _WrongBoxes(sheet, sheet.error)
    if (side := Team.__members__.get(request.POST.get("side", ""))) is None:
        raise _WrongBoxes(sheet, _("Say which side you are."))
    services.send(table=table, phone=phone, draw=draw, seen=request.POST.get("seen", ""), side=side, lines=lines)
