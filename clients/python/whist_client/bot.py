"""Plays all of one player's tables with one function.

A user may have only 50 streams, so no table gets its own. The player's stream tells of each turn, and a thread
then reads the view, calls the function and sends the move.
"""

import logging
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import closing, suppress
from dataclasses import dataclass, field
from typing import Any

from whist_client.client import Client
from whist_client.errors import WhistError
from whist_client.views import Memory, View, is_away, is_my_turn

log = logging.getLogger(__name__)

Bot = Callable[[View], str]
"""Takes the view at my turn, and returns a card such as "SA", or a bid."""

CHECK_SECONDS = 3.0
"""No notice tells of an away seat, and a dead stream takes longer to notice than a turn lasts. So tables are listed."""
_ILLEGAL_MOVE_CODES = ("invalid", "card_not_held", "must_follow_suit")


def run_bot(
    client: Client,
    choose: Bot,
    *,
    accept_invitations: bool = False,
    queue: Mapping[str, Any] | None = None,
    until_done: bool = False,
) -> None:
    """Play my turns at every table until Ctrl-C, or with `until_done` until I have no game in play.

    `choose` is called from several threads at once, but for one table only once at a time.
    `queue` is a body for `POST /matchmaking`, which is sent whenever I have fewer games than its `max_games`, or none.
    """
    if until_done and queue:
        raise ValueError("A bot that queues is never done. Give `queue` or `until_done`, not both.")
    with suppress(KeyboardInterrupt):
        _Runner(client, choose, accept_invitations, queue, until_done).run()


@dataclass
class _Table:
    memory: Memory = field(default_factory=Memory)
    lock: threading.Lock = field(default_factory=threading.Lock)
    claimed_turn: int = 0
    """The last turn that a thread was started for. The stream and the list both tell of it, maybe more than once."""


