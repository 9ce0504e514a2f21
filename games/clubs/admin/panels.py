"""What clubs add to the admin's home page and to a tournament's pages."""

from typing import Any

from django.template.loader import render_to_string

from games.clubs.selectors.access import organised_by
from games.tournaments.slots import fills

_MAX_AT_HOME = 12


@fills("home")
def clubs_at_home(context: dict[str, Any]) -> str:
    clubs = organised_by(context["user"])
    return render_to_string("clubs/admin/home.html", {"clubs": clubs[:_MAX_AT_HOME], "perms": context["perms"]})


@fills("run")
@fills("entrants")
def club_of_tournament(context: dict[str, Any]) -> str:
    tournament = context["tournament"]
    if (club := organised_by(context["user"]).filter(evenings__tournament=tournament).first()) is None:
        return ""
    return render_to_string("clubs/admin/evening_bar.html", {"club": club, "tournament": tournament})
