"""Names from release 1.0. This module has moved to `access`."""

from games.tournaments.selectors import access
from games.tournaments.selectors.access import *  # noqa: F403

find, involving = access.get_tournament, access.tournaments_of
