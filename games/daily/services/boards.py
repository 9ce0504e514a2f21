"""Deals a board, seats a player at it, and closes a day."""

import secrets
from datetime import date, datetime

import msgspec
from django.db import transaction
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.services import lock_users
from games.daily import days
from games.daily.matchpoints import SEAT
from games.daily.models import Answer, Attempt, Board, Day
from games.rules.deals import Deal, deal_out, shuffle
from games.rules.options import Rules
from games.rules.seats import SEATS, Seat
from games.rules.setup import resolve_rules
from games.rules.terms import BotLevel
from games.rules.variants import VARIANTS, VariantName
from games.tables import store
from games.tables.services import directing, seating
from games.tables.table import DEFAULT_BOT_DELAY_MS, Setup, Table
from whist_service.kernel.errors import Code, Refusal

ORIGIN = "daily:"


@transaction.atomic
def start_board(
    *, user_id: str, variant: VariantName, day: date, number: int, bot_delay_ms: int = DEFAULT_BOT_DELAY_MS
) -> Table:
    """Returns the player's table at a board, and makes it the first time."""
    # The lock makes one table of two requests, and holds off a guest's sign-in.
    if (user := lock_users([user_id]).get(user_id)) is None:
        raise Refusal(Code.UNAUTHENTICATED, _("This account was deleted."))
    mine = Attempt.objects.filter(user=user, board__day__variant=variant, board__day__date=day, board__number=number)
    if attempt := mine.first():
        return store.load(attempt.table_id)
    if day != days.today():
        detail = _("Only today's boards can be begun, and today is %(today)s in UTC.")
        raise Refusal(Code.WRONG_PHASE, detail % {"today": days.today().isoformat()})
    return _seat(_board(variant, day, number), user, bot_delay_ms)


def close_days(*, now: datetime) -> None:
    """Abandons the boards that are unfinished when their time is up, and forgets the experts' answers."""
    for day in Day.objects.filter(is_closed=False, date__lt=(now - days.TIME_TO_FINISH).date()):
        unfinished = Attempt.objects.filter(board__day=day, net=None)
        for table_id in list(unfinished.values_list("table_id", flat=True)):
            directing.abandon(table_id=table_id)
        Answer.objects.filter(board__day=day).delete()
        Day.objects.filter(pk=day.pk).update(is_closed=True)


def _board(variant: VariantName, on: date, number: int) -> Board:
    """The first to ask for a board has it dealt, and sets the expert to play it from the player's seat."""
    day, _is_new = Day.objects.get_or_create(variant=variant, date=on)
    secret = secrets.token_bytes(32).hex()
    drawn = {"deal": lambda: _new_deal(variant, Seat.N.after(on.toordinal() + number)), "secret": secret}
    board, is_new = day.boards.get_or_create(number=number, defaults=drawn)
    if is_new:
        _seat(board, None, bot_delay_ms=0)
    return board


def _new_deal(variant: VariantName, dealer: Seat) -> str:
    pack = shuffle(secrets.token_bytes(32), (), 1)
    trump, _turned = VARIANTS[variant].trump(resolve_rules(variant, Rules()), 1, pack[-1])
    return msgspec.json.encode(Deal(dealer, deal_out(pack, dealer), trump)).decode()


def _seat(board: Board, user: User | None, bot_delay_ms: int) -> Table:
    day = board.day
    setup = Setup(
        turn_seconds=None,
        bot_delay_ms=bot_delay_ms,
        wants_rating=False,
        origin=f"{ORIGIN}{day.variant}:{day.date}:{board.number}",
        sealed=True,
        daily=True,
    )
    table = seating.create_table(
        variant=VariantName(day.variant),
        players={seat: user if user and seat is SEAT else BotLevel.EXPERT for seat in SEATS},
        setup=setup,
        deals=[msgspec.json.decode(board.deal, type=Deal)],
        start=True,
    )
    Attempt.objects.create(board=board, user=user, is_expert=user is None, table_id=table.id)
    return table
