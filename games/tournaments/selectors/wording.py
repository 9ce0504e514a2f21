"""The formats' text in the active language. Names that the API keeps in English are translated here for pages."""

from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from games.tournaments.formats import drive, standings
from games.tournaments.formats.base import Measure
from games.tournaments.formats.plan import FormatName, Plan
from games.tournaments.formats.text import Sentence
from games.tournaments.models import Tournament
from games.tournaments.selectors.views import BracketRoundView, PrizeListView
from whist_service.kernel.languages import number


def translated(sentence: Sentence) -> str:
    return _(sentence.text) % {name: number(value) for name, value in sentence.numbers.items()}


def sentences(*parts: str) -> str:
    """Join whole sentences, of which some may be empty."""
    return " ".join(part.strip() for part in parts if part)


def became(subject: object, old: str, new: str) -> str:
    return _("%(subject)s: %(old)s became %(new)s.") % {"subject": subject, "old": old, "new": new}


def stated_credit(plan: Plan) -> str:
    return translated(drive.credit_sentence(plan))


def measures(tournament: Tournament) -> list[Measure]:
    """Describe the score and the tie-breaks. Their names stay English, since programs may match them."""
    plan = tournament.plan
    explained = [Measure(each.name, _(each.explanation)) for each in tournament.system.measures(plan)]
    if plan.format is FormatName.DRIVE and not plan.self_scored:
        explained[0] = Measure(explained[0].name, f"{_(drive.ALL_HANDS)} {stated_credit(plan)}")
    return explained


def prize_title(prize: PrizeListView | standings.Prize) -> str:
    return standings.prize_title(prize.kind, prize.direction, prize.category, _)


def bracket_title(played: BracketRoundView) -> str:
    return knockout_round(2 * len(played.ties))


def knockout_round(lines: int) -> str:
    named = {2: pgettext("knockout", "Final"), 4: _("Semi-finals"), 8: _("Quarter-finals")}
    return named.get(lines) or _("Last %(count)d") % {"count": lines}
