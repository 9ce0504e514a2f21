"""Reads environment variables, and the data directory that holds what the service generates."""

import os
import re
import secrets
import sys
import tempfile
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

from filelock import FileLock


def text(name: str, default: str = "") -> str:
    return os.environ.get(name, "").strip() or default


def words(name: str) -> list[str]:
    return text(name).replace(",", " ").split()


def number(name: str, default: int, minimum: int = 0, maximum: int = 10**9) -> int:
    value = text(name, str(default))
    if not value.isdecimal() or not minimum <= int(value) <= maximum:
        raise SystemExit(f"{name} must be a whole number from {minimum} to {maximum}, not {value!r}.")
    return int(value)


def days(name: str, default: int) -> int:
    return number(name, default, maximum=36_500)  # Far more would reach back before the calendar's first year.


def url(name: str, schemes: Collection[str], form: str, *, path: str, needs_host: bool = True) -> str:
    """Read a URL whose path matches the pattern `path`. An error never quotes the value, which may hold a password."""
    if not (value := text(name)):
        return ""
    with suppress(ValueError):
        parts = urlsplit(value)
        has_scheme = value.startswith(tuple(f"{scheme}://" for scheme in schemes))
        if has_scheme and parts.port != 0 and (parts.hostname or not needs_host) and re.fullmatch(path, parts.path):
            return value
    hint = " In a password, write / ? # [ ] as %2F %3F %23 %5B %5D." if "@" in value else ""
    raise SystemExit(f"{name} must read {form}.{hint}")


def time_zone(name: str, default: str) -> str:
    try:
        return ZoneInfo(value := text(name, default)).key
    except (KeyError, ValueError, OSError):
        raise SystemExit(f"{name} must name a time zone, such as Europe/Oslo, not {value!r}.") from None


def switch(name: str, default: bool) -> bool:
    value = text(name, "on" if default else "off").lower()
    if value not in ("on", "true", "1", "off", "false", "0"):
        raise SystemExit(f"{name} must be on or off, not {value!r}.")
    return value in ("on", "true", "1")


def choice(name: str, default: str, allowed: Collection[str]) -> str:
    if (value := text(name, default).lower()) not in allowed:
        raise SystemExit(f"{name} must be one of {', '.join(allowed)}, not {value!r}.")
    return value


def data_dir() -> Path:
    usual = text("LOCALAPPDATA", "~/AppData/Local") if sys.platform == "win32" else "~/.local/share"
    default = Path(text("XDG_DATA_HOME", usual)) / "whist"
    path = Path(text("WHIST_DATA_DIR", str(default))).expanduser().absolute()
    try:
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise SystemExit(f"WHIST_DATA_DIR: can't make {path}: {error.strerror}.") from None
    return path


def generated_secret_key() -> str:
    path = data_dir() / "secret-key"
    try:
        if not path.exists():
            _write_new_key(path)
        key = path.read_text(encoding="utf-8").strip()
    except OSError as error:
        raise SystemExit(f"WHIST_DATA_DIR: can't keep the secret key in {path}: {error.strerror}.") from None
    if not key:
        raise SystemExit(f"WHIST_DATA_DIR: {path} is empty. Put the key back, or remove the file for a new one.")
    return key


def _write_new_key(path: Path) -> None:
    """Create the key file atomically, so that processes that start together all read the same key."""
    with FileLock(path.with_suffix(".lock")):
        if path.exists():
            return
        with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as draft:
            draft.write(secrets.token_urlsafe(64).encode())
            draft.flush()
            os.fsync(draft.fileno())
        Path(draft.name).rename(path)  # Only now: Windows won't rename an open file.
