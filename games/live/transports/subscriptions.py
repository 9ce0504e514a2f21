"""The GraphQL subscriptions."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import dataclass
from functools import wraps
from typing import Annotated, Any

import strawberry
from strawberry.tools import create_type

from games.live import api
from games.live.fanout.followers import Follower
from games.live.fanout.hub import get_hub
from games.live.fanout.table_followers import TableStream
from games.live.messages import Message, PlayerMessage, TableMessage
from games.rules.event_types import AnyEventView
from games.tables.views import TableView
from whist_service.kernel import limits, pools, work
from whist_service.kernel.api.graphql_batches import Batches
from whist_service.kernel.api.graphql_types import output_type
from whist_service.kernel.api.inputs import validate
from whist_service.kernel.api.operations import Operation, operation_of
from whist_service.kernel.callers import Caller
from whist_service.kernel.languages import in_language

_MAX_UNPACED = 16
_MAX_CHARGE_SECONDS = 0.02
"""While a slow reader holds up a message, the loop does other people's work."""

After = Annotated[int | None, strawberry.argument(description="The last `seq` that the caller has.")]
Views = Annotated[bool | None, strawberry.argument(description="Send a `snapshot` after every change.")]


@dataclass
class SubscriptionContext:
    caller: Caller
    track: Callable[[Follower], None]
    """Has a stream closed when its subscription or its socket ends."""
    language: str
    batches: Batches | None = None
    """Set by the guard, if the subscription selects a nested field."""


Info = strawberry.Info[SubscriptionContext]


def subscription_type() -> type:
    return create_type(
        "Subscription",
        [
            _field(table_updated, TableView),
            _field(table_events, AnyEventView),
            _field(table_messages, TableMessage),
            _field(my_messages, PlayerMessage),
        ],
    )


async def table_updated(info: Info, table_id: strawberry.ID) -> AsyncIterator[Any]:
    """The table now, and after every change, each bid and card included. To resume, subscribe again."""
    messages = await _follow_table(info.context, table_id, None, views=True)
    return (value async for name, value in messages if name == "snapshot")


async def table_events(info: Info, table_id: strawberry.ID, after: After = None) -> AsyncIterator[Any]:
    """A table's events after `after`, or from its first, and then each as it happens."""
    return (value async for name, value in await _follow_table(info.context, table_id, after or 0) if name == "event")


async def table_messages(
    info: Info, table_id: strawberry.ID, after: After = None, views: Views = False
) -> AsyncIterator[Any]:
    """All that an app needs to play at a table: the view, its events, turns, presence and chat."""
    messages = await _follow_table(info.context, table_id, after or 0, views=bool(views))
    return (TableMessage(**{name: value}) async for name, value in messages)


async def my_messages(info: Info) -> AsyncIterator[Any]:
    """What is waiting for me now, across all my tables, and then each notice as it comes."""
    context = info.context
    await pools.live.run(in_language, context.language, _admit, context, operation_of(api.my_stream))
    context.track(stream := get_hub().follow_player(context.caller))
    await stream.open()
    return (PlayerMessage(**{name: value}) async for name, value in _each(stream.batches()))


async def _follow_table(
    context: SubscriptionContext, table_id: str, after: int | None, *, views: bool = False
) -> AsyncIterator[Any]:
    operation = operation_of(api.table_stream)
    await pools.live.run(in_language, context.language, _admit, context, operation)
    inputs = validate({"table_id": table_id, "after": after or 0}, operation.all_inputs)
    context.track(stream := TableStream(context.caller, inputs.table_id, views=views))
    await stream.open(after)
    return _each(stream.batches())


def _admit(context: SubscriptionContext, operation: Operation) -> None:
    operation.policy.admit(context.caller)
    if context.batches:
        context.batches.require_affordable()


async def _each(batches: AsyncIterator[list[Message]]) -> AsyncIterator[Any]:
    async for batch in batches:
        if len(batch) <= _MAX_UNPACED:
            for message in batch:
                yield message
            continue
        # A replay is rendered on the event loop, so it is charged to its caller, and leaves time for everyone else.
        for message in batch:
            began = time.thread_time()
            yield message
            seconds = min(time.thread_time() - began, _MAX_CHARGE_SECONDS)
            if client := work.client.get():
                limits.charge_work(client, seconds)
            await asyncio.sleep(2 * seconds if pools.moves.in_flight else 0)


def _field(resolver: Callable[..., Awaitable[AsyncIterator[Any]]], shape: Any) -> Any:
    @wraps(resolver)
    async def subscribe(info: Info, **arguments: Any) -> AsyncIterator[Any]:
        values = await resolver(info, **arguments)
        return _each_as_root(values, info.context.batches, info) if info.context.batches else values

    return strawberry.subscription(subscribe, graphql_type=output_type(shape), description=resolver.__doc__)


async def _each_as_root(values: AsyncIterator[Any], batches: Batches, info: Info) -> AsyncIterator[Any]:
    async for value in values:
        batches.start_from(info, value)
        yield value
