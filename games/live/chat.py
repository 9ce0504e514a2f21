"""Table chat, which is open before and after a game."""

from functools import partial

import msgspec
from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop
from msgspec import Struct

from accounts import fields, word_filter
from accounts.models import Block
from games.live.messages import ChatLineView
from games.live.models import ChatLine
from games.rules.terms import Status
from games.tables import access, store
from games.tables.models import TableRow
from games.tables.table_talk import in_play_with
from whist_service.kernel import limits, pubsub
from whist_service.kernel.errors import Code, Refusal
from whist_service.kernel.paging import Page, paginate

MAX_LINES_PER_MINUTE = 60


class ChatMessage(Struct, frozen=True):
    """The pub/sub message for a chat line, and the users who must not get it."""

    line: ChatLineView
    unheard_by: frozenset[str]


def channel_of(table_id: str) -> str:
    return f"chat:{table_id}"


def say(*, table_id: str, user_id: str, text: str) -> ChatLineView:
    word_filter.check(text := fields.visible_text(text, "text"), "text")
    limits.spend(gettext_noop("chat lines by this user"), user_id, MAX_LINES_PER_MINUTE, 60)
    with transaction.atomic():
        # The lock keeps the deal from slipping in between the check and the line.
        if (row := TableRow.objects.select_for_update().filter(id=table_id).first()) is None:
            raise store.no_such_table()
        table = store.from_row(row)
        author = table.occupant(access.require_seat(table, user_id))
        if table.state.status is Status.PLAYING:
            raise Refusal(Code.NO_TABLE_TALK, _("Chat is closed from the first deal to the end of the game."))
        line = ChatLine.objects.create(table=row, author_id=user_id, name=author.name if author else "", text=text)
        blockers = Block.objects.filter(blocked_id=user_id).values_list("blocker_id", flat=True)
        message = ChatMessage(view_line(line), frozenset(in_play_with(user_id)).union(blockers))
        transaction.on_commit(partial(pubsub.publish, channel_of(table_id), msgspec.json.encode(message)))
    return message.line


def lines_for(table_id: str, user_id: str, cursor: str | None, limit: int) -> Page[ChatLineView]:
    table = store.load(table_id)
    if access.reader_of(table, user_id).blind:  # A line might name the cards.
        return Page([], None)
    lines = ChatLine.objects.filter(table_id=table_id)
    lines = lines.exclude(author_id__in=Block.objects.filter(blocker_id=user_id).values("blocked_id"))
    if table.state.status is not Status.PLAYING or not table.seat_of(user_id):
        lines = lines.exclude(author_id__in=in_play_with(user_id))
    return paginate(lines, "-at", cursor, limit, view_line)


def view_line(line: ChatLine) -> ChatLineView:
    return ChatLineView(line.id, line.table_id, line.author_id, line.name, line.text, line.at)
