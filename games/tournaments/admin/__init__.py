"""The organiser admin. Its pages read through the selectors and write through the services."""

from games.tournaments.admin.model_admin import TournamentAdmin

__all__ = ["TournamentAdmin"]
