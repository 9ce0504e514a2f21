"""How whatever holds a connection open learns that its web process is stopping."""

import threading
from collections.abc import Callable

requested = threading.Event()
failed = threading.Event()
"""It is stopping because a part of it died, and not because it was asked to."""

closers: list[Callable[[], None]] = []
"""Each ends some of its streams. The event loop calls them ten times a second, until the last request is over."""
