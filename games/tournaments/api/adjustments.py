"""Operations that adjust a tournament during play, and the log that records them. Only a swap is unsafe to repeat."""

from typing import Annotated

from msgspec import Meta

from games.rules.seats import Team
from games.tournaments.api.inputs import Reason, Text
from games.tournaments.selectors.access import get_tournament, organiser_for, require_organiser
from games.tournaments.selectors.log import log_line_view, log_lines
from games.tournaments.selectors.overview import lone_entry_view
from games.tournaments.selectors.progress import Progress
from games.tournaments.selectors.seating import round_view
from games.tournaments.selectors.views import EntryView, LogLineView, RoundView
from games.tournaments.services import adjustments, draw, entries, scoring
from games.tournaments.services.common import get_entry
from whist_service.kernel.api.operations import operation
from whist_service.kernel.callers import Caller, Scope
from whist_service.kernel.errors import Code, Refusal, invalid
from whist_service.kernel.ids import Id
from whist_service.kernel.paging import DEFAULT_LIMIT, Cursor, Limit, Page, paginate

_ENTRY = "/tournaments/{tournament_id}/entries/{entry_number}"
_ROUND = "/tournaments/{tournament_id}/rounds/{number}"


@operation("POST", _ENTRY + "/withdraw", Scope.ORGANISE, cost=5, slow=True, errors=(Code.WRONG_PHASE,))
def withdraw_tournament_entry(caller: Caller, tournament_id: Id, entry_number: int, reason: Reason = "") -> EntryView:
    """Withdraw an entry. Its results stand. Online it forfeits its match, except in a drive or duplicate."""
    adjustments.withdraw(
        tournament_id=tournament_id, by=organiser_for(caller, tournament_id), entry_number=entry_number, reason=reason
    )
    return _entry(tournament_id, entry_number)


@operation("POST", _ENTRY + "/admit", Scope.ORGANISE, cost=5, slow=True, errors=(Code.WRONG_PHASE,))
def admit_tournament_entry(caller: Caller, tournament_id: Id, entry_number: int, reason: Reason = "") -> EntryView:
    """Bring back an entry that was withdrawn, or let one in from the waiting list."""
    entries.admit(
        tournament_id=tournament_id, by=organiser_for(caller, tournament_id), entry_number=entry_number, reason=reason
    )
    return _entry(tournament_id, entry_number)


@operation(
    "PUT",
    _ENTRY + "/players/{position}",
    Scope.ORGANISE,
    cost=5,
    slow=True,
    errors=(Code.WRONG_PHASE, Code.ALREADY_SEATED),
    example={"name": "<the substitute's name>"},
)
def substitute_tournament_player(
    caller: Caller,
    tournament_id: Id,
    entry_number: int,
    position: Annotated[int, Meta(ge=0, le=1, description="The place in the entry's `players`, from 0.")],
    user_id: Id = "",
    username: Text = "",
    name: Annotated[Text, Meta(description="In a hall, someone who has no account.")] = "",
    bot: bool = False,
    reason: Reason = "",
) -> EntryView:
    """Replace a player. Give one of `user_id`, `username`, `name` and `bot`. They take over the score and the seat."""
    # The service takes nobody to mean a bot. Here an id that was left empty by mistake must not unseat a player.
    if sum(map(bool, (user_id, username.strip(), name.strip(), bot))) != 1:
        raise Refusal(Code.INVALID, "Give exactly one of user_id, username, name and bot.")
    if bot and not get_tournament(tournament_id).is_online:
        raise invalid("bot", "bots play only online.")
    adjustments.substitute(
        tournament_id=tournament_id,
        by=organiser_for(caller, tournament_id),
        entry_number=entry_number,
        position=position,
        name=name,
        username=username,
        user_id=user_id,
        reason=reason,
        app_id=caller.app_id,
    )
    return _entry(tournament_id, entry_number)


@operation("PUT", _ENTRY + "/penalty", Scope.ORGANISE, example={"total": 2, "reason": "Revoke"})
def set_tournament_penalty(
    caller: Caller,
    tournament_id: Id,
    entry_number: int,
    total: Annotated[float, Meta(description="All of the entry's penalties together, from -1,000 to 1,000.")],
    reason: Reason,
) -> EntryView:
    """Set the total that is taken off an entry's score. 0 removes its penalties, and a negative total adds to it."""
    adjustments.set_penalty(
        tournament_id=tournament_id,
        by=organiser_for(caller, tournament_id),
        entry_number=entry_number,
        total=total,
        reason=reason,
    )
    return _entry(tournament_id, entry_number)


