"""What a whole room reads at once, such as the standings. Each process works it out once for each change."""

import math
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from django.utils import translation

from games.tournaments.selectors.access import get_tournament, no_such_tournament
from games.tournaments.selectors.progress import Progress
from whist_service.kernel import work
from whist_service.kernel.database import run_prepared

View = TypeVar("View")

_MAX_VIEWS = 128
_REST = 4
"""Between two builds of a view it waits this many times as long as one takes, which leaves the CPU to moves."""
_MAX_AGE_SECONDS = 20
"""For a change that went round the services, such as one made in a shell."""


@dataclass
class _Kept:
    lock: threading.Lock = field(default_factory=threading.Lock)
    revision: str | None = None
    begun: float = -math.inf
    rests_until: float = 0
    view: Any = None


_views: dict[object, _Kept] = {}


def shared(tournament_id: str, build: Callable[..., View], *arguments: object) -> View:
    """Return `build(progress, *arguments)`, which must be the same for every reader. Never change the result."""
    if not (rows := run_prepared("SELECT revision FROM tournaments_tournament WHERE id = %s", [tournament_id])):
        raise no_such_tournament()
    key, asked_at = (tournament_id, build, arguments, translation.get_language()), work.asked_at()
    with (kept := _views.setdefault(key, _Kept())).lock, work.uncharged():
        is_current = kept.revision == rows[0][0] and kept.begun > asked_at - _MAX_AGE_SECONDS
        # While results pour in, all who were waiting share one view, though the revision has moved on again.
        if not is_current and kept.begun <= asked_at:
            try:
                _build(kept, tournament_id, build, arguments)
            finally:
                _views.pop(key, None)
            _views[key] = kept
            for oldest in list(_views)[:-_MAX_VIEWS]:
                _views.pop(oldest, None)
        return kept.view  # type: ignore[no-any-return]


def _build(kept: _Kept, tournament_id: str, build: Callable[..., object], arguments: tuple[object, ...]) -> None:
    time.sleep(max(0, kept.rests_until - time.monotonic()))
    begun, cpu_begun, tournament = time.monotonic(), time.thread_time(), get_tournament(tournament_id)
    kept.view, kept.revision, kept.begun = build(Progress(tournament), *arguments), tournament.revision, begun
    kept.rests_until = time.monotonic() + _REST * (time.thread_time() - cpu_begun)
