from django.dispatch import Signal

tournament_changed = Signal()
"""Sent with `tournament` at the end of every change, in its transaction and under its lock."""

tournament_copied = Signal()
"""Sent with `earlier`, `tournament` and `by`, in the transaction in which an organiser sets up one like another."""