@dataclass
class _Runner:
    client: Client
    choose: Bot
    accept_invitations: bool
    queue: Mapping[str, Any] | None
    until_done: bool

    def __post_init__(self) -> None:
        self._tables: dict[str, _Table] = {}
        self._lock = threading.Lock()
        self._check_now = threading.Event()
        self._has_stopped = False
        self._fatal: Exception | None = None

    def run(self) -> None:
        log.info("Playing as %s.", self.client.request("GET", "/me")["name"])
        # Daemon threads, so that Ctrl-C waits for no function and no connection.
        threading.Thread(target=self._listen, daemon=True).start()
        try:
            while self._fatal is None:
                self._check_now.clear()
                try:
                    if not self._check() and self.until_done:
                        return
                except WhistError as error:
                    if not error.is_transient:
                        raise
                    log.warning("Could not check my tables, and will try again. %s", error)
                    time.sleep(error.retry_after or 0)
                if self._fatal is None:
                    self._check_now.wait(CHECK_SECONDS)
            raise self._fatal
        finally:
            self._has_stopped = True
            if self.queue:
                with suppress(WhistError):
                    self.client.request("DELETE", "/matchmaking", retry=False)

    def _listen(self) -> None:
        try:
            with closing(self.client.stream("/me/stream")) as messages:
                for name, data in messages:
                    if self._has_stopped:
                        return
                    for notice in data["notices"] if name == "snapshot" else [data] if name == "notice" else []:
                        self._on_notice(notice)
        except Exception as error:
            self._stop_for(error)

    def _stop_for(self, error: Exception) -> None:
        self._fatal = error
        self._check_now.set()

    def _on_notice(self, notice: dict[str, Any]) -> None:
        if notice["kind"] == "your_turn":
            self._start(notice["table_id"], notice["turn"])
        elif notice["kind"] == "game_over":
            self._tables.pop(notice["table_id"], None)
            log.info(
                "Table %s is over. I sat %s, and the score is %s.", *map(notice.get, ("table_id", "seat", "score"))
            )
            if self.queue or not self._tables:
                self._check_now.set()
        elif (notice["kind"] == "invited" and self.accept_invitations) or notice["kind"] == "match_found":
            self._check_now.set()

    def _check(self) -> bool:
        """Do whatever the stream has not told of. Returns whether I have a game in play."""
        if self.accept_invitations:
            for invitation in list(self.client.items("/invitations", retry=False)):
                self._accept(f"/invitations/{invitation['id']}")
        known = set(self._tables)
        playing = {view["id"]: view for view in self.client.items("/tables", params={"status": "playing"}, retry=False)}
        for table_id in known - playing.keys():
            self._tables.pop(table_id, None)
        for table_id, view in playing.items():
            table = self._tables.setdefault(table_id, _Table())
            if is_my_turn(view):
                self._start(table_id, view["turn"]["number"])
            elif is_away(view) and not table.lock.locked():  # While the function is stuck, the stand-in does better.
                self._start(table_id, None)
        if self.queue and len(playing) < self.queue.get("max_games", 1):
            self._enter_queue(self.queue)
        return bool(playing)

    def _accept(self, path: str) -> None:
        try:
            log.info("Joined table %s.", self.client.request("POST", f"{path}/accept", retry=False)["id"])
        except WhistError as error:
            if error.is_transient:
                raise
            log.warning("Declined an invitation that could not be accepted. %s", error)
            with suppress(WhistError):
                self.client.request("DELETE", path, retry=False)

    def _enter_queue(self, body: Mapping[str, Any]) -> None:
        try:
            self.client.request("POST", "/matchmaking", dict(body), retry=False)  # A repeat changes nothing.
        except WhistError as error:
            if error.code != "already_seated":
                raise

    def _start(self, table_id: str, turn: int | None) -> None:
        with self._lock:
            table = self._tables.setdefault(table_id, _Table())
            if turn is not None:
                if turn <= table.claimed_turn:
                    return
                table.claimed_turn = turn
        threading.Thread(target=self._visit, args=(table_id, table), daemon=True).start()

    def _visit(self, table_id: str, table: _Table) -> None:
        with table.lock:
            try:
                view = self.client.request("GET", f"/tables/{table_id}")
                if self._has_stopped:
                    return
                if is_away(view):
                    view = self.client.request("POST", f"/tables/{table_id}/resume")
                    log.warning("Took back my seat at table %s, where I was away.", table_id)
                if is_my_turn(view):
                    self._take_turn(view, table.memory)
                    return
            except WhistError as error:
                if error.code == "forbidden":  # The token may not play, so no table can go on.
                    self._stop_for(error)
                elif not self._has_stopped:
                    log.warning("Could not play at table %s. %s", table_id, error)
            table.claimed_turn = 0  # If the turn is still open, the next check starts it again.

    def _take_turn(self, view: View, memory: Memory) -> None:
        where = f"table {view['id']}, turn {view['turn']['number']}"
        legal = view["hand"]["legal_cards"] or ["pass", "grand"]
        # Three others are waiting, maybe with no clock, so a function that fails is played for.
        try:
            move = self.choose(memory.fill(view))
        except (Exception, SystemExit):
            log.exception("The bot raised an exception at %s. Playing %s instead.", where, legal[0])
            move = legal[0]
        if not (isinstance(move, str) and self._send(view, move, where)):
            message = "The bot returned %r at %s, where the legal moves are %s. Playing %s instead."
            log.error(message, move, where, ", ".join(legal), legal[0])
            self._send(view, legal[0], where)

    def _send(self, view: View, move: str, where: str) -> bool:
        """Returns False for an illegal move. The service is the judge, so that the rules are not repeated here."""
        try:
            if not self._has_stopped and self.client.move(view, move) is None:
                log.warning("%s came too late for %s.", move, where)
        except WhistError as error:
            if error.code in _ILLEGAL_MOVE_CODES:
                return False
            raise
        return True
