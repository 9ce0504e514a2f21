"""Clubs, their members and evenings, and the league table of each season."""
