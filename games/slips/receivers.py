"""Fills the tournament's pages: a code on each table card, and the results that wait on the organiser's pages."""

from typing import Any

import segno
from django.template.loader import render_to_string
from django.urls import reverse

from games.slips import selectors, services
from games.slips.codes import HallTable
from games.tournaments.selectors.progress import Progress
from games.tournaments.selectors.seating import result_view, side_view
from games.tournaments.services.scoring import read_sheet
from games.tournaments.slots import fills
from whist_service.kernel.hall_address import address_for_phones


@fills("table_card")
def table_code(context: dict[str, Any]) -> str:
    tournament = context["tournament"]
    if not (selectors.suits_phones(tournament) and (phones := services.phones_of(tournament)).enabled):
        return ""
    if not (address := address_for_phones(context["request"])):
        return render_to_string("slips/card.html")
    url = address + reverse("slips:table", args=[HallTable(phones, context["match"].table_number).code])
    picture = segno.make_qr(url, error="m").svg_inline(omitsize=True, light="#fff", svgclass=None, lineclass=None)
    return render_to_string("slips/card.html", {"url": url, "picture": picture})


@fills("run")
def run_panel(context: dict[str, Any]) -> str:
    tournament = context["tournament"]
    if not selectors.suits_phones(tournament):
        return ""
    state = {"is_on": selectors.phones_are_on(tournament), "address": address_for_phones(context["request"])}
    return render_to_string("slips/run.html", _waiting(context) | state)


@fills("scores")
def scores_panel(context: dict[str, Any]) -> str:
    waiting = _waiting(context)
    return render_to_string("slips/scores.html", waiting, context["request"]) if waiting["rows"] else ""


def _waiting(context: dict[str, Any]) -> dict[str, Any]:
    tournament = context["tournament"]
    progress, slips = Progress(tournament), selectors.waiting_slips(tournament)
    rows = [
        {
            "slip": slip,
            "ns": side_view(progress, slip.match.ns).name,
            "ew": side_view(progress, slip.match.ew).name,
            "result": result_view(progress, read_sheet(tournament, slip.lines)),
        }
        for slip in slips
    ]
    return {"tournament": tournament, "rows": rows, "undisputed": [slip.shown for slip in slips if not slip.disputed]}
