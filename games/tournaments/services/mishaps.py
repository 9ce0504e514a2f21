"""Names from release 1.0. This module has moved to `adjustments`."""

from games.tournaments.services import adjustments
from games.tournaments.services.adjustments import *  # noqa: F403

LARGEST_PENALTY = adjustments.MAX_PENALTY
take_out = adjustments.withdraw_entry
