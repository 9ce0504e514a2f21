"""Works out a tournament as `rounds.finish` would leave it. It writes nothing, so the games go on meanwhile."""

from copy import copy

from msgspec.structs import replace

from games.tables import store
from games.tables.models import TableRow
from games.tournaments.formats import records
from games.tournaments.formats.records import Outcome
from games.tournaments.models import Round, RoundStatus, TournamentStatus
from games.tournaments.selectors.progress import Progress
from games.tournaments.selectors.ways_back import has_begun
from games.tournaments.services import online


def as_if_finished(progress: Progress, *, leave_out_open_round: bool) -> Progress:
    tournament, rounds, history = copy(progress.tournament), list(progress.rounds), list(progress.history)
    last = rounds[-1] = copy(rounds[-1])
    if last.status != RoundStatus.FINISHED and not tournament.self_scored:
        if has_begun(tournament, last):
            last.status, last.left_out = RoundStatus.FINISHED, leave_out_open_round
            history[-1] = _cut_short(history[-1], last)
        else:
            del rounds[-1], history[-1]
    tournament.status = TournamentStatus.FINISHED
    after = Progress(tournament)
    after.rounds, after.history = rounds, history
    return after


def _cut_short(pairing: records.Pairing, played: Round) -> records.Pairing:
    in_play = {} if played.left_out else {m.table_id: m for m in played.matches.filter(result=None)}
    games = {
        in_play[row.id].table_number: (in_play[row.id], store.from_row(row).state)
        for row in TableRow.objects.filter(id__in=in_play)
    }

    def stopped(match: records.Match) -> records.Match:
        stored, state = games.get(match.table, (None, None))
        if stored is None or state is None or not state.results:
            return replace(match, outcome=Outcome(), cut_short=True)
        absent = tuple(online.absentees(stored, state))
        return replace(match, outcome=Outcome(online.hands_played(state)), cut_short=True, absent=absent)

    return replace(pairing, meetings=tuple(match if match.outcome else stopped(match) for match in pairing.matches))
