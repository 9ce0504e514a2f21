"""Standings and prize lists."""

from collections import Counter
from decimal import ROUND_HALF_UP, Decimal

from games.rules.seats import Team
from games.tournaments.formats import standings
from games.tournaments.formats.records import has_results
from games.tournaments.models import EntryStatus, RoundStatus, TournamentStatus
from games.tournaments.selectors.overview import entry_views
from games.tournaments.selectors.progress import Progress
from games.tournaments.selectors.views import PrizeListView, PrizeWinnerView, StandingsView, StandingView

Cell = str | int | float


def standings_view(progress: Progress) -> StandingsView:
    plan, field, history = progress.plan, progress.field, progress.counted_rounds
    entries, final = entry_views(progress), progress.tournament.is_over
    places = standings.standings(plan, field, history, final=final)
    no_prize = standings.why_no_prize(plan, field, history, final=final)
    directions = standings.directions(plan, field, history or progress.history, final=final)
    in_direction = {
        place.entrant: place
        for team in Team
        for place in standings.places_among(places, {entry for entry in directions if directions[entry] is team})
    }
    played = Counter(number for pairing in history for m, _ in pairing.results() for number in m.ns + m.ew)
    byes = Counter(number for pairing in history for number in pairing.byes)
    score, *tie_breaks = progress.tournament.system.measures(progress.plan)
    return StandingsView(
        final=progress.tournament.status == TournamentStatus.FINISHED,
        rounds_finished=sum(each.status == RoundStatus.FINISHED and not each.left_out for each in progress.rounds),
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
                no_prize=no_prize.get(place.entrant),
                direction=directions.get(place.entrant),
                direction_rank=in_direction[place.entrant].rank if directions else None,
                direction_shared=bool(directions) and in_direction[place.entrant].shared,
            )
            for place in places
        ],
    )


def prize_lists(progress: Progress, *, places: int | None = None) -> list[PrizeListView]:
    """Build the prize lists, as long as the tournament says or `places` long. There are none until a score is in."""
    history, entries = progress.counted_rounds, entry_views(progress)
    if not (progress.field.cards or has_results(history)):
        return []
    prizes = standings.prize_lists(
        progress.plan,
        progress.field,
        history,
        categories={number: entry.category for number, entry in entries.items()},
        depth=places or progress.tournament.prize_places,
        final=progress.tournament.is_over,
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
    has_directions, has_marks = any(r.direction for r in view.rows), any(r.no_prize for r in view.rows)
    rows: list[list[Cell]] = []
    for row in sorted(view.rows, key=lambda row: row.direction is Team.EW):
        who: list[Cell] = [row.direction_rank or row.rank, row.entry.number, row.entry.name, row.entry.category]
        status = "" if row.entry.status is EntryStatus.ACTIVE else row.entry.status.label
        extra = [standings.DIRECTION_TITLES[row.direction]] if row.direction else []
        extra += [row.no_prize or ""] * has_marks
        rows.append([*who, row.score, *row.tie_breaks, row.played, row.byes, row.penalty, status, *extra])
    return header + ["Direction"] * has_directions + ["No prize"] * has_marks, rows


def _rounded(value: float) -> float:
    """Round to two decimals, a half upwards, and return a whole number as an int."""
    rounded = float(Decimal(f"{value:.6f}").quantize(Decimal("0.01"), ROUND_HALF_UP))
    return int(rounded) if rounded == int(rounded) else rounded
