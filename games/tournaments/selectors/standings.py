"""Standings and prize lists."""

from collections import Counter

from games.tournaments.formats import standings
from games.tournaments.formats.records import History, has_results
from games.tournaments.models import EntryKind, EntryStatus, RoundStatus, TournamentStatus
from games.tournaments.selectors.overview import entry_views
from games.tournaments.selectors.progress import Progress
from games.tournaments.selectors.views import PrizeListView, PrizeWinnerView, StandingsView, StandingView

Cell = str | int | float


def standings_view(progress: Progress) -> StandingsView:
    history, field, entries = _counted_rounds(progress), progress.field, entry_views(progress)
    played = Counter(number for pairing in history for m, _ in pairing.results() for number in m.ns + m.ew)
    byes = Counter(number for pairing in history for number in pairing.byes)
    score, *tie_breaks = progress.tournament.system.measures(progress.plan)
    return StandingsView(
        final=progress.tournament.status == TournamentStatus.FINISHED,
        rounds_finished=sum(each.status == RoundStatus.FINISHED for each in progress.rounds),
        total_rounds=progress.total_rounds,
        score=score,
        tie_breaks=tie_breaks,
        rows=[
            StandingView(
                rank=place.rank,
                shared=place.shared,
                entry=entries[place.entrant],
                score=_rounded(place.score),
                tie_breaks=[_rounded(value) for value in place.tie_breaks],
                played=played[place.entrant],
                byes=byes[place.entrant],
                penalty=_rounded(field.penalties.get(place.entrant, 0)),
            )
            for place in standings.standings(progress.plan, field, history)
        ],
    )


def prize_lists(progress: Progress) -> list[PrizeListView]:
    """Build the prize lists. There are none until a score is in."""
    history, entries = _counted_rounds(progress), entry_views(progress)
    if not (progress.field.cards or has_results(history)):
        return []
    prizes = standings.prize_lists(
        progress.plan,
        progress.field,
        history,
        categories={number: entry.category for number, entry in entries.items()},
        barred=[number for number, entry in progress.entries.items() if entry.kind != EntryKind.PEOPLE],
        depth=progress.tournament.prize_places,
    )
    return [
        PrizeListView(
            prize.title,
            [PrizeWinnerView(p.rank, p.shared, entries[p.entrant], _rounded(p.score)) for p in prize.places],
        )
        for prize in prizes
    ]


def as_sheet(view: StandingsView) -> tuple[list[str], list[list[Cell]]]:
    """Return the header and rows for `files.write_csv` and `files.write_xlsx`."""
    measures = [view.score.name, *(measure.name for measure in view.tie_breaks)]
    header = ["Rank", "Number", "Name", "Category", *measures, "Played", "Byes", "Penalty", "Status"]
    rows: list[list[Cell]] = []
    for row in view.rows:
        who: list[Cell] = [row.rank, row.entry.number, row.entry.name, row.entry.category]
        status = "" if row.entry.status is EntryStatus.ACTIVE else row.entry.status.label
        rows.append([*who, row.score, *row.tie_breaks, row.played, row.byes, row.penalty, status])
    return header, rows


def _counted_rounds(progress: Progress) -> History:
    """Return the rounds that count in the standings. A round, with its byes, counts from its first result.

    Online duplicate waits for the whole round, or the standings would tell those still playing about the cards.
    """
    tournament, history, last = progress.tournament, progress.history, progress.current_round
    if last and last.left_out:
        return history[:-1]
    if last is None or last.status == RoundStatus.FINISHED or tournament.self_scored:
        return history
    is_sealed = tournament.is_online and tournament.system.uses_boards
    return history[:-1] if is_sealed or not has_results(history[-1:]) else history


def _rounded(value: float) -> float:
    """Round to two decimals, and return a whole number as an int."""
    rounded = round(value, 2)
    return int(rounded) if rounded == int(rounded) else rounded
