"""Names from release 1.0. This module has moved to `common`."""

from games.tournaments.services import common
from games.tournaments.services.common import *  # noqa: F403

entry_numbered = common.get_entry
