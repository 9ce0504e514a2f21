"""Template filters for trumps, names and results, and a tag for admin URLs."""

from django import template
from django.utils.html import format_html_join

from games.rules.cards import Trump
from games.rules.seats import Tally
from games.tournaments import links
from games.tournaments.selectors.views import MatchResultView

_TRUMPS = {Trump.S: "♠", Trump.H: "♥", Trump.D: "♦", Trump.C: "♣", Trump.NT: "NT"}

register = template.Library()


@register.filter
def suit(trump: Trump | None) -> str:
    return _TRUMPS[trump] if trump else ""


@register.filter
def tally(both: Tally) -> str:
    return f"{both.ns}–{both.ew}"


@register.filter
def partners(names: str) -> str:
    """Wrap each of a pair's names in a span, so that a line breaks between them and not inside one."""
    *others, last = names.split(" & ")
    return format_html_join(
        " ", '<span class="person">{}{}</span>', [*((name, "\N{NO-BREAK SPACE}&") for name in others), (last, "")]
    )


@register.filter
def scoreline(result: MatchResultView) -> str:
    if result.forfeit:
        return f"{'-'.join(result.forfeit)} forfeit"
    return tally(result.score) if result.hands else "Not played"


@register.simple_tag(takes_context=True)
def organiser_url(context: template.Context, page: str, *args: object) -> str:
    return links.organiser_url(page, context["tournament"].pk, *args)
