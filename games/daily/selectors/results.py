"""Secrecy boundary: a board's results and play, which only those who have finished it may read."""

from collections import Counter, defaultdict
from collections.abc import Collection
from datetime import date

from django.db.models import Count, Q, QuerySet
from django.utils.translation import gettext as _

from accounts.communities import community_of, in_community
from accounts.models import guest_filter
from games.daily.matchpoints import GIVEN_UP, awards
from games.daily.models import BOARDS_PER_DAY, Attempt
from games.daily.views import DailyBoardStatus, DailyBoardView, DailyResultView, view_result
from games.rules.events import Event
from games.rules.scored_hands import ScoredHand, scored_hand
from games.rules.variants import VariantName
from games.social.selectors import friend_ids
from games.tables import formats, store
from games.tables.models import EventRow
from games.tables.table_talk import starting_names
from whist_service.kernel.errors import Code, Refusal
from whist_service.kernel.paging import Page, paginate


def fields_of(board_ids: Collection[int]) -> dict[int, Counter[int]]:
    """For each board, how many results it has of each size."""
    fields: dict[int, Counter[int]] = {board_id: Counter() for board_id in board_ids}
    counted = Attempt.objects.filter(board_id__in=board_ids, net__isnull=False)
    for board_id, net, count in counted.values_list("board_id", "net").annotate(Count("pk")):
        fields[board_id][net] = count
    return fields


def boards_for(user_id: str, variant: VariantName, day: date) -> list[DailyBoardView]:
    attempts = list(_attempts_of(user_id, variant, day).select_related("table", "user", "board"))
    finished = [each.board_id for each in attempts if each.net is not None]
    by_experts = Attempt.objects.filter(board_id__in=finished, is_expert=True, net__isnull=False)
    experts = {each.board_id: each for each in by_experts.select_related("table")}
    fields = fields_of(finished)  # Last, so that the fields include every result above.

    def view(number: int, mine: Attempt | None) -> DailyBoardView:
        if mine is None:
            return DailyBoardView(variant, day, number, DailyBoardStatus.UNPLAYED)
        if mine.net is None:
            return DailyBoardView(variant, day, number, DailyBoardStatus.PLAYING, mine.table_id)
        expert, scored = experts.get(mine.board_id), awards(field := fields[mine.board_id])
        return DailyBoardView(
            variant=variant,
            day=day,
            number=number,
            status=DailyBoardStatus.FINISHED,
            table_id=mine.table_id,
            players=field.total() - (expert is not None),
            result=view_result(mine, scored, {}),
            expert=view_result(expert, scored, {}) if expert else None,
        )

    by_number = {each.board.number: each for each in attempts}
    return [view(number, by_number.get(number)) for number in range(1, BOARDS_PER_DAY + 1)]


def results(
    user_id: str, variant: str, day: date, number: int, cursor: str | None, limit: int, *, friends: bool = False
) -> Page[DailyResultView]:
    mine = _attempts_of(user_id, variant, day).filter(board__number=number, net__isnull=False).first()
    if mine is None:
        raise Refusal(Code.NOT_FOUND, _("A daily board stays hidden until you have finished it."))
    rows = _shown_to(user_id).filter(board_id=mine.board_id)
    if friends:
        # By id, as the database would otherwise walk the whole field to find them.
        theirs = Attempt.objects.filter(board_id=mine.board_id, user_id__in={user_id, *friend_ids(user_id)})
        experts = Attempt.objects.filter(board_id=mine.board_id, is_expert=True)
        rows = rows.filter(pk__in=list(theirs.values_list("pk", flat=True).union(experts.values_list("pk"))))
    page = paginate(rows.select_related("table", "user"), "-net", cursor, limit, lambda row: row)
    # After the page, so that the field includes every result on it.
    scored, names = awards(fields_of([mine.board_id])[mine.board_id]), starting_names(user_id)
    return Page([view_result(row, scored, names) for row in page.items], page.next_cursor)


def hands_of(user_id: str, result_ids: Collection[str]) -> dict[str, ScoredHand]:
    """The play behind each of these results that was played out, on a board that the reader has finished."""
    finished = Attempt.objects.filter(user_id=user_id, net__isnull=False).values("board_id")
    shown = _shown_to(user_id).filter(pk__in=result_ids, board_id__in=finished, net__gt=GIVEN_UP)
    attempts = list(shown.select_related("table"))
    logs: dict[str, list[Event]] = defaultdict(list)
    events = EventRow.objects.filter(table_id__in=[each.table_id for each in attempts]).order_by("table_id", "seq")
    for table_id, data, format in events.values_list("table_id", "data", "format"):
        logs[table_id].append(formats.read_event(data, format))
    hands = {each: store.from_row(each.table).state.results[0] for each in attempts}
    return {each.id: scored_hand(logs[each.table_id][at.first_seq - 1 : at.last_seq]) for each, at in hands.items()}


def _attempts_of(user_id: str, variant: str, day: date) -> QuerySet[Attempt]:
    return Attempt.objects.filter(user_id=user_id, board__day__variant=variant, board__day__date=day)


def _shown_to(user_id: str) -> QuerySet[Attempt]:
    """The reader's own results, the expert's, and those of the accounts in the reader's community."""
    accounts = Q(user__is_active=True) & ~guest_filter("user__")
    met = accounts & in_community(community_of(user_id), "user__app")
    return Attempt.objects.filter(Q(is_expert=True) | Q(user_id=user_id) | met, net__isnull=False)
