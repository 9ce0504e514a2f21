"""Matchmaking. Players enter through `queue`, the worker runs `matcher`, and `grouping` decides who plays whom."""
