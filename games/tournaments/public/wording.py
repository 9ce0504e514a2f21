"""Describes a tournament's settings and state in words, for its pages."""

from games.tournaments.formats.drive import stated_credit
from games.tournaments.formats.plan import Direction, FormatName, OnTie
from games.tournaments.models import RoundStatus, Tournament, TournamentStatus
from games.tournaments.selectors.progress import Progress

_DIRECTIONS = {
    Direction.UP: "up one table",
    Direction.DOWN: "down one table",
    Direction.APART: "one up and one down a table",
}
_TIES = {
    OnTie.LONGEST_SEATED: "those longest at the table",
    OnTie.NEWCOMERS: "those who came last",
    OnTie.NS: "North-South",
    OnTie.EW: "East-West",
}


def state(progress: Progress) -> str:
    tournament, last = progress.tournament, progress.current_round
    if last is None or tournament.status != TournamentStatus.RUNNING:
        return tournament.get_status_display()
    if tournament.self_scored:
        return "Being played"
    done = " is over" if last.status == RoundStatus.FINISHED else ""
    return f"Round {last.number} of {progress.total_rounds}{done}"


def movement(tournament: Tournament) -> str:
    """Describe how players move in a drive, with the sit-out credit if they keep their own cards."""
    plan = tournament.plan
    if plan.format is not FormatName.DRIVE:
        return ""
    split = ", and partners split" if plan.individuals and plan.partners_split else ""
    moves = f"The {plan.movers} move {_DIRECTIONS[plan.direction]}{split}. On a tie, {_TIES[plan.on_tie]} move."
    return f"{moves} {stated_credit(plan)}" if plan.self_scored else moves


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def entry_count(tournament: Tournament, count: int, alone: int = 0) -> str:
    """Describe `count` entries, of which `alone` lack a partner: "3 pairs and 1 player without a partner"."""
    whole = counted(count - alone, "player" if tournament.individuals else "pair")
    if not alone:
        return whole
    return (f"{whole} and " if count > alone else "") + f"{counted(alone, 'player')} without a partner"


def active_count(progress: Progress) -> str:
    return entry_count(progress.tournament, len(progress.field.active), progress.without_partner)
