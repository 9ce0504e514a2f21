"""The turns that the service takes by itself: a bot's, an away seat's, and one whose clock has run out."""

import hmac
from datetime import datetime, timedelta
from typing import cast

from django.dispatch import Signal
from django.utils import timezone
from msgspec.structs import replace

from games.bots import compiled_cache
from games.bots.fallback import dependable_move
from games.rules import play
from games.rules.knowledge import Knowledge, knowledge_of_mover
from games.rules.state import Move
from games.rules.terms import BotLevel, By, EndReason
from games.tables import clocks, outages, store
from games.tables.changes import change
from games.tables.clocks import Wait
from games.tables.models import TableRow
from games.tables.table import Table
from whist_service.kernel import jobs, metrics

STAND_IN_LEVEL = BotLevel.CLUB
THINKING_TIME = timedelta(milliseconds=100)
"""An expert's move is held back this long, so that a forced card comes no sooner than a hard choice."""
_WAIT_AT_FULL_EFFORT = timedelta(milliseconds=100)
_SWEEP_BATCH_SIZE = 500
_UNTIL_SWEPT_AGAIN = timedelta(seconds=3)

daily_answer_wanted = Signal()
"""With `table`, a daily board. The receiver returns its expert's move, or None if that can't be had yet."""


def take_due_turn(*, table_id: str) -> Table:
    """Move for a bot, or for a player who is out of time. It checks first, so it may run twice or early."""
    was_experts_turn = False

    def decide(table: Table) -> Table:
        nonlocal was_experts_turn
        decided = _decide(table)
        was_experts_turn = clocks.waits_for_expert(table) and bool(decided.unsaved)
        return decided

    changed = change(table_id, decide)
    if was_experts_turn:
        metrics.expert_moves.labels("club").inc()
    elif _waits_for_daily_answer(changed):  # No other bot may stand in, so a lost thought is asked for again.
        jobs.enqueue("tables.think", table_id, changed.state.turn, timezone.now().timestamp())
    return changed


def think(*, table_id: str, turn: int, queued_at: datetime) -> None:
    """Choose an expert's move while its delay runs. Nothing is locked, and the table is not written."""
    table, began = store.load(table_id), timezone.now()
    if table.state.turn != turn or not clocks.waits_for_expert(table):
        return
    if move := _daily_move(table) if table.setup.daily else _ordinary_move(table, effort_after(began - queued_at)):
        is_unseen = table.setup.daily and not table.user_ids  # The expert's own go at a board.
        ready_at = began if is_unseen else began + THINKING_TIME
        jobs.enqueue("tables.play_thought", table_id, turn, move, at=max(table.due_at or began, ready_at))


def effort_after(wait: timedelta) -> float:
    """The share of full effort that the expert may use. The longer its job has waited, the less."""
    return _WAIT_AT_FULL_EFFORT / max(wait, _WAIT_AT_FULL_EFFORT)


def play_thought(*, table_id: str, turn: int, move: Move) -> Table:
    def decide(table: Table) -> Table:
        state = table.state
        if state.turn != turn or not clocks.waits_for_expert(table):
            return table
        return table.with_events(play.move(state, table.shoe, play.hand_in_play(state).to_move, move, By.BOT))

    return change(table_id, decide)


def sweep() -> None:
    """Queue every table that is overdue: players' clocks, and whatever job was lost."""
    now = timezone.now()
    overdue = TableRow.objects.filter(sweep_at__lte=outages.judged_until(now))
    table_ids = list(overdue.order_by("sweep_at").values_list("id", flat=True)[:_SWEEP_BATCH_SIZE])
    if table_ids:
        overdue.filter(id__in=table_ids).update(sweep_at=now + _UNTIL_SWEPT_AGAIN)
    for table_id in table_ids:
        jobs.enqueue("tables.take_due_turn", table_id)


def expert_move(*, knowledge: Knowledge, seed: int, effort: float = 1.0) -> Move:
    """Chooses an expert's move, and counts how hard it could think."""
    try:
        can_think = compiled_cache.can_compile() and compiled_cache.is_warm()
    except compiled_cache.NotCompiled:
        can_think = False
    metrics.expert_moves.labels("club" if not can_think else "reduced" if effort < 1 else "full").inc()
    return dependable_move(BotLevel.EXPERT, knowledge, seed, effort)


def _ordinary_move(table: Table, effort: float) -> Move:
    return expert_move(knowledge=knowledge_of_mover(table.state), seed=_seed(table), effort=effort)


def _daily_move(table: Table) -> Move | None:
    [(_receiver, move)] = daily_answer_wanted.send(Table, table=table)
    return cast(Move | None, move)


def _waits_for_daily_answer(table: Table) -> bool:
    return table.setup.daily and clocks.waits_for_expert(table)


def _decide(table: Table) -> Table:
    now, state, wait = timezone.now(), table.state, clocks.wait_of(table)
    if table.due_at is None or table.due_at > now or _waits_for_daily_answer(table):
        return table
    if not wait.is_bot_turn:
        # In this order: a heartbeat records an outage before it says that it has served past it.
        is_early = table.due_at > outages.judged_until(now)
        if extended := outages.extension(table.setup.turn_seconds, now):
            return replace(table, due_at=extended)
        if is_early:
            return table
    if wait is Wait.DESERTED:
        return table.with_events(play.abandon(state))
    knowledge = knowledge_of_mover(state)
    chair = state.chair(knowledge.seat)
    never_came = not chair.has_acted and play.goes_away_on_timeout(state, knowledge.seat)
    if wait is Wait.CLOCK and never_came and table.setup.calls_off_no_shows:
        return table.with_events(play.abandon(state, EndReason.CALLED_OFF))
    # An expert's turn gets here only when its thought is lost or late, and this queue never waits for one.
    level = chair.level if chair.level and chair.level is not BotLevel.EXPERT else STAND_IN_LEVEL
    move = dependable_move(level, knowledge, _seed(table))
    by = By.BOT if wait is Wait.BOT else By.TIMEOUT
    return table.with_events(play.move(state, table.shoe, knowledge.seat, move, by))


def _seed(table: Table) -> int:
    """The bot's random seed for this turn. It can't be guessed during the game, and tells nothing of the cards."""
    return int.from_bytes(hmac.digest(table.shoe.secret, f"bot:{table.state.turn}".encode(), "sha256")[:4])
