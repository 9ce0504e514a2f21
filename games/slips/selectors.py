"""Reads which match a table is playing, and the slips that wait."""

import hashlib

from django.db.models import Count, Q, QuerySet
from django.utils.translation import gettext as _

from games.slips.codes import HallTable
from games.slips.models import Phones, Slip
from games.tournaments.models import Match, Tournament


def suits_phones(tournament: Tournament) -> bool:
    """Whether its tables have results to send. Where players keep their own cards, they have none."""
    return not (tournament.is_online or tournament.self_scored or tournament.is_over)


def phones_are_on(tournament: Tournament) -> bool:
    return not Phones.objects.filter(tournament=tournament, enabled=False).exists()


def why_closed(table: HallTable) -> str:
    """Say why a table's code takes no result. It is empty if it does."""
    if table.tournament.is_over:
        return _("The evening is over. Thank you for playing!")
    if not (table.phones.enabled and suits_phones(table.tournament)):
        return _("Phones are not in use now. Give your result to the organiser.")
    return ""


def match_at(table: HallTable) -> Match | None:
    """Return the table's match in the latest round."""
    return _latest_matches(table.tournament).filter(table_number=table.number).first()


def earlier_results(match: Match) -> int:
    """Count the results that a match from this module has had. If it has none now, the organiser took them out."""
    return int(match.result_count)  # type: ignore[attr-defined]


def draw_of(match: Match) -> str:
    """Identify a match as a phone saw it. A new round, a new draw, a swap and any stored result all change this."""
    facts = (match.pk, match.round.paired_at.timestamp(), match.ns, match.ew, match.board_set, earlier_results(match))
    return hashlib.blake2b(repr(facts).encode(), digest_size=16).hexdigest()


def slip_of(match: Match) -> Slip | None:
    slip: Slip | None = getattr(match, "slip", None)
    return slip if slip and match.result_id is None and slip.draw == draw_of(match) else None


def waiting_slips(tournament: Tournament) -> list[Slip]:
    matches = _latest_matches(tournament).exclude(slip=None).order_by("table_number")
    return [slip for match in matches if (slip := slip_of(match))] if suits_phones(tournament) else []


def may_see(tournament: Tournament, slip: Slip, phone: str) -> bool:
    """In duplicate, a pair that has moved on still has this table's code, and may have its boards to play."""
    return not tournament.system.uses_boards or phone in (slip.sender, slip.checker)


def change_mark(table: HallTable) -> str:
    """A text that differs whenever the table's page may. It is all that a poll costs while nothing happens."""
    logged = table.tournament.audit_log.values_list("pk", flat=True).first()
    slips = Slip.objects.filter(match__round__tournament=table.tournament, match__table_number=table.number)
    facts = (logged, list(slips.order_by("pk").values_list("stamp", "disputed", "checker")))
    return hashlib.blake2b(repr(facts).encode(), digest_size=8).hexdigest()


def _latest_matches(tournament: Tournament) -> QuerySet[Match]:
    latest = Match.objects.filter(round__in=tournament.rounds.order_by("-number").values("pk")[:1])
    # An early finish gives each open match an empty result, which reopening takes away again.
    counted = latest.annotate(result_count=Count("versions", filter=Q(versions__cut_short=False)))
    return counted.select_related("round", "slip")
