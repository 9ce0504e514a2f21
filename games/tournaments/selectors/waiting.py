"""Names from release 1.0. This module has moved to `notices`."""

from games.tournaments.selectors.notices import *  # noqa: F403
