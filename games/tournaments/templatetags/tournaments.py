"""Template filters for trumps, names, results and lists, and a tag for admin URLs."""

from django import template
from django.utils.html import format_html_join
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from games.rules.cards import Trump
from games.rules.seats import Tally
from games.tournaments import links, slots
from games.tournaments.public import tables, wording
from games.tournaments.selectors.board_results import TableResult
from games.tournaments.selectors.hands import hand_summary
from games.tournaments.selectors.views import MatchResultView

_TRUMPS = {Trump.S: "♠", Trump.H: "♥", Trump.D: "♦", Trump.C: "♣"}

register = template.Library()
register.filter("standings_tables", tables.standings_tables)
register.filter("prize_tables", tables.prize_tables)
register.filter("prize_rule", wording.prize_rule)
register.filter("seat", wording.seat_letter)
register.filter("side", wording.side_letters)
register.filter("board_range", wording.board_range)
register.filter("tables", wording.tables)


@register.filter
def suit(trump: Trump | None) -> str:
    return _TRUMPS.get(trump, pgettext("no trumps", "NT")) if trump else ""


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
        return _("%(side)s forfeit") % {"side": wording.side_letters(result.forfeit)}
    if result.hands:
        return tally(result.score)
    return _("No score") if result.cut_short else _("Not played")


@register.filter
def aligned(score: str) -> str:
    """Pad a scoreline, so that the dashes of a column stand under each other."""
    ns, dash, ew = score.partition("–")
    return ns + dash + ew.ljust(2, "\N{FIGURE SPACE}") if dash else score


@register.filter
def bid(result: TableResult) -> str:
    if result.bidder:
        return _("Grand %(seat)s") % {"seat": wording.seat_letter(result.bidder)}
    if result.pairs[0].tricks is None:
        return _("Walkover")
    return _("Pass") if result.contract else ""


@register.filter
def has_details(result: MatchResultView | None) -> bool:
    """Whether its hands have bids or honours, without which the score can't be checked."""
    return result is not None and any(hand.contract or hand.honours.total for hand in result.hands)


@register.filter
def hands(result: MatchResultView) -> str:
    return format_html_join("; ", '<span class="hand-summary">{}</span>', ([hand_summary(h)] for h in result.hands))


@register.simple_tag(takes_context=True)
def organiser_url(context: template.Context, page: str, *args: object) -> str:
    return links.organiser_url(page, context["tournament"].pk, *args)


@register.simple_tag(takes_context=True)
def slot(context: template.Context, name: slots.Slot) -> str:
    return slots.filled(name, {str(key): value for key, value in context.flatten().items()})
