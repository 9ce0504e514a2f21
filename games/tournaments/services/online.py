"""Creates and controls the game tables of online matches, and notifies players. The caller holds the lock."""

import secrets
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from datetime import timedelta

import msgspec
from django.utils import timezone
from msgspec.structs import replace

from accounts.app_players import seatable
from accounts.communities import COMMON
from accounts.models import User
from games.rules.deals import Deal, deal_out, shuffle
from games.rules.events import TurnTaken
from games.rules.seats import Seat, Team
from games.rules.state import State
from games.rules.terms import BotLevel, By, EndReason, Status
from games.rules.variants import VariantName
from games.tables import store
from games.tables.services import directing, seating
from games.tables.table import Setup, Visibility
from games.tournaments.formats.duplicate import board_numbers, usual_dealer
from games.tournaments.formats.records import HandScore
from games.tournaments.models import Board, EntryStatus, Match, Player, Round, RoundStatus, Tournament
from games.tournaments.selectors.progress import Progress
from whist_service.kernel import notices
from whist_service.kernel.errors import Code, Refusal
from whist_service.kernel.notices import Notice, NoticeKind

ORIGIN = "tournament:"
_MIN_HEAD_START = timedelta(seconds=1)
_HEAD_START_PER_TABLE = timedelta(milliseconds=20)
"""Time for all its players to open their tables at once."""


def tournament_id_of(origin: str) -> str | None:
    """The tournament that made a table, from the table's `origin`."""
    return origin.removeprefix(ORIGIN) if origin.startswith(ORIGIN) else None


def create_tables(progress: Progress, matches: list[Match], round_number: int) -> None:
    tournament, began = progress.tournament, timezone.now()
    users = User.objects.in_bulk([p.user_id for players in progress.players.values() for p in players if p.user_id])
    deals = {number: _deals(progress, number) for number in {match.board_set for match in matches} if number}
    setup = Setup(
        # Even with no card shown, a table's bids and tricks would tell the others about a board.
        visibility=Visibility.PRIVATE if tournament.system.uses_boards else _visibility(tournament),
        turn_seconds=tournament.turn_seconds,
        bot_delay_ms=tournament.bot_delay_ms,
        origin=ORIGIN + tournament.pk,
        organised=True,
        sealed=tournament.system.uses_boards,
    )
    rules = tournament.rules(round_number)
    app_id = tournament.app_id or ""
    consenting = seatable(app_id, users) if app_id else set()
    drafts = []
    for match in matches:
        players = dict(_occupants(progress, match, users))
        may_watch = all(each.id in consenting for each in players.values() if isinstance(each, User))
        draft = seating.draft_table(
            variant=VariantName(tournament.variant),
            players=players,
            rules=replace(rules, trump_order=None) if deals else rules,  # A board brings its own trump.
            setup=replace(setup, app_id=app_id) if may_watch else setup,
            deals=deals.get(match.board_set or 0, ()),
            break_ties=tournament.system.eliminates,
            start=True,
        )
        match.table_id = draft.id
        drafts.append(draft)
    Match.objects.bulk_update(matches, ["table_id"], batch_size=200)
    # What is left until the commit is like the work so far, and as slow if the database is far away.
    head_start = _MIN_HEAD_START + 4 * (timezone.now() - began) + len(drafts) * _HEAD_START_PER_TABLE
    seating.create_tables(drafts=drafts, head_start=head_start)


def open_match_of(tournament: Tournament, entry_number: int) -> Match | None:
    """Return the online match that an entry is playing now, if any."""
    return next((match for match in open_matches(tournament) if entry_number in match.ns + match.ew), None)


def open_matches(tournament: Tournament) -> list[Match]:
    playing = Match.objects.filter(round__tournament=tournament, round__status=RoundStatus.PLAYING, result=None)
    return list(playing.exclude(table_id="").select_related("round"))


def is_in_play(match: Match) -> bool:
    """Whether the match's game is still going. It may have ended before its result is stored."""
    return not store.load(match.table_id).state.status.is_over


def reseat(tournament: Tournament, entry_number: int) -> None:
    """Update an entry's seats at its game table, after a substitution or a return."""
    if (match := open_match_of(tournament, entry_number)) is None:
        return
    progress, bot = Progress(tournament), BotLevel(tournament.bot_level)
    for seat, number, player in progress.seats(match.ns, match.ew):
        if number == entry_number:
            user = player.user if player and progress.is_active(number) else None
            try:
                directing.substitute(table_id=match.table_id, seat=seat, player=user or bot)
            except Refusal as refusal:
                # The game may end at any moment, and then there is no seat to change.
                if refusal.code is not Code.WRONG_PHASE:
                    raise


