"""Every read of the daily deal."""