@operation("PUT", _ROUND + "/byes/{entry_number}", Scope.ORGANISE, cost=5, slow=True, errors=(Code.WRONG_PHASE,))
def give_tournament_bye(
    caller: Caller, tournament_id: Id, number: int, entry_number: int, reason: Reason = ""
) -> EntryView:
    """Let an entry sit out this round, which must be the next to be paired."""
    return _set_bye(caller, tournament_id, number, entry_number, reason, excused=True)


@operation("DELETE", _ROUND + "/byes/{entry_number}", Scope.ORGANISE, errors=(Code.WRONG_PHASE,))
def remove_tournament_bye(
    caller: Caller, tournament_id: Id, number: int, entry_number: int, reason: Reason = ""
) -> EntryView:
    """Take back a bye, before its round is paired."""
    return _set_bye(caller, tournament_id, number, entry_number, reason, excused=False)


@operation(
    "PUT",
    _ROUND + "/tables/{table_number}/walkover",
    Scope.ORGANISE,
    cost=5,
    slow=True,
    errors=(Code.WRONG_PHASE,),
    example={"winner": "NS", "reason": "East and West did not come"},
)
def award_tournament_match(
    caller: Caller,
    tournament_id: Id,
    number: int,
    table_number: int,
    winner: Annotated[Team, Meta(description="Null records the match as not played.")] | None,
    reason: Reason,
) -> RoundView:
    """Give a match to one side as a walkover. This ends its online game, or replaces the result that it has."""
    scoring.award(
        tournament_id=tournament_id,
        by=organiser_for(caller, tournament_id),
        round_number=number,
        table_number=table_number,
        winner=winner,
        reason=reason,
    )
    return round_view(Progress(get_tournament(tournament_id)), number, for_organiser=True)


@operation(
    "DELETE", _ROUND + "/tables/{table_number}/result", Scope.ORGANISE, cost=5, slow=True, errors=(Code.WRONG_PHASE,)
)
def remove_tournament_result(
    caller: Caller, tournament_id: Id, number: int, table_number: int, reason: Reason
) -> RoundView:
    """Take out a result of the latest round. The match is open again, and online it gets a new game."""
    scoring.remove_result(
        tournament_id=tournament_id,
        by=organiser_for(caller, tournament_id),
        round_number=number,
        table_number=table_number,
        reason=reason,
    )
    return round_view(Progress(get_tournament(tournament_id)), number, for_organiser=True)


@operation(
    "POST",
    _ROUND + "/swap",
    Scope.ORGANISE,
    cost=5,
    slow=True,
    errors=(Code.WRONG_PHASE,),
    example={"entry_number": 1, "other_number": 2},
)
def swap_tournament_entries(
    caller: Caller, tournament_id: Id, number: int, entry_number: int, other_number: int, reason: Reason = ""
) -> RoundView:
    """Let two entries change places before a round begins. A repeat swaps them back, so send an idempotency key."""
    draw.swap(
        tournament_id=tournament_id,
        by=organiser_for(caller, tournament_id),
        round_number=number,
        entry_number=entry_number,
        other_number=other_number,
        reason=reason,
    )
    return round_view(Progress(get_tournament(tournament_id)), number, for_organiser=True)


@operation(
    "PUT", _ENTRY + "/seat", Scope.ORGANISE, cost=5, slow=True, errors=(Code.WRONG_PHASE,), example={"table_number": 1}
)
def keep_tournament_seat(
    caller: Caller,
    tournament_id: Id,
    entry_number: int,
    table_number: Annotated[int, Meta(description="Null lets it move again.")] | None,
    reason: Reason = "",
) -> EntryView:
    """In a hall, keep an entry that can't move at one table, from the next pairing on."""
    by = organiser_for(caller, tournament_id)
    draw.keep_seat(
        tournament_id=tournament_id, by=by, entry_number=entry_number, table_number=table_number, reason=reason
    )
    return _entry(tournament_id, entry_number)


@operation("GET", "/tournaments/{tournament_id}/log", Scope.ORGANISE)
def tournament_log(
    caller: Caller, tournament_id: Id, cursor: Cursor | None = None, limit: Limit = DEFAULT_LIMIT
) -> Page[LogLineView]:
    """Who did what, and why. Newest first. Only the tournament's organisers may read it."""
    require_organiser(organiser_for(caller, tournament_id), tournament := get_tournament(tournament_id))
    return paginate(log_lines(tournament), "-id", cursor, limit, log_line_view)


def _set_bye(
    caller: Caller, tournament_id: str, number: int, entry_number: int, reason: str, *, excused: bool
) -> EntryView:
    adjustments.set_bye(
        tournament_id=tournament_id,
        by=organiser_for(caller, tournament_id),
        entry_number=entry_number,
        excused=excused,
        reason=reason,
        round_number=number,
    )
    return _entry(tournament_id, entry_number)


def _entry(tournament_id: str, number: int) -> EntryView:
    return lone_entry_view(get_entry(get_tournament(tournament_id), number))
