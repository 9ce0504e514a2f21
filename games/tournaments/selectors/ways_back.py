"""Whether a step can be taken back, and if not, what works instead. Services refuse, and pages offer, by these."""

from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from games.tournaments.models import CardTotals, Match, Round, RoundStatus, Tournament, TournamentStatus
from games.tournaments.selectors.wording import sentences
from whist_service.kernel.errors import Code, Refusal


def has_begun(tournament: Tournament, paired: Round) -> bool:
    if tournament.is_online:
        return paired.status != RoundStatus.PAIRED
    if tournament.self_scored:
        return CardTotals.objects.filter(entry__tournament=tournament).exists()
    return paired.matches.exclude(result=None).exists()


def has_score(match: Match) -> bool:
    """Whether a match has a result, other than the empty one that the tournament's end gave it."""
    return match.result is not None and (not match.result.cut_short or bool(match.result.outcome.hands))


def not_paired(number: int) -> Refusal:
    return Refusal(Code.NOT_FOUND, _("Round %(number)d has not been paired.") % {"number": number})


def why_over(tournament: Tournament) -> Refusal | None:
    if tournament.status == TournamentStatus.CANCELLED:
        return Refusal(Code.WRONG_PHASE, _("The tournament is cancelled."))
    return Refusal(Code.WRONG_PHASE, _("The tournament is finished.")) if tournament.is_over else None


def why_not_reopen(tournament: Tournament) -> Refusal | None:
    if tournament.is_online:
        return Refusal(Code.WRONG_PHASE, _("Online, the players have been told that it is over. Make a new one."))
    if tournament.boards.filter(released=True).exists():
        return Refusal(Code.WRONG_PHASE, _("Its boards have been shown to all, so they can't be played again."))
    return None


def why_not_undo(tournament: Tournament, paired: Round) -> Refusal | None:
    if tournament.rounds.count() == paired.number and not has_begun(tournament, paired):
        return None
    if steps := steps_back(tournament, paired.number - 1):
        detail = _("Round %(number)d has begun. To draw it again, %(steps)s.")
        return Refusal(Code.WRONG_PHASE, detail % {"number": paired.number, "steps": in_order(steps)})
    return Refusal(
        Code.WRONG_PHASE, _("Round %(number)d has begun, so its pairing stands.") % {"number": paired.number}
    )


def why_not_swap(tournament: Tournament, paired: Round) -> Refusal | None:
    if refusal := why_over(tournament):
        return refusal
    if tournament.rounds.count() > paired.number or has_begun(tournament, paired):
        return Refusal(
            Code.WRONG_PHASE, _("Round %(number)d has begun, so its pairing stands.") % {"number": paired.number}
        )
    if paired.number > 1 and tournament.system.has_fixed_schedule:
        return Refusal(Code.WRONG_PHASE, _("Round 1 decided who meets whom in every round, so it is too late to swap."))
    return None


def why_not_remove(tournament: Tournament, played: Round) -> Refusal | None:
    """Say why the scores of this round can't be taken out, or return None."""
    if tournament.status == TournamentStatus.CANCELLED:
        return Refusal(Code.WRONG_PHASE, _("The tournament is cancelled."))
    instead = _("Type the right score over it, or settle the table as a walkover or as not played.")
    if tournament.system.eliminates:
        instead = _("Type the right score over it, or settle the table as a walkover.")
    back = ""
    if tournament.rounds.count() > played.number:
        why = _("Round %(number)d is drawn, so this table needs a result.") % {"number": played.number + 1}
        if steps := steps_back(tournament, played.number):
            back = _("To take it out all the same, first %(steps)s.") % {"steps": in_order(steps)}
    elif tournament.is_over and tournament.scoring_version == 1:
        why = _("It ended under earlier rules, by which every table has a result.")
    elif tournament.is_online and tournament.system.uses_boards and not tournament.is_over:
        why = _("This table has seen its boards, so it can't play them again.")
    else:
        return None
    return Refusal(Code.WRONG_PHASE, sentences(why, instead, back))


def instead_of_a_bye(tournament: Tournament, entry_number: int) -> str:
    """Say how an entry can miss the last round, which is already paired. It is empty if there is no way."""
    last = tournament.rounds.last()
    if last and not has_begun(tournament, last):
        return " " + _("Undo the draw of round %(number)d first.") % {"number": last.number}
    for match in last.matches.filter(result=None) if last and not tournament.self_scored else ():
        if entry_number in match.ns + match.ew:
            settle = _("Settle table %(table)d as a walkover or as not played instead.")
            return " " + settle % {"table": match.table_number}
    return ""


def how_to_redraw(tournament: Tournament) -> str:
    """Say how to make room in a bracket or a movement. It is empty once play has begun."""
    first = tournament.rounds.first()
    if first is None or why_not_undo(tournament, first):
        return ""
    return " " + _("Undo the draw of round %(number)d first.") % {"number": 1}


def until_when_back(tournament: Tournament) -> str:
    """Say for how long a withdrawn entry can be let in again."""
    if tournament.system.eliminates:
        return _("until the next round is drawn")
    return (
        _("unless a late pair takes their place")
        if tournament.system.uses_boards
        else pgettext("bringing back", "later")
    )


def steps_back(tournament: Tournament, number: int) -> list[str] | None:
    """List the steps that make round `number` the latest again. None if there is no way."""
    later = list(tournament.rounds.filter(number__gt=number).order_by("-number"))
    steps = []
    if later and tournament.is_over:
        if why_not_reopen(tournament):
            return None
        steps.append(_("reopen the tournament"))
    for each in later:
        if has_begun(tournament, each) and (tournament.is_online or tournament.self_scored):
            return None
        if each.matches.filter(result__cut_short=False).exists():
            steps.append(_("take out every score of round %(number)d") % {"number": each.number})
        steps.append(_("undo the draw of round %(number)d") % {"number": each.number})
    return steps


def in_order(steps: list[str]) -> str:
    return pgettext("between steps", ", then ").join(steps)
