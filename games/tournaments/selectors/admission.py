"""Names from release 1.0. This module has moved to `capacity`."""

from games.tournaments.selectors import capacity
from games.tournaments.selectors.capacity import *  # noqa: F403

require_room = capacity.check_format_limit
