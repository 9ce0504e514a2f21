"""Every write of the daily deal."""
