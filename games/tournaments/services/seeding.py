"""Names from release 1.0. This module has moved to `roster`."""

from games.tournaments.services.roster import draw_seeds  # noqa: F401
