"""Table chat, which is open before and after a game. A game's players share it with its rematch until that starts."""

from collections.abc import Callable, Iterator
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
from games.tables.table_talk import kept_from_talking
from whist_service.kernel import limits, pubsub
from whist_service.kernel.errors import Code, Refusal
from whist_service.kernel.paging import Page, paginate

MAX_LINES_PER_MINUTE = 60

link_sources: list[Callable[[str], list[tuple[str, str]]]] = []
"""Each gives the pairs of ids, a game's and its rematch's, that a table is in."""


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
        for other_id, game, rematch in _linked(table):
            if rematch.state.status is Status.WAITING:
                _publish(other_id, replace(message, only_for=frozenset(game.user_ids)))
    return replace(message.line, hidden_from=tuple(sorted(others & muted)))


def lines_for(table_id: str, user_id: str, cursor: str | None, limit: int) -> Page[ChatLineView]:
    table = store.load(table_id)
    if access.reader_of(table, user_id).blind:  # A line might name the cards.
        return Page([], None)
    said_here = Q(table_id=table_id)
    for other_id, game, rematch in _linked(table):
        if game.seat_of(user_id):
            until = store.started_at(rematch)
            said_here |= Q(table_id=other_id, at__lt=until) if until else Q(table_id=other_id)
    lines = ChatLine.objects.filter(said_here)
    lines = lines.exclude(author_id__in=Block.objects.filter(blocker_id=user_id).values("blocked_id"))
    if table.state.status is not Status.PLAYING or not table.seat_of(user_id):
        lines = lines.exclude(author_id__in=kept_from_talking(user_id))
    return paginate(lines, "-at", cursor, limit, view_line)


def view_line(line: ChatLine) -> ChatLineView:
    return ChatLineView(line.id, line.table_id, line.author_id, line.name, line.text, line.at)


def _linked(table: Table) -> Iterator[tuple[str, Table, Table]]:
    """Yields the other table's id, the game and its rematch."""
    for game_id, rematch_id in (link for source in link_sources for link in source(table.id)):
        if game_id == table.id:
            yield rematch_id, table, store.load(rematch_id)
        else:
            yield game_id, store.load(game_id), table


def _publish(table_id: str, message: ChatMessage) -> None:
    transaction.on_commit(partial(pubsub.publish, channel_of(table_id), msgspec.json.encode(message)))
