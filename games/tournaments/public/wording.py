"""Describes a tournament's settings and state in words, for its pages."""

from collections.abc import Sequence

from django.template.defaultfilters import pluralize
from django.utils.text import get_text_list

from games.tournaments.formats.arrow_switch import switched_matches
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
    """Describe how players move, with a drive's sit-out credit if they keep their own cards."""
    plan = tournament.plan
    if plan.format is FormatName.HOWELL:
        return "Your table and direction may change from round to round. Check the seating list before you sit down."
    if plan.format is FormatName.MITCHELL:
        moves = "After each round, the pairs that began East-West move up one table, and the others stay."
        return f"{moves} In an arrow switch, the moving pair sits North-South." if plan.arrow_switch else moves
    if plan.format is not FormatName.DRIVE:
        return ""
    split = ", and partners split" if plan.individuals and plan.partners_split else ""
    moves = f"The {plan.movers} move {_DIRECTIONS[plan.direction]}{split}. On a tie, {_TIES[plan.on_tie]} move."
    return f"{moves} {stated_credit(plan)}" if plan.self_scored else moves


def switched_tables(progress: Progress, round_number: int) -> list[int]:
    """Return the tables of a Mitchell's round at which the moving pair sits North-South."""
    if progress.plan.format is not FormatName.MITCHELL:
        return []
    return [match.table for match in switched_matches(progress.history[round_number - 1])]


def arrow_switch(progress: Progress) -> str:
    """Announce the latest round's arrow switch, if it has one."""
    if not (progress.history and (tables := switched_tables(progress, len(progress.history)))):
        return ""
    if len(tables) == len(progress.history[-1].matches):
        where = "every table"
    else:
        where = f"table{pluralize(tables)} {get_text_list([str(table) for table in tables], 'and')}"
    return f"Arrow switch at {where}: the moving pair sits North-South, and the pair that stays sits East-West."


def prize_rule(tournament: Tournament) -> str:
    """State who may win. A tournament that ended before there was such a rule has none."""
    if tournament.self_scored or tournament.plan.scoring_version == 1:
        return ""
    if tournament.system.eliminates:
        return "A pair that gave away most of its matches wins no prize, and those behind it move up the prize list."
    return "Those who miss more than half of the rounds, or play none, win no prize and are listed after the rest."


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def first_few(names: Sequence[str], limit: int) -> str:
    more = f" and {len(names) - limit} more" if len(names) > limit else ""
    return ", ".join(names[:limit]) + more


def entry_count(tournament: Tournament, count: int, alone: int = 0) -> str:
    """Describe `count` entries, of which `alone` lack a partner: "3 pairs and 1 player without a partner"."""
    whole = counted(count - alone, "player" if tournament.individuals else "pair")
    if not alone:
        return whole
    return (f"{whole} and " if count > alone else "") + f"{counted(alone, 'player')} without a partner"


def active_count(progress: Progress) -> str:
    return entry_count(progress.tournament, len(progress.field.active), progress.without_partner)
