"""Standings and prize lists."""

from collections import Counter
from decimal import ROUND_HALF_UP, Decimal

from django.utils.translation import gettext as _

from games.rules.seats import Team
from games.tournaments.formats import standings
from games.tournaments.formats.plan import PrizeKind
from games.tournaments.formats.records import has_results
from games.tournaments.models import EntryStatus, RoundStatus, TournamentStatus
from games.tournaments.selectors import wording
from games.tournaments.selectors.overview import entry_views
from games.tournaments.selectors.progress import Progress
from games.tournaments.selectors.views import PrizeListView, PrizeWinnerView, StandingsView, StandingView
from whist_service.kernel.languages import alphabetical

Cell = str | int | float


def standings_view(progress: Progress) -> StandingsView:
    plan, field, history = progress.plan, progress.field, progress.counted_rounds
    entries, final = entry_views(progress), progress.tournament.is_over
    places = standings.standings(plan, field, history, final=final)
    why_not = standings.no_prize_sentences(plan, field, history, final=final)
    no_prize = {number: wording.translated(why) for number, why in why_not.items()}
    directions = standings.directions(plan, field, history or progress.history, final=final)
    in_direction = {
        place.entrant: place
        for team in Team
        for place in standings.places_among(places, {entry for entry in directions if directions[entry] is team})
    }
    played = Counter(number for pairing in history for m, _ in pairing.results() for number in m.ns + m.ew)
    byes = Counter(number for pairing in history for number in pairing.byes)
    score, *tie_breaks = wording.measures(progress.tournament)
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
                score=rounded(place.score),
                tie_breaks=[rounded(value) for value in place.tie_breaks],
                played=played[place.entrant],
                byes=byes[place.entrant],
                penalty=rounded(field.penalties.get(place.entrant, 0)),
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
    entries = entry_views(progress)
    return [
        PrizeListView(
            prize.title,
            [PrizeWinnerView(p.rank, p.shared, entries[p.entrant], rounded(p.score)) for p in prize.places],
            prize.kind,
            prize.direction,
            prize.category,
        )
        for prize in prizes(progress, places=places)
    ]


def prizes(progress: Progress, *, places: int | None = None) -> list[standings.Prize]:
    history = progress.counted_rounds
    if not (progress.field.cards or has_results(history)):
        return []
    lists = standings.prize_lists(
        progress.plan,
        progress.field,
        history,
        categories={number: entry.category for number, entry in progress.entries.items()},
        depth=places or progress.tournament.prize_places,
        final=progress.tournament.is_over,
    )
    return sorted(lists, key=lambda prize: (list(PrizeKind).index(prize.kind), alphabetical(prize.category)))


def as_sheet(view: StandingsView) -> tuple[list[str], list[list[Cell]]]:
    """Return the header and rows for `files.write_csv` and `files.write_xlsx`, in the active language."""
    header = [_("Rank"), _("Number"), _("Name"), _("Category")]
    header += [_(measure.name) for measure in (view.score, *view.tie_breaks)]
    header += [_("Played"), _("Byes"), _("Penalty"), _("Status")]
    has_directions, has_marks = any(r.direction for r in view.rows), any(r.no_prize for r in view.rows)
    rows: list[list[Cell]] = []
    for row in sorted(view.rows, key=lambda row: row.direction is Team.EW):
        who: list[Cell] = [row.direction_rank or row.rank, row.entry.number, row.entry.name, row.entry.category]
        status = "" if row.entry.status is EntryStatus.ACTIVE else str(row.entry.status.label)
        extra = [_(standings.DIRECTION_TITLES[row.direction])] if row.direction else []
        extra += [row.no_prize or ""] * has_marks
        rows.append([*who, row.score, *row.tie_breaks, row.played, row.byes, row.penalty, status, *extra])
    return header + [_("Direction")] * has_directions + [_("No prize")] * has_marks, rows


def rounded(value: float) -> float:
    """Round to two decimals, a half upwards, and return a whole number as an int."""
    value = float(Decimal(f"{value:.6f}").quantize(Decimal("0.01"), ROUND_HALF_UP))
    return int(value) if value == int(value) else value
