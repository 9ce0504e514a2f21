"""A small client of the whist service, and a runner for bots."""

from whist_client.bot import Bot, run_bot
from whist_client.client import Client
from whist_client.errors import WhistError
from whist_client.views import View, is_my_turn

__all__ = ["Bot", "Client", "View", "WhistError", "is_my_turn", "run_bot"]
