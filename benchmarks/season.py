"""How long a club's season takes to open, from a real server: python -m benchmarks.season"""

import os
import statistics
import time
from datetime import date, timedelta
from random import Random

import httpx

from tests.support.service import Service

MEMBERS, EVENINGS, LOADS = 300, 50, 9
TARGET_SECONDS, TARGET_RATIO = 0.3, 10


def seed() -> None:
    """Runs inside the service. Prints a signed-in session, and the club and season of each size.

    All the members come to every evening. One evening is really played, and the rest have copies of its results.
    """
    from games.clubs.models import Evening, MemberResult
    from games.tournaments.models import Entry, Player, Tournament
    from tests.support.clubs import ExampleClub
    from tests.support.organiser_admin import Organiser

    organiser, random, ids = Organiser(), Random(1), []
    for count in (EVENINGS, TARGET_RATIO * EVENINGS):
        names = [f"Member {number} Example" for number in range(MEMBERS)]
        club = ExampleClub(names, organiser, shows_names=True, language="nb")
        club.set_rules(best_of=count // 2, min_evenings=5)
        (first := club.evening(names, round_count=6, hands_per_round=4)).play_at_random(random)
        figures = list(first.evening.results.values("rank", "shared", "out_of", "score", "percent", "place_points"))
        members = list(club.club.members.all())
        for week in range(1, count):
            tournament = Tournament.objects.create(name="Friday", status="finished")
            day = date(2026, 1, 2) - timedelta(weeks=week)
            evening = Evening.objects.create(club_id=club.id, tournament=tournament, day=day)
            entries = Entry.objects.bulk_create(
                Entry(tournament=tournament, number=m.number, places=1) for m in members
            )
            players = Player.objects.bulk_create(Player(entry=entry, position=0, name="Example") for entry in entries)
            random.shuffle(figures)
            MemberResult.objects.bulk_create(
                MemberResult(evening=evening, member=member, player=player, **own)
                for member, player, own in zip(members, players, figures, strict=True)
            )
        ids += [club.id, club.season_id, members[0].pk]
    print(organiser.client.session.session_key, *ids)


def main() -> None:
    with Service(os.environ.get("DATABASE_URL")) as service:
        session, *ids = service.run("shell", "-c", "from benchmarks.season import seed; seed()").stdout.split()[-7:]
        pages = {
            "the public page": "/clubs/{0}/",
            "the organiser's page": "/admin/clubs/club/{0}/change/",
            "a member's page": "/clubs/{0}/members/{2}/",
            "the table in REST": "/api/v1/seasons/{1}/league-table",
        }
        print(f"Target: {EVENINGS} evenings within {TARGET_SECONDS} s, and a ratio of at most {TARGET_RATIO}.\n")
        print(f"| page | {EVENINGS} evenings | {TARGET_RATIO * EVENINGS} | ratio |\n| --- | ---: | ---: | ---: |")
        headers, cookies = service.api().guest().headers, {"sessionid": session}
        with httpx.Client(base_url=service.url, headers=headers, cookies=cookies, timeout=60, trust_env=False) as http:

            def seconds(path: str) -> float:
                began = time.perf_counter()
                http.get(path).raise_for_status()
                return time.perf_counter() - began

            for name, path in pages.items():
                loads = [(seconds(path.format(*ids[:3])), seconds(path.format(*ids[3:]))) for _ in range(LOADS)]
                small, large = map(statistics.median, zip(*loads, strict=True))
                print(f"| {name} | {small:.3f} s | {large:.3f} s | {large / small:.1f} |")


if __name__ == "__main__":
    main()
