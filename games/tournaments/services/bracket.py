"""Carries a knockout's corrected winner into the rounds that are already paired. The caller holds the lock."""

from functools import partial
from itertools import count

from django.utils.translation import gettext as _

from accounts.models import User
from games.rules.seats import Team
from games.tournaments.formats.records import Outcome
from games.tournaments.models import Action, EntryStatus, Match, Round, Tournament
from games.tournaments.selectors.ways_back import has_score, in_order, steps_back
from games.tournaments.services import online, outcomes
from games.tournaments.services.common import audit, get_entry
from whist_service.kernel.errors import Code, Refusal


def put_through(tournament: Tournament, match: Match, winner: Team, by: User | None, reason: str) -> None:
    """Give the match's winner its line in the next round, and in the rounds after that if the line had a bye."""
    (entry,) = match.ns if winner is Team.NS else match.ew
    line = match.round.lineup.index(entry)
    for later in tournament.rounds.filter(number__gt=match.round.number):
        line //= 2
        holder, rival = later.lineup[line], later.lineup[line ^ 1]
        if holder == entry or (holder is None and get_entry(tournament, entry).status != EntryStatus.ACTIVE):
            return
        later.lineup[line] = entry
        later.byes = [each for each in later.byes if each not in (holder, rival)] + ([entry] if rival is None else [])
        later.save(update_fields=["lineup", "byes"])
        audit(tournament, by, Action.RESULT_CORRECTED, partial(_takes_a_line, later, entry, holder), reason)
        if rival is not None:
            _seat(tournament, later, line, rival, by)
            return


def _takes_a_line(later: Round, entry: int, holder: int | None) -> str:
    numbers = {"round": later.number, "entry": entry, "holder": holder}
    if holder is None:
        return _("Round %(round)d: entry %(entry)d takes an empty line.") % numbers
    return _("Round %(round)d: entry %(entry)d takes the place of entry %(holder)d.") % numbers


def _seat(tournament: Tournament, later: Round, line: int, rival: int, by: User | None) -> None:
    """Seat the two pairs whose lines meet. The rival gets a new table if it had a bye."""
    matches = list(later.matches.select_related("result"))
    match = next((each for each in matches if rival in each.ns + each.ew), None)
    _require_unplayed(tournament, later, match)
    in_use = {each.table_number for each in matches}
    match = match or Match(round=later, table_number=next(number for number in count(1) if number not in in_use))
    if match.table_id:
        online.end_game(match, None)
    upper = line - line % 2
    match.ns, match.ew, match.table_id, match.absent = [later.lineup[upper]], [later.lineup[upper + 1]], "", []
    match.save()
    if not tournament.is_over:
        outcomes.open_again(tournament, match)
    elif match.result is None:
        outcomes.store(match, Outcome(), by, cut_short=True)


def _would_be_forfeited(tournament: Tournament, match: Match) -> bool:
    """Whether taking out the match's result would only give it another, because one of its pairs has withdrawn."""
    gone = tournament.entries.filter(number__in=match.ns + match.ew).exclude(status=EntryStatus.ACTIVE)
    return tournament.is_online and not tournament.is_over and gone.exists()


def _require_unplayed(tournament: Tournament, later: Round, match: Match | None) -> None:
    steps = steps_back(tournament, later.number)
    if steps is None:
        detail = _("That changes who went through, and round %(number)d has started online. The winner stands.")
        raise Refusal(Code.CONFLICT, detail % {"number": later.number + 1})
    if match and has_score(match) and not _would_be_forfeited(tournament, match):
        where = {"round": later.number, "table": match.table_number}
        steps.append(_("take out the score of round %(round)d, table %(table)d") % where)
    if steps:
        detail = _("That changes who went through, and play has gone on. First %(steps)s. Then save this again.")
        raise Refusal(Code.CONFLICT, detail % {"steps": in_order(steps)})
