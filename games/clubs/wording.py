"""The words that a club's pages and files share."""

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from accounts.fields import DELETED_NAME
from games.clubs.league import LeagueRanking
from games.clubs.models import Season
from games.clubs.selectors.views import LeagueTableView, MemberView


def label(member: MemberView) -> str:
    if member.name is None:
        return _("Player %(number)d") % {"number": member.number}
    return _("Deleted player") if member.name == DELETED_NAME else member.name


def score_title(season: Season) -> str:
    titles = {LeagueRanking.TOTAL: _("Total"), LeagueRanking.AVERAGE: _("Average"), LeagueRanking.PLACES: _("Points")}
    return titles[LeagueRanking(season.ranking)]


def rules(season: Season, table: LeagueTableView) -> list[str]:
    """Say how the table is worked out, so that a member can check it."""
    percent = _("Each evening gives a percentage: 50 times your score, divided by that evening's average score.")
    lines = {
        LeagueRanking.TOTAL: [percent, _("The percentages are added up.")],
        LeagueRanking.AVERAGE: [percent, _("The table ranks by their average.")],
        LeagueRanking.PLACES: [
            _("Each evening gives points for your place: 100 to the winner, and less by equal steps.")
        ],
    }[LeagueRanking(season.ranking)]
    if count := season.best_of:
        best = ngettext("Only your best evening counts.", "Your best %(count)d evenings count.", count)
        lines.append(best % {"count": count})
    if (count := table.evenings_needed) > 1:
        lines.append(_("You need %(count)d evenings for a place.") % {"count": count})
    if any(row.member.is_guest and row.rank is None for row in table.rows):
        lines.append(_("Guests get no place."))
    return lines
