"""Names from release 1.0. This module has moved to `entries`, `adjustments` and `roster`."""

from games.tournaments.services import adjustments, entries, roster

LONGEST_WAITING_LIST = entries.MAX_WAITING_LIST
register, leave, strike_off = entries.add_own_entry, adjustments.leave, roster.remove_player
