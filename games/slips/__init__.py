"""Scores that players send in from their tables."""
