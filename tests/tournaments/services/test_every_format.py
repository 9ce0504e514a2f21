"""Every adjustment in every format, in both games, in a hall and online."""

from random import Random

import pytest

from games.rules.seats import Team
from games.tables import store
from games.tournaments.files import write_csv, write_pbn
from games.tournaments.formats.plan import FormatName
from games.tournaments.models import Action, Result
from games.tournaments.selectors import boards, running, seating, standings
from games.tournaments.services import adjustments, entries, rounds, scoring
from tests.support.tournaments import Evening, example_user, refused
from whist_service.kernel.errors import Refusal

pytestmark = pytest.mark.django_db
KINDS = [*((name.value, False) for name in FormatName), ("drive", True)]


def every_kind(test):
    test = pytest.mark.parametrize(("format", "individuals"), KINDS)(test)
    return pytest.mark.parametrize("venue", ["hall", "online"])(test)


@pytest.mark.slow
@every_kind
@pytest.mark.parametrize("variant", ["classic", "norwegian"])
def test_an_evening_of_adjustments_ends_with_standings_and_an_audit_log(format, individuals, venue, variant):
    evening = Evening(format, 5, individuals=individuals, venue=venue, variant=variant, round_count=3)
    knockout, online = format == "knockout", venue == "online"

    evening.do(rounds.pair_round, number=1)
    evening.do(rounds.undo_pairing, number=1, reason="why")
    assert (evening.tournament.status, evening.progress.rounds) == ("registration", [])
    first = next(m for m in evening.start(1).matches if max(seat.entry_number for seat in m.seats) <= 5)
    stayer, leaver = first.ns.entry_numbers[0], first.ew.entry_numbers[0]

    comer = example_user("Sub Example")
    who = {"username": comer.username} if online else {"name": comer.name}
    evening.do(adjustments.substitute, entry_number=stayer, reason="why", **who)
    assert evening.match_of(stayer, 1).seats[0].name == "Sub Example"
    assert not online or store.load(first.table_id).seat_of(comer.id) == "N"

    evening.do(rounds.pause, reason="why")
    assert not online or store.load(first.table_id).due_at is None
    evening.do(rounds.resume, reason="why")
    evening.complete(1)
    with refused("has begun"):
        evening.do(rounds.undo_pairing, number=1)

    old = evening.match_of(stayer, 1).result
    corrected = evening.sheet(12 if old.tricks.ns == 13 else 13)
    with refused("Give a reason"):
        evening.score(1, {first.table_number: corrected})
    evening.score(1, {first.table_number: corrected}, "why")
    versions = Result.objects.filter(match__round__tournament=evening.id, match__table_number=first.table_number)
    assert [version.outcome.tricks for version in versions] == [old.tricks, evening.match_of(stayer, 1).result.tricks]

    if knockout:
        with refused("bracket is drawn"):
            evening.enter(1)
        with refused("byes go to the best seeds"):
            evening.do(adjustments.set_bye, entry_number=stayer)
        with refused("no total"):
            evening.do(adjustments.penalise, entry_number=stayer, amount=1, reason="why")
    else:
        (late,) = evening.enter(1, "why")
        evening.do(adjustments.set_bye, entry_number=stayer, reason="why")
        before = evening.scores()[stayer]
        evening.do(adjustments.penalise, entry_number=stayer, amount=0.5, reason="why")
        assert evening.scores()[stayer] == before - 0.5
    evening.do(adjustments.withdraw, entry_number=leaver, reason="why")

    evening.start(2)
    assert bool(evening.match_of(stayer, 2)) == knockout
    evening.play_to_the_end()

    history = evening.progress.history
    assert len(history) == 3
    assert not any(leaver in (*pairing.seated, *pairing.byes) for pairing in history[1:])
    assert knockout or any(late.number in pairing.seated for pairing in history)
    assert standings.standings_view(evening.progress).final
    actions = [Action.PAIRING_UNDONE, Action.SUBSTITUTED, Action.PAUSED, Action.RESUMED, Action.RESULT_CORRECTED]
    for action in [*actions, Action.WITHDRAWN, *(() if knockout else (Action.LATE_ENTRY, Action.BYE, Action.PENALTY))]:
        assert [(each.actor, each.reason) for each in evening.logged(action)] == [(evening.organiser, "why")]


def blunder(evening, random):
    """One thing that an organiser might do, whether or not it is the moment for it."""
    progress = evening.progress
    entry, last = {"entry_number": random.choice([*progress.entries, 99])}, len(progress.rounds)
    table = {"round_number": random.randint(max(0, last - 1), last), "table_number": random.randint(1, 2)}
    steps = [
        lambda: evening.enter(1),
        lambda: evening.do(adjustments.withdraw, **entry),
        lambda: evening.do(adjustments.remove_entry, **entry),
        lambda: evening.do(entries.admit, **entry),
        lambda: evening.do(adjustments.set_bye, **entry),
        lambda: evening.do(adjustments.penalise, **entry, amount=1, reason="why"),
        lambda: evening.do(adjustments.substitute, **entry, username=example_user().username),
        lambda: evening.do(scoring.award, **table, winner=random.choice([*Team, None]), reason="why"),
        lambda: evening.do(scoring.remove_result, **table, reason="why"),
        lambda: evening.do(rounds.undo_pairing, number=last),
        lambda: evening.do(rounds.pair_round, number=last + 1),
        lambda: evening.do(random.choice([rounds.pause, rounds.resume, rounds.resume])),
        *[lambda: evening.start(last + 1), lambda: evening.play(last)] * 2,
    ]
    random.choice(steps)()


def read_everything(progress):
    for number in range(1, len(progress.rounds) + 1):
        seating.round_view(progress, number)
    seating.bracket(progress)
    running.unfinished_matches(progress)
    standings.prize_lists(progress)
    write_csv(*standings.as_sheet(standings.standings_view(progress)))
    write_pbn(boards.played_boards(progress))


@every_kind
@pytest.mark.slow
@pytest.mark.parametrize("seed", range(1, 4))
def test_after_any_blunders_the_suggested_steps_lead_to_the_end(format, individuals, venue, seed):
    random = Random(f"{format} {individuals} {venue} {seed}")
    options = {"variant": random.choice(["classic", "norwegian"]), "fill_with_bots": random.random() < 0.7}
    evening = Evening(format, random.randint(2, 9), individuals=individuals, venue=venue, round_count=4, **options)
    for _ in range(60):
        logged = evening.tournament.audit_log.count()
        try:
            blunder(evening, random)
        except Refusal:
            assert evening.tournament.audit_log.count() == logged
        read_everything(evening.progress)
    for _ in range(30):
        advice = running.next_step(evening.progress)
        match advice.step:
            case "add_entries":
                evening.enter(1)
            case "pair_round" | "start_round":
                evening.start(advice.round_number)
            case "enter_scores" | "wait":
                evening.complete(advice.round_number)
            case "resume" | "finish":
                evening.do(getattr(rounds, advice.step))
    assert evening.tournament.status == "finished"
    read_everything(evening.progress)
    for pairing in evening.progress.history:
        placed = [*pairing.seated, *pairing.byes]
        assert pairing.is_complete
        assert len(placed) == len(set(placed))
