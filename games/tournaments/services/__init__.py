"""All writes to a tournament. A service locks it, checks the caller's permission and writes to the audit log."""
