"""Compiles the expert's machine code once, in a separate process, and caches it on disk."""

import hashlib
import logging
import os
import subprocess
import sys
import threading
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

from filelock import FileLock

log = logging.getLogger(__name__)

ROOT_VARIABLE = "WHIST_BOT_CACHE_DIR"
_PACKAGE = Path(__file__).parent
_COMPILED_SOURCES = ("bits.py", "position.py", "book/*.py", "styles/*.py", "engine/*.py")
_MAX_SECONDS = 900
_attempted = threading.Lock()


class NotCompiled(Exception):
    pass


@cache
def can_compile() -> bool:
    """Whether numba is installed. It is not made for Intel Macs."""
    return find_spec("numba") is not None


def is_warm() -> bool:
    return (directory() / "complete").exists()


def warm() -> None:
    """Compiles the code unless it is cached, and waits for it. If several processes call this, only one compiles."""
    with FileLock(directory() / "lock"):
        if is_warm():
            return
        command = [sys.executable, "-c", "import games.bots.expert"]
        done = subprocess.run(command, cwd=_PACKAGE.parents[1], capture_output=True, timeout=_MAX_SECONDS)
        if done.returncode:
            raise NotCompiled(f"The expert could not be compiled: {done.stderr[-2000:].decode(errors='replace')}")
        (directory() / "complete").touch()


def warm_in_background() -> None:
    """Starts `warm` in a thread. It tries once per process, so that a failure isn't repeated at every move."""
    if _attempted.acquire(blocking=False):
        log.info("Compiling the expert bot, once. The club bot moves for it until then.")
        threading.Thread(target=_warm_or_log, name="compile-expert", daemon=True).start()


def _warm_or_log() -> None:
    try:
        warm()
    except Exception:
        log.exception("The club bot will go on moving for the expert. `whist compile_bots` tries again.")


def directory() -> Path:
    """Returns the cache directory, creating it. It falls back to the data directory if the first isn't writable."""
    if not can_compile():
        raise NotCompiled("The expert bot needs numba, which is not installed. The club bot plays in its place.")
    caches = os.environ.get("LOCALAPPDATA" if sys.platform == "win32" else "XDG_CACHE_HOME") or "~/.cache"
    chosen, usual = os.environ.get(ROOT_VARIABLE), Path(caches) / "whist"
    for root in filter(None, (chosen or usual, os.environ.get("WHIST_DATA_DIR"))):
        with suppress(OSError, RuntimeError):
            path = Path(root).expanduser().absolute() / f"bots-{_fingerprint()}"
            path.mkdir(mode=0o700, parents=True, exist_ok=True)
            if os.access(path, os.W_OK):
                return path
    raise NotCompiled(f"The expert's code has nowhere to be kept. Set {ROOT_VARIABLE} to a writable directory.")


@cache
def _fingerprint() -> str:
    """Hashes all that the machine code depends on. numba's own check misses a change in a called function."""
    from llvmlite import binding

    processor = f"{binding.get_host_cpu_name()} {binding.get_host_cpu_features().flatten()}"
    digest = hashlib.sha256(f"{_PACKAGE} {sys.version} {version('numba')} {processor}".encode())
    for pattern in _COMPILED_SOURCES:
        for source in sorted(_PACKAGE.glob(pattern)):
            digest.update(source.read_bytes())
    return digest.hexdigest()[:16]
