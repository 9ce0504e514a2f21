"""Builds the views of a tournament and its entries."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from django.db.models import Count, Max, OuterRef, Subquery
from msgspec.structs import asdict

from games.rules.setup import resolve_rules
from games.rules.terms import Status
from games.tables.models import Participant
from games.tournaments.formats.plan import FormatName, PrizeKind
from games.tournaments.models import (
    Entry,
    EntryKind,
    EntryStatus,
    Match,
    Player,
    Round,
    Tournament,
    TournamentStatus,
    Venue,
)
from games.tournaments.models.entries import joined_names
from games.tournaments.selectors.access import entries_of
from games.tournaments.selectors.capacity import why_closed
from games.tournaments.selectors.entry_state import situations
from games.tournaments.selectors.progress import Progress
from games.tournaments.selectors.views import DriveView, EntryPlayerView, EntryView, MyEntryView, TournamentView


def tournament_view(tournament: Tournament, user_id: str = "") -> TournamentView:
    return tournament_views([tournament], user_id)[0]


def tournament_views(tournaments: Sequence[Tournament], user_id: str) -> list[TournamentView]:
    entries = Entry.objects.filter(tournament__in=tournaments).order_by()
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for tournament_id, status, count in entries.values_list("tournament", "status").annotate(Count("pk")):
        counts[tournament_id][status] = count
    rounds = Round.objects.filter(tournament__in=tournaments).order_by()
    current = dict(rounds.values_list("tournament").annotate(Max("number")))
    own = own_entries(user_id, [each.pk for each in tournaments]) if user_id else {}
    return [_view(each, counts[each.pk], current.get(each.pk), own.get(each.pk)) for each in tournaments]


def _view(tournament: Tournament, counts: Counter[str], current: int | None, own: MyEntryView | None) -> TournamentView:
    plan = tournament.plan
    drive = DriveView(
        plan.movers, plan.direction, plan.partners_split, plan.on_tie, plan.sit_out_credit, plan.self_scored
    )
    return TournamentView(
        id=tournament.pk,
        name=tournament.name,
        description=tournament.description,
        status=TournamentStatus(tournament.status),
        venue=Venue(tournament.venue),
        variant=tournament.variant,
        format=plan.format,
        individuals=tournament.individuals,
        rules=resolve_rules(tournament.variant, tournament.rules()),
        drive=drive if plan.format is FormatName.DRIVE else None,
        turn_seconds=tournament.turn_seconds,
        round_count=tournament.round_count,
        current_round=current,
        entry_count=counts[EntryStatus.ACTIVE],
        waiting_count=counts[EntryStatus.WAITING],
        capacity=tournament.capacity,
        registration_open=why_closed(tournament) is None,
        starts_at=tournament.starts_at,
        next_round_at=tournament.next_round_at,
        finished_at=tournament.finished_at,
        my_entry=own,
        arrow_switch=tournament.arrow_switch,
        time_zone=tournament.zone.key,
        start_missed=tournament.start_missed,
        held_on=tournament.held_on,
        language=tournament.language,
        shuffle=tournament.shuffle,
        ranks_by=plan.ranks_by,
        prize_lists=[kind for kind in PrizeKind if kind in plan.prize_kinds],
        one_prize_each=plan.one_prize_each,
    )


def entry_view(entry: Entry, players: Sequence[Player], penalty: float = 0) -> EntryView:
    return EntryView(
        id=entry.pk,
        number=entry.number,
        name=joined_names([player.name for player in players]),
        players=[EntryPlayerView(player.name, player.user_id) for player in players],
        status=EntryStatus(entry.status),
        is_bot=entry.kind != EntryKind.PEOPLE,
        seeks_partner=bool(entry.partner_code),
        category=entry.category,
        seed=entry.seed,
        penalty=round(penalty, 6) or 0,  # A sum of floats may be a hair off, or be -0.0.
        bye_in_round=entry.bye_in_round,
        kept_table=entry.kept_table,
    )


def lone_entry_view(entry: Entry) -> EntryView:
    """Return an entry's view without its tournament's `Progress`. For many, prefetch `players` and `penalties`."""
    return entry_view(entry, entry.current_players, entry.penalty)


def entry_views(progress: Progress) -> dict[int, EntryView]:
    """Return the view of every entry, keyed and ordered by number."""
    return {
        number: entry_view(entry, progress.players[entry.pk], progress.penalties.get(number, 0))
        for number, entry in sorted(progress.entries.items())
    }


def own_entries(user_id: str, tournament_ids: Sequence[str]) -> dict[str, MyEntryView]:
    """Return the user's entry in each of these tournaments, keyed by tournament id."""
    ahead = Entry.objects.filter(
        tournament=OuterRef("tournament"), status=EntryStatus.WAITING, number__lte=OuterRef("number")
    )
    place = Subquery(ahead.order_by().values("tournament").annotate(count=Count("pk")).values("count"))
    entered = entries_of(user_id).filter(tournament__in=tournament_ids).annotate(place=place)
    mine = list(entered.select_related("tournament").prefetch_related("players", "penalties"))
    situation = situations(mine)
    seated_at = Participant.objects.filter(user_id=user_id, status=Status.PLAYING).values("table_id")
    tables = dict(Match.objects.filter(table_id__in=seated_at).values_list("round__tournament", "table_id"))
    return {
        entry.tournament_id: MyEntryView(
            entry=lone_entry_view(entry),
            partner_code=entry.partner_code or None,
            waiting_place=entry.place if entry.status == EntryStatus.WAITING else None,
            table_id=tables.get(entry.tournament_id),
            **asdict(situation[entry.tournament_id]),
        )
        for entry in mine
    }
