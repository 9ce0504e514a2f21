"""Queueing for a game."""

from typing import Annotated

from django.utils.translation import gettext as _
from msgspec import Meta

from games.lobby.codes import throttle_wrong_codes
from games.lobby.matchmaking import queue
from games.lobby.paces import Pace
from games.lobby.views import QueueEntryView, view_entry
from games.rules.terms import BotLevel
from games.rules.variants import VariantName
from games.tables.api.inputs import InviteCode
from whist_service.kernel.api.operations import operation
from whist_service.kernel.callers import Caller, Scope
from whist_service.kernel.errors import Code, Refusal

BotsAfter = Annotated[int, Meta(ge=0, le=3600, description="When bots may fill the empty seats; null for never.")]
WithBotAccounts = Annotated[bool, Meta(description="Also meet accounts that are marked as bots. Such games are rated.")]
MaxGames = Annotated[int, Meta(ge=1, le=500, description="For a bot's account: match it while it has fewer games.")]


@operation(
    "POST",
    "/matchmaking",
    Scope.PLAY,
    status=201,
    errors=(Code.ALREADY_SEATED,),
    example={"variant": "classic", "bots_after_seconds": 10},
)
def enter_queue(
    caller: Caller,
    variant: VariantName,
    pace: Pace = Pace.NORMAL,
    bots_after_seconds: BotsAfter | None = None,
    bot_level: BotLevel = BotLevel.CLUB,
    as_pair: Annotated[bool, Meta(description="Wait for a partner, who comes with the `pair_code`.")] = False,
    with_bot_accounts: WithBotAccounts = False,
    max_games: MaxGames = 1,
) -> QueueEntryView:
    """Queue for a game. The notice `match_found` names the table.

    Keep a stream open, or poll the entry: it lapses when its player is no longer connected.
    """
    preferences = queue.Preferences(variant, pace, bots_after_seconds, bot_level, with_bot_accounts, max_games)
    return view_entry(queue.enter(user_id=caller.user_id, preferences=preferences, as_pair=as_pair))


@operation(
    "POST",
    "/matchmaking/pair",
    Scope.PLAY,
    errors=(Code.NOT_FOUND, Code.ALREADY_SEATED),
    example={"pair_code": "<your partner's code>"},
)
def join_pair(caller: Caller, pair_code: InviteCode) -> QueueEntryView:
    """Queue as the partner of the player who gave me this code."""
    with throttle_wrong_codes(caller):
        return view_entry(queue.join_partner(user_id=caller.user_id, pair_code=pair_code))


@operation("GET", "/matchmaking", Scope.READ, errors=(Code.NOT_FOUND,))
def my_queue_entry(caller: Caller) -> QueueEntryView:
    """Get my latest queue entry and its status."""
    if (entry := queue.entry_of(caller.user_id)) is None:
        raise Refusal(Code.NOT_FOUND, _("You are not in the queue."))
    return view_entry(entry)


@operation("DELETE", "/matchmaking", Scope.PLAY, errors=(Code.ALREADY_SEATED,))
def leave_queue(caller: Caller) -> None:
    """Leave the queue, with my partner if I have one. The error `already_seated` means that I was matched first."""
    queue.cancel(user_id=caller.user_id)
