"""Making a table, and filling it."""

import secrets
from collections.abc import Mapping, Sequence, Set
from datetime import timedelta

from django.utils import timezone
from django.utils.translation import gettext as _
from msgspec.structs import replace

from accounts.models import User
from games.rules import play, seating
from games.rules.apply import replay
from games.rules.deals import Deal, Shoe
from games.rules.options import Rules
from games.rules.seats import SEATS, Seat
from games.rules.setup import create
from games.rules.terms import BotLevel, Status
from games.rules.variants import VariantName
from games.tables import access, announcements, store
from games.tables.changes import begin, begin_all, change, rules_refusals
from games.tables.table import Occupant, Setup, Table
from games.tables.wording import fill
from whist_service.kernel.errors import Code, Refusal, invalid
from whist_service.kernel.ids import new_id

Player = User | BotLevel


def create_table(
    *,
    variant: VariantName,
    players: Mapping[Seat, Player],
    maker: User | None = None,
    rules: Rules | None = None,
    setup: Setup | None = None,
    deals: Sequence[Deal] = (),
    break_ties: bool = False,
    start: bool = False,
    entropy: str | None = None,
) -> Table:
    """Make a table with these players seated, and `maker` as its host. `start` needs all four, and deals."""
    draft = draft_table(
        variant=variant,
        players=players,
        maker=maker,
        rules=rules,
        setup=setup,
        deals=deals,
        break_ties=break_ties,
        start=start,
        entropy=entropy,
    )
    return begin(draft)


def create_tables(*, drafts: Sequence[Table], head_start: timedelta) -> list[Table]:
    """Store the tables of a round at once. Each first clock gets `head_start` more, to cover the commit."""
    return begin_all(drafts, head_start=head_start)


def draft_table(
    *,
    variant: VariantName,
    players: Mapping[Seat, Player],
    maker: User | None = None,
    rules: Rules | None = None,
    setup: Setup | None = None,
    deals: Sequence[Deal] = (),
    break_ties: bool = False,
    start: bool = False,
    entropy: str | None = None,
) -> Table:
    """Like `create_table`, but nothing is stored and no clock runs."""
    shoe = Shoe(secrets.token_bytes(32), tuple(deals))
    with rules_refusals():
        created = create(variant, rules or Rules(), shoe, break_ties=break_ties)
        table = Table(
            id=new_id(),
            version=0,
            state=replay([created]),
            roster=(None,) * len(SEATS),
            setup=setup or Setup(),
            shoe=shoe,
            invite_code=access.new_invite_code(),
            created_at=timezone.now(),
            due_at=None,
            unsaved=(created,),
        )
        for seat, player in players.items():
            table = _seat(table, seat, player, is_maker=player == maker)
        return table.with_events(play.start(table.state, shoe, entropy)) if start else table


def join(
    *,
    table_id: str,
    user: User,
    seat: Seat | None = None,
    invite_code: str | None = None,
    entropy: str | None = None,
    mixed: Set[str] = frozenset(),
) -> Table:
    def decide(table: Table) -> Table:
        if (held := table.seat_of(user.id)) is None:
            access.require_admission(table, invite_code)
            if reason := access.why_kept_apart(user.id, table, mixed):
                raise Refusal(Code.FORBIDDEN, reason)
            return _seat(table, seat, user, entropy=entropy)
        occupant = table.occupant(held)
        if seat not in (None, held, occupant and occupant.joined_at_seat):
            raise Refusal(Code.ALREADY_SEATED, fill(_("You already sit %(seat)s at this table."), seat=held))
        return table

    joined = change(table_id, decide)
    announcements.joined.send(Table, table_id=table_id, user_id=user.id)
    return joined


def add_bots(*, table_id: str, user_id: str, level: BotLevel = BotLevel.CLUB, seat: Seat | None = None) -> Table:
    def decide(table: Table) -> Table:
        access.require_host(table, user_id)
        if seat and table.state.chair(seat).level is level:
            return table
        for each in [seat] if seat else seating.empty_seats(table.state):
            table = _seat(table, each, level)
        return table

    return change(table_id, decide)


def leave(*, table_id: str, user_id: str) -> Table:
    return change(table_id, lambda table: vacated(table, access.require_seat(table, user_id)))


def remove(*, table_id: str, user_id: str, seat: Seat) -> Table:
    """Let the host clear a seat. The removed player's invite code still works: only a block keeps them out."""

    def decide(table: Table) -> Table:
        if access.require_host(table, user_id) is seat:
            raise invalid("seat", _("it is your own. Leave the table instead."))
        return vacated(table, seat)

    return change(table_id, decide)


def change_seat(*, table_id: str, user_id: str, seat: Seat) -> Table:
    """Move a player to an empty seat, or swap with a bot. Only the host may swap with another player."""

    def decide(table: Table) -> Table:
        held = access.require_seat(table, user_id)
        events = seating.swap(table.state, held, seat)
        me = table.occupant(held)
        if events and table.occupant(seat) and not (me and me.is_maker):
            raise Refusal(Code.SEAT_TAKEN, fill(_("Another player sits %(seat)s."), seat=seat))
        return table.with_events(events)

    return change(table_id, decide)


def start(*, table_id: str, user_id: str, entropy: str | None = None) -> Table:
    def decide(table: Table) -> Table:
        access.require_host(table, user_id)
        if _has_started(table):
            return table
        return table.with_events(play.start(table.state, table.shoe, entropy))

    return change(table_id, decide)


def vacated(table: Table, seat: Seat) -> Table:
    """Return the table with this seat empty. The next player becomes host; with none left, it is abandoned."""
    leaver = table.occupant(seat)
    table = table.with_events(seating.stand(table.state, seat)).with_occupant(seat, None)
    remaining = [(each, occupant) for each in SEATS if (occupant := table.occupant(each))]
    if not remaining:
        return table.with_events(play.abandon(table.state))
    if leaver and leaver.is_maker:
        heir_seat, heir = remaining[0]
        return table.with_occupant(heir_seat, replace(heir, is_maker=True))
    return table


def occupant_for(user: User, seat: Seat, *, is_maker: bool = False) -> Occupant:
    return Occupant(user.id, user.name, user.is_guest, user.is_bot, is_maker, seat)


def _has_started(table: Table) -> bool:
    if table.state.status is Status.ABANDONED:
        return store.started_at(table) is not None
    return table.state.status is not Status.WAITING


def _seat(
    table: Table, seat: Seat | None, player: Player, *, is_maker: bool = False, entropy: str | None = None
) -> Table:
    if isinstance(player, BotLevel):
        return table.with_events([seating.sit(table.state, seat, level=player)])
    if table.seat_of(player.id):
        raise Refusal(Code.ALREADY_SEATED, _("%(name)s already sits at this table.") % {"name": player.name})
    taken = seating.sit(table.state, seat, entropy=entropy)
    return table.with_events([taken]).with_occupant(taken.seat, occupant_for(player, taken.seat, is_maker=is_maker))
