"""Which database a process uses, and what its errors mean to the operator."""

from django.db import Error, connection

_UNDEFINED_TABLE = "42P01"


def name() -> str:
    """Say which database this is. A command run without the service's variables works on another one."""
    where = connection.settings_dict
    if connection.vendor != "postgresql":
        return str(where["NAME"])
    return f"{where['NAME']!r} on PostgreSQL" + (f" at {where['HOST']}" if where["HOST"] else "")


def require_primary() -> None:
    """Have this process's new connections refuse a standby, which would serve old cards and store no move."""
    if connection.vendor == "postgresql":
        connection.settings_dict["OPTIONS"].setdefault("target_session_attrs", "read-write")


def explain(error: Error) -> str:
    if getattr(error.__cause__, "sqlstate", None) == _UNDEFINED_TABLE or str(error).startswith("no such table"):
        return (
            f"The database, {name()}, lacks this version's tables. "
            "Set WHIST_DATA_DIR or DATABASE_URL as the service has them, or run `whist migrate`."
        )
    return f"The database, {name()}, failed: {str(error).strip()}"
