"""Describes a tournament's settings and state in words, for its pages."""

from collections.abc import Sequence

from django.utils.text import get_text_list
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop, ngettext, pgettext

from games.rules.options import Bidding
from games.rules.seats import Seat, Team
from games.tournaments.formats.arrow_switch import switched_matches
from games.tournaments.formats.plan import Direction, FormatName, Movers, OnTie
from games.tournaments.models import RoundStatus, Tournament, TournamentStatus
from games.tournaments.selectors.progress import Progress
from games.tournaments.selectors.wording import stated_credit

# By the direction, and whether partners split.
_MOVES = {
    (Direction.UP, False): gettext_noop("%(movers)s move up one table."),
    (Direction.UP, True): gettext_noop("%(movers)s move up one table, and partners split."),
    (Direction.DOWN, False): gettext_noop("%(movers)s move down one table."),
    (Direction.DOWN, True): gettext_noop("%(movers)s move down one table, and partners split."),
    (Direction.APART, True): gettext_noop("%(movers)s move one up and one down a table, and partners split."),
}
_TIES = {
    OnTie.LONGEST_SEATED: gettext_noop("On a tie, those longest at the table move."),
    OnTie.NEWCOMERS: gettext_noop("On a tie, those who came last move."),
    OnTie.NS: gettext_noop("On a tie, North-South move."),
    OnTie.EW: gettext_noop("On a tie, East-West move."),
}


def seat_letter(seat: Seat) -> str:
    return {Seat.E: pgettext("seat", "E"), Seat.W: pgettext("seat", "W")}.get(seat, seat)


def side_letters(team: Team) -> str:
    return {Team.NS: _("N-S"), Team.EW: _("E-W")}[team]


def place(table: int, seat: str) -> str:
    return _("Table %(table)d, %(seat)s") % {"table": table, "seat": seat}


def board_range(boards: Sequence[int]) -> str:
    return f"{boards[0]}–{boards[-1]}" if len(boards) > 1 else str(boards[0])


def tables(numbers: Sequence[int]) -> str:
    listed = get_text_list([str(number) for number in numbers], _("and"))
    return ngettext("table %(numbers)s", "tables %(numbers)s", len(numbers)) % {"numbers": listed}


def state(progress: Progress) -> str:
    tournament, last = progress.tournament, progress.current_round
    if last is None or tournament.status != TournamentStatus.RUNNING:
        return tournament.get_status_display()
    if tournament.self_scored:
        return _("Being played")
    numbers = {"number": last.number, "total": progress.total_rounds}
    if last.status == RoundStatus.FINISHED:
        return _("Round %(number)d of %(total)d is over") % numbers
    return _("Round %(number)d of %(total)d") % numbers


def movement(tournament: Tournament) -> str:
    """Describe how players move, with a drive's sit-out credit if they keep their own cards."""
    plan = tournament.plan
    if plan.format is FormatName.HOWELL:
        return _("Your table and direction may change from round to round. Check the seating list before you sit down.")
    if plan.format is FormatName.MITCHELL:
        moves = _("After each round, the pairs that began East-West move up one table, and the others stay.")
        switch = _("In an arrow switch, the moving pair sits North-South.")
        return f"{moves} {switch}" if plan.arrow_switch else moves
    if plan.format is not FormatName.DRIVE:
        return ""
    movers = _("The winners") if plan.movers is Movers.WINNERS else _("The losers")
    split = plan.direction is Direction.APART or (plan.individuals and plan.partners_split)
    sentences = [_(_MOVES[plan.direction, split]) % {"movers": movers}, _(_TIES[plan.on_tie])]
    return " ".join([*sentences, stated_credit(plan)] if plan.self_scored else sentences)


def honours_rule() -> str:
    return _("Three of the ace, king, queen and jack of trumps score 2 more points, and all four 4.")


def how_to_write_a_slip(tournament: Tournament) -> str:
    sentences = [_("The two sides' tricks add up to 13 in each hand.")]
    if tournament.game.has_bidding:
        sentences.append(_("Under “Bid” write P for pass, or N, E, S or W for whoever bid grand."))
    if tournament.bidding == Bidding.SECRET:
        sentences.append(_("All four bid in secret. The first grand from the dealer's left is the bid."))
    if tournament.honours:
        sentences.append(honours_rule())
    if tournament.honours and not tournament.self_scored:
        sentences.append(_("Under “Honours” write the side and its points, such as NS2."))
    if tournament.system.eliminates:
        sentences.append(_("If the points are level, play one more hand until they are not."))
    return " ".join(sentences)


def switched_tables(progress: Progress, round_number: int) -> list[int]:
    """Return the tables of a Mitchell's round at which the moving pair sits North-South."""
    if progress.plan.format is not FormatName.MITCHELL:
        return []
    return [match.table for match in switched_matches(progress.history[round_number - 1])]


def arrow_switch(progress: Progress) -> str:
    """Announce the latest round's arrow switch, if it has one."""
    if not (progress.history and (switched := switched_tables(progress, len(progress.history)))):
        return ""
    where = _("every table") if len(switched) == len(progress.history[-1].matches) else tables(switched)
    notice = _("Arrow switch at %(tables)s: the moving pair sits North-South, and the pair that stays sits East-West.")
    return notice % {"tables": where}


def prize_rule(tournament: Tournament) -> str:
    """State who may win. A tournament that ended before there was such a rule has none."""
    if tournament.self_scored or tournament.plan.scoring_version == 1:
        return ""
    if tournament.system.eliminates:
        return _("A pair that gave away most of its matches wins no prize, and those behind it move up the prize list.")
    return _("Those who miss more than half of the rounds, or play none, win no prize and are listed after the rest.")


def first_few(names: Sequence[str], limit: int) -> str:
    shown = ", ".join(names[:limit])
    if len(names) <= limit:
        return shown
    return _("%(names)s and %(count)d more") % {"names": shown, "count": len(names) - limit}


def entry_count(tournament: Tournament, count: int, alone: int = 0) -> str:
    """Describe `count` entries, of which `alone` lack a partner: "3 pairs and 1 player without a partner"."""
    count -= alone
    if tournament.individuals:
        whole = ngettext("%(count)d player", "%(count)d players", count) % {"count": count}
    else:
        whole = ngettext("%(count)d pair", "%(count)d pairs", count) % {"count": count}
    if not alone:
        return whole
    rest = ngettext("%(count)d player without a partner", "%(count)d players without a partner", alone)
    rest %= {"count": alone}
    return _("%(one)s and %(other)s") % {"one": whole, "other": rest} if count else rest


def active_count(progress: Progress) -> str:
    return entry_count(progress.tournament, len(progress.field.active), progress.without_partner)