def walk_out(match: Match, user_ids: Iterable[str]) -> None:
    """Mark users as away. They keep their seats, since giving one to a bot would make the game unrated."""
    for user_id in user_ids:
        directing.mark_away(table_id=match.table_id, user_id=user_id)


def end_game(match: Match, forfeit: Team | None) -> tuple[HandScore, ...]:
    """End the match's game early, and return the hands that were scored."""
    table_id = match.table_id
    table = directing.forfeit(table_id=table_id, loser=forfeit) if forfeit else directing.abandon(table_id=table_id)
    record_absences(match, table.state)
    return hands_played(table.state)


def record_absences(match: Match, state: State) -> None:
    match.absent = absentees(match, state)
    match.save(update_fields=["absent"])


def absentees(match: Match, state: State) -> list[int]:
    """Return the entries at a game none of whose seats had half of its moves made by a person."""
    lead: Counter[Seat] = Counter()
    for logged in store.read_log(match.table_id, 0, state.seq):
        if isinstance(move := logged.event, TurnTaken):
            lead[move.seat] += 1 if move.by is By.PLAYER else -1
    # A pair's number stands for both of its seats.
    entries = {Seat.N: match.ns[0], Seat.S: match.ns[-1], Seat.E: match.ew[0], Seat.W: match.ew[-1]}
    return sorted(set(entries.values()) - {entry for seat, entry in entries.items() if lead[seat] >= 0})


def was_played_out(match: Match) -> bool:
    """Whether the game reached its normal end. In a tournament, `conceded` always means a forfeit."""
    state = store.load(match.table_id).state
    return state.status is Status.FINISHED and state.end_reason is not EndReason.CONCEDED


def hands_played(state: State) -> tuple[HandScore, ...]:
    return tuple(
        HandScore(hand.tricks, hand.points, hand.contract.bid, hand.contract.bidder)
        if hand.contract
        else HandScore(hand.tricks, hand.points, honours=hand.honours)
        for hand in state.results
    )


def release_boards(tournament: Tournament, played: Round) -> None:
    """Make an online duplicate round's boards and tables visible, once the round is over."""
    if not (tournament.is_online and tournament.system.uses_boards):
        return
    tournament.boards.filter(number__in=board_numbers(tournament.plan, played.number)).update(released=True)
    for table_id in played.matches.exclude(table_id="").values_list("table_id", flat=True):
        directing.unseal(table_id=table_id, visibility=_visibility(tournament))


def announce_round(progress: Progress, matches: list[Match], round_number: int) -> None:
    """Notify the players that a round has started. Those with a bye get a notice with no table."""
    table_of = {number: match.table_id for match in matches for number in match.ns + match.ew}
    told = table_of.keys() | set(progress.rounds[round_number - 1].byes)
    now, tournament_id = timezone.now(), progress.tournament.pk
    notices.send(
        [
            Notice(
                NoticeKind.ROUND_STARTED,
                player.user_id,
                now,
                table_id=table_of.get(number) or None,
                tournament_id=tournament_id,
                round=round_number,
            )
            for number, entry in progress.entries.items()
            if number in told and entry.status == EntryStatus.ACTIVE
            for player in progress.players[entry.pk]
            if player.user_id
        ]
    )


def announce_end(tournament: Tournament) -> None:
    players = Player.objects.filter(entry__tournament=tournament, entry__status=EntryStatus.ACTIVE, replaced_at=None)
    now, user_ids = timezone.now(), players.exclude(user=None).values_list("user_id", flat=True)
    notices.send([Notice(NoticeKind.TOURNAMENT_FINISHED, each, now, tournament_id=tournament.pk) for each in user_ids])


def _visibility(tournament: Tournament) -> Visibility:
    return Visibility.PUBLIC if tournament.listed and tournament.community == COMMON else Visibility.PRIVATE


def _occupants(progress: Progress, match: Match, users: Mapping[str, User]) -> Iterator[tuple[Seat, seating.Player]]:
    for seat, number, player in progress.seats(match.ns, match.ew):
        user = users.get(player.user_id or "") if player and progress.is_active(number) else None
        yield seat, user or BotLevel(progress.tournament.bot_level)


def _deals(progress: Progress, board_set: int) -> list[Deal]:
    """Return a board set's deals. A missing board is dealt now, from a secret that is not kept."""
    deals = []
    for number in board_numbers(progress.plan, board_set):
        dealer = usual_dealer(number)
        fresh = Deal(dealer, deal_out(shuffle(secrets.token_bytes(32), (), number), dealer))
        defaults = {"data": msgspec.to_builtins(fresh)}
        board, _ = Board.objects.get_or_create(tournament=progress.tournament, number=number, defaults=defaults)
        deals.append(replace(board.deal, trump=progress.trump_of(number)))
    return deals


# Names from release 1.0.
open_tables = create_tables
