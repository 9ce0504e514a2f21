"""URLs of a tournament's admin pages and of its page for players."""

from django.urls import reverse


def organiser_url(name: str, tournament_id: str, *args: object) -> str:
    # "desk-" is the released prefix of these URL names.
    route = "tournaments_tournament_change" if name == "run" else f"desk-{name}"
    return reverse(f"admin:{route}", args=(tournament_id, *args))


def play_url(tournament_id: str) -> str:
    return f"/play?tournament={tournament_id}"
