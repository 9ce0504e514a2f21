"""Signals that let other apps react to accounts without being imported here. Each is sent inside the transaction."""

from django.dispatch import Signal

account_changed = Signal()
"""With `user`: its name changed, it was marked as a bot, or a guest became an account."""

name_replaced = Signal()
"""With `user` and `old_names`, once staff have renamed it: replace every stored copy of any name that it has had.

`old_names` are those known here, for telling a copy from a name that someone else typed.
"""

account_leaving = Signal()
"""With `user`, and `leaving`: the ids of all who would be deleted with it, its own included.

A receiver changes nothing, and returns a list of `departures.Obstacle` for what would be orphaned.
"""

account_erasing = Signal()
"""With `user`, just before its row is deleted: remove whatever names it that the cascade won't."""

guest_signed_in = Signal()
"""With `guest`, `user` and `app_id`: a guest has become the app's player `user`, or signed in as that other user."""

export_requested = Signal()
"""With `user`. A receiver returns a dict of sections for that user's data export, which msgspec can encode."""

names_requested = Signal()
"""With `reader_id`. A receiver returns, by user id, the names to show this reader instead of the current ones."""

player_blocked = Signal()
"""With `blocker_id` and `blocked_id`, once the block is stored."""

table_reported = Signal()
"""With `table_id`, before a report that names it is stored. A receiver raises `Refusal` if there is no such table."""

report_opened = Signal()
"""With `report`, when staff look at it. A receiver returns a list of conversations for `accounts/admin/chat.html`."""
