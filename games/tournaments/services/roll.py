"""Names from release 1.0. This module has moved to `roster` and `entries`."""

from games.tournaments.services import entries, roster
from games.tournaments.services.roster import *  # noqa: F403

Entrant, enrol, enrol_bots = entries.Entrant, entries.create_entries, entries.create_bot_entries
complete, find_partners, fill_last_table = roster.add_partner, roster.assign_partners, entries.update_fillers
