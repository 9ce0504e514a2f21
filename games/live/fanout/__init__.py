"""Passes each pub/sub message to every reader in this process. All of it runs on the event loop."""
