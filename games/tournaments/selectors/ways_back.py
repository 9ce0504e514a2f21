"""Whether a step can be taken back, and if not, what works instead. Services refuse, and pages offer, by these."""

from games.tournaments.models import CardTotals, Match, Round, RoundStatus, Tournament, TournamentStatus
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


def why_not_reopen(tournament: Tournament) -> Refusal | None:
    if tournament.is_online:
        return Refusal(Code.WRONG_PHASE, "Online, the players have been told that it is over. Make a new one.")
    if tournament.boards.filter(released=True).exists():
        return Refusal(Code.WRONG_PHASE, "Its boards have been shown to all, so they can't be played again.")
    return None


def why_not_undo(tournament: Tournament, paired: Round) -> Refusal | None:
    if tournament.rounds.count() == paired.number and not has_begun(tournament, paired):
        return None
    if steps := steps_back(tournament, paired.number - 1):
        return Refusal(Code.WRONG_PHASE, f"{paired} has begun. To draw it again, {in_order(steps)}.")
    return Refusal(Code.WRONG_PHASE, f"{paired} has begun, so its pairing stands.")


def why_not_remove(tournament: Tournament, played: Round) -> Refusal | None:
    """Say why the scores of this round can't be taken out, or return None."""
    if tournament.status == TournamentStatus.CANCELLED:
        return Refusal(Code.WRONG_PHASE, "The tournament is cancelled.")
    ruling = "a walkover" if tournament.system.eliminates else "a walkover or as not played"
    instead = f"Type the right score over it, or settle the table as {ruling}."
    if tournament.rounds.count() > played.number:
        steps = steps_back(tournament, played.number)
        back = f" To take it out all the same, first {in_order(steps)}." if steps else ""
        return Refusal(
            Code.WRONG_PHASE, f"Round {played.number + 1} is drawn, so this table needs a result. {instead}{back}"
        )
    if tournament.is_over and tournament.scoring_version == 1:
        return Refusal(Code.WRONG_PHASE, f"It ended under earlier rules, by which every table has a result. {instead}")
    if tournament.is_online and tournament.system.uses_boards and not tournament.is_over:
        return Refusal(Code.WRONG_PHASE, f"This table has seen its boards, so it can't play them again. {instead}")
    return None


def instead_of_a_bye(tournament: Tournament, entry_number: int) -> str:
    """Say how an entry can miss the last round, which is already paired. It is empty if there is no way."""
    last = tournament.rounds.last()
    if last and not has_begun(tournament, last):
        return f" Undo the draw of round {last.number} first."
    for match in last.matches.filter(result=None) if last and not tournament.self_scored else ():
        if entry_number in match.ns + match.ew:
            return f" Settle table {match.table_number} as a walkover or as not played instead."
    return ""


def how_to_redraw(tournament: Tournament) -> str:
    """Say how to make room in a bracket or a movement. It is empty once play has begun."""
    first = tournament.rounds.first()
    return " Undo the draw of round 1 first." if first and not why_not_undo(tournament, first) else ""


def until_when_back(tournament: Tournament) -> str:
    """Say for how long a withdrawn entry can be let in again."""
    if tournament.system.eliminates:
        return "until the next round is drawn"
    return "unless a late pair takes their place" if tournament.system.uses_boards else "later"


def steps_back(tournament: Tournament, number: int) -> list[str] | None:
    """List the steps that make round `number` the latest again. None if there is no way."""
    later = list(tournament.rounds.filter(number__gt=number).order_by("-number"))
    steps = []
    if later and tournament.is_over:
        if why_not_reopen(tournament):
            return None
        steps.append("reopen the tournament")
    for each in later:
        if has_begun(tournament, each) and (tournament.is_online or tournament.self_scored):
            return None
        if each.matches.filter(result__cut_short=False).exists():
            steps.append(f"take out every score of round {each.number}")
        steps.append(f"undo the draw of round {each.number}")
    return steps


def in_order(steps: list[str]) -> str:
    return ", then ".join(steps)
