"""The HTML pages on which a player logs in and manages their account. They need no JavaScript."""
