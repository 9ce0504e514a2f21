from django.dispatch import Signal

tournament_changed = Signal()
"""Sent with `tournament` at the end of every change, in its transaction and under its lock."""
