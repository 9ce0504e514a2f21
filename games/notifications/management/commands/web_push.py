from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand, CommandError

from games.notifications.services import own_app
from whist_service.kernel.errors import Refusal


class Command(BaseCommand):
    help = "Let /play tell its players of their turns by Web Push."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        choice = parser.add_mutually_exclusive_group(required=True)
        choice.add_argument("contact", nargs="?", help="your email address or https URL, for the push services' staff")
        choice.add_argument("--off", action="store_true", help="stop, and forget every subscription")

    def handle(self, *args: Any, contact: str | None, **options: Any) -> None:
        if contact is None:
            own_app.turn_off()
            self.stdout.write("Web Push is off for /play.")
            return
        try:
            own_app.turn_on(subject=contact if ":" in contact else f"mailto:{contact}")
        except Refusal:
            raise CommandError(f"{contact!r} is neither an email address nor an https URL.") from None
        self.stdout.write("Web Push is on for /play. Browsers offer it only over HTTPS, and on localhost.")
