"""Table chat, which is open before and after a game. A game's players share it with its rematch until that starts."""

from collections.abc import Callable
from functools import partial

import msgspec
from django.db import transaction
from django.db.models import Q
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop
from msgspec import Struct
from msgspec.structs import replace

from accounts import fields, word_filter
from accounts.models import Block
from games.live.messages import ChatLineView
from games.live.models import ChatLine
from games.rules.terms import Status
from games.tables import access, store
from games.tables.models import TableRow
from games.tables.table import Table
from games.tables.table_talk import kept_from_talking, kept_from_talking_since
from whist_service.kernel import limits, pubsub
from whist_service.kernel.errors import Code, Refusal
from whist_service.kernel.paging import Page, paginate

MAX_LINES_PER_MINUTE = 60


class Link(Struct, frozen=True):
    """A game and its rematch. They share the lines of those players of the game who are still wanted at the rematch."""

    game: Table
    rematch: Table
    user_ids: frozenset[str]

    def other_than(self, table_id: str) -> str:
        return self.rematch.id if table_id == self.game.id else self.game.id


link_sources: list[Callable[[str], list[Link]]] = []
"""Each gives the links that a table is in."""


class ChatMessage(Struct, frozen=True):
    """The pub/sub message for a chat line, and the users who must not get it."""

    line: ChatLineView
    unheard_by: frozenset[str]
    only_for: frozenset[str] | None = None

    def is_for(self, user_id: str) -> bool:
        return user_id not in self.unheard_by and (self.only_for is None or user_id in self.only_for)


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
        muted, others = kept_from_talking(user_id), set(table.user_ids) - {user_id}
        if others and others <= muted:
            detail = _("Nobody here would see this, because you are in a rated or tournament game with them.")
            raise Refusal(Code.NO_TABLE_TALK, detail)
        line = ChatLine.objects.create(table=row, author_id=user_id, name=author.name if author else "", text=text)
        blockers = Block.objects.filter(blocked_id=user_id).values_list("blocker_id", flat=True)
        message = ChatMessage(view_line(line), frozenset(muted).union(blockers))
        _publish(table_id, message)
        for link in links_of(table_id):
            if user_id in link.user_ids and link.rematch.state.status is Status.WAITING:
                _publish(link.other_than(table_id), replace(message, only_for=link.user_ids))
    return replace(message.line, hidden_from=tuple(sorted(others & muted)))


def lines_for(table_id: str, user_id: str, cursor: str | None, limit: int) -> Page[ChatLineView]:
    table = store.load(table_id)
    if access.reader_of(table, user_id).blind:  # A line might name the cards.
        return Page([], None)
    shown = Q(table_id=table_id)
    for link in links_of(table_id):
        if user_id in link.user_ids:
            shared = Q(table_id=link.other_than(table_id), author_id__in=link.user_ids)
            shown |= shared & Q(at__lt=until) if (until := store.started_at(link.rematch)) else shared
    lines = ChatLine.objects.filter(shown)
    lines = lines.exclude(author_id__in=Block.objects.filter(blocker_id=user_id).values("blocked_id"))
    for author_id, since in kept_from_talking_since(user_id, lines.values("author_id")).items():
        lines = lines.exclude(author_id=author_id, at__gte=since)
    return paginate(lines, "-at", cursor, limit, view_line)


def view_line(line: ChatLine) -> ChatLineView:
    return ChatLineView(line.id, line.table_id, line.author_id, line.name, line.text, line.at)


def links_of(table_id: str) -> list[Link]:
    return [link for source in link_sources for link in source(table_id)]


def _publish(table_id: str, message: ChatMessage) -> None:
    transaction.on_commit(partial(pubsub.publish, channel_of(table_id), msgspec.json.encode(message)))
