"""A club's pages in the admin. They read through the selectors and write through the services."""

from games.clubs.admin import panels
from games.clubs.admin.model_admin import ClubAdmin

__all__ = ["ClubAdmin", "panels"]
