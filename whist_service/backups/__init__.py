"""Backup and restore. A backup is one SQLite file, from either kind of database, and restores into either."""
