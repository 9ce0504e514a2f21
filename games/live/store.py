"""Raw SQL for the polls that name thousands of ids each second. The ids go as one JSON value."""

from collections.abc import Collection, Mapping

from django.db import connection

from games.tables import formats
from whist_service.kernel.database import run_prepared

_CHANGED = {
    "postgresql": """SELECT known.key FROM json_each_text(%s::json) AS known WHERE
        COALESCE((SELECT version FROM tables_table WHERE id = known.key), -1) <> known.value::int""",
    "sqlite": """SELECT known.key FROM json_each(%s) AS known WHERE
        COALESCE((SELECT version FROM tables_table WHERE tables_table.id = known.key), -1) <> known.value""",
}
_LEASED = {
    "postgresql": """SELECT asked.value FROM json_array_elements_text(%s::json) AS asked WHERE
        (SELECT max(until) FROM live_lease WHERE user_id = asked.value) > %s""",
    "sqlite": """SELECT asked.value FROM json_each(%s) AS asked WHERE
        (SELECT max(until) FROM live_lease WHERE user_id = asked.value) > %s""",
}


def changed_tables(versions: Mapping[str, int]) -> list[str]:
    """Return the ids of the tables that are at another version now, or are gone."""
    return [table_id for (table_id,) in run_prepared(_CHANGED[connection.vendor], [formats.write(versions)])]


def leased(user_ids: Collection[str], now: int) -> set[str]:
    return {user_id for (user_id,) in run_prepared(_LEASED[connection.vendor], [formats.write(list(user_ids)), now])}
