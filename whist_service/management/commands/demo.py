from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, call_command

from games.clubs.examples import example_club
from games.tournaments.examples import example_tournaments


class Command(BaseCommand):
    help = "Add two tournaments and a club's season, all of example players. The service may be running or not."

    def handle(self, *args: Any, **options: Any) -> None:
        call_command("migrate", verbosity=0)
        pages = {each.name: f"/room/{each.pk}/" for each in example_tournaments()}
        club = example_club()
        for name, path in (pages | {club.name: f"/clubs/{club.pk}/"}).items():
            self.stdout.write(f"{name}\n  {settings.PUBLIC_URL}{path}")
        self.stdout.write("Open those addresses on the running service. A superuser finds all three in the admin.")
