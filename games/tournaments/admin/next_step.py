"""The text and buttons of the Run page's "What to do next" box."""

from datetime import datetime

from msgspec import Struct
from msgspec.structs import replace

from games.tournaments.formats.catalogue import has_next_round
from games.tournaments.formats.drive import rounds_of_play
from games.tournaments.formats.plan import FormatName
from games.tournaments.links import organiser_url
from games.tournaments.models import RoundStatus, TournamentStatus
from games.tournaments.public.wording import active_count, counted, entry_count
from games.tournaments.selectors.progress import Progress
from games.tournaments.selectors.running import Step, is_played_out, next_step, seats_to_start


class Button(Struct, frozen=True):
    """A link to a page or, with `posts`, a button that takes the step at once."""

    label: str
    url: str
    posts: bool = False


class NextStepBox(Struct, frozen=True):
    heading: str
    detail: str
    buttons: list[Button]
    at: datetime | None = None


def next_step_box(progress: Progress) -> NextStepBox:
    tournament, step = progress.tournament, next_step(progress)
    number = step.round_number or 0

    def button(label: str, page: str, *args: object, posts: bool = False) -> Button:
        return Button(label, organiser_url(page, tournament.pk, *args), posts)

    match step.step:
        case Step.ADD_ENTRIES:
            needed = entry_count(tournament, progress.plan.entries_per_table)
            detail = f"{active_count(progress)} so far. A table needs {needed}."
            if tournament.open_registration:
                detail += " Send the players the link below, or add them yourself."
            bots = [button("Add bots", "add-bots")] if tournament.is_online else []
            return NextStepBox("Add the entrants", detail, [button("Add names", "import"), *bots], step.at)
        case Step.PAIR_ROUND:
            more = [button("Add more names", "import")] if number == 1 else []
            if tournament.is_online:
                start = button(f"Start round {number} now", "start", number, posts=True)
                buttons = [start, button("See the draw first", "draw", number, posts=True), *more]
                detail = f"{_before_pairing(progress)} {_what_starting_does(progress)}"
                return NextStepBox(f"Start round {number}", detail, buttons, step.at)
            what = "the opening seats" if tournament.self_scored else f"round {number}"
            order = " Seats go by seed, and then in the order of the list." if number == 1 else ""
            seats = f" The draw has {_seats(progress)}." if number > 1 or tournament.system.eliminates else ""
            detail = f"{_before_pairing(progress)}{seats}{order} You can undo the draw until a score is in."
            return NextStepBox("Seat the players", detail, [button(f"Draw {what}", "start", number, posts=True), *more])
        case Step.START_ROUND:
            detail = f"The draw is below. {_what_starting_does(progress)}"
            buttons = [button(f"Start round {number} now", "start", number, posts=True)]
            return NextStepBox(f"Start round {number}", detail, buttons, step.at)
        case Step.ENTER_SCORES:
            buttons = [button("Enter scores", "scores", number), button("Print table cards", "print", "table-cards")]
            return NextStepBox(f"Play round {number}, and enter its scores", _scores_in(progress), buttons)
        case Step.ENTER_CARDS if progress.field.cards:
            cards = [card for number in progress.field.active if (card := progress.field.cards.get(number))]
            halves, finals = sum(c.half_time is not None for c in cards), sum(c.final is not None for c in cards)
            detail = f"Of {active_count(progress)}, {halves} have a half-time total and {finals} a final one."
            buttons = [button("Enter totals", "totals"), button("Print standings", "print", "standings")]
            return NextStepBox("Enter the rest of the totals", detail, buttons)
        case Step.ENTER_CARDS:
            hands = counted(rounds_of_play(progress.plan) * tournament.hands_per_round, "hand")
            detail = f"Players move themselves for {hands}. Enter their totals at half-time and at the end."
            buttons = [button("Enter totals", "totals"), button("Print score cards", "print", "score-cards")]
            return NextStepBox("Enter the totals from the score cards", detail, buttons)
        case Step.WAIT:
            detail = f"{_scores_in(progress)} Results come in by themselves."
            return NextStepBox(f"Round {number} is being played", detail, [])
        case Step.RESUME:
            detail = f"No round starts, and no clock runs, until you resume.{_what_resuming_does(progress)}"
            return NextStepBox("The tournament is paused", detail, [button("Resume", "resume", posts=True)])
        case Step.FINISH:
            detail = "There is nothing left to play. Check the standings, and make them final."
            if _takes_another_round(progress):
                detail += " For another round, raise Rounds in Settings."
            return NextStepBox("Finish the tournament", detail, [button("Finish", "finish")], step.at)
        case Step.NOTHING if tournament.status == TournamentStatus.CANCELLED:
            return NextStepBox("The tournament was cancelled", "The log says by whom, and why.", [])
        case Step.NOTHING:
            buttons = [button("Print prize lists", "print", "prizes"), button("Print standings", "print", "standings")]
            detail = "The standings are final. A wrong score can still be corrected."
            return NextStepBox("Hand out the prizes", detail, buttons)


def _before_pairing(progress: Progress) -> str:
    if progress.rounds:
        return f"Round {len(progress.rounds)} has all its scores."
    tables, over = divmod(len(progress.entries_to_pair), progress.plan.entries_per_table)
    if progress.fillers_to_pair:
        return f"{active_count(progress)} entered, and bots will make up the last table."
    if progress.tournament.system.eliminates or progress.tournament.is_online or not over:
        return f"{active_count(progress)} entered."
    if progress.plan.format is FormatName.MITCHELL:
        tables += 1  # The movement keeps a table for the missing pair, and the empty place may wander.
    return f"{active_count(progress)} entered: {counted(tables, 'table')}, and {over} sitting out in turn."


def _seats(progress: Progress) -> str:
    seats, tournament = seats_to_start(progress), progress.tournament
    how = "through with a bye" if tournament.system.eliminates else "sitting out"
    return counted(seats.tables, "table") + (
        f", with {entry_count(tournament, seats.byes)} {how}" if seats.byes else ""
    )


def _what_starting_does(progress: Progress) -> str:
    told = f"Starting opens {_seats(progress)}, and tells the players. It can't be undone."
    if not progress.rounds and (alone := progress.without_partner):
        told += f" {counted(alone, 'player')} without a partner will be given one."
    return told


def _what_resuming_does(progress: Progress) -> str:
    tournament = progress.tournament
    if not tournament.is_online:
        return ""
    if progress.rounds[-1].status == RoundStatus.PLAYING:
        playing = sum(match.outcome is None for match in progress.history[-1].matches)
        return f" Play then goes on at {counted(playing, 'table')}."
    if tournament.next_round_at and not is_played_out(progress):
        wait = counted(tournament.break_seconds, "second")
        return f" The next round then starts by itself, {wait} later at the earliest. It has {_seats(progress)}."
    return ""


def _takes_another_round(progress: Progress) -> bool:
    longer = replace(progress.plan, rounds=len(progress.rounds) + 1)
    return not progress.tournament.is_online and has_next_round(longer, progress.field, progress.history)


def _scores_in(progress: Progress) -> str:
    pairing = progress.history[-1]
    return f"Scores are in from {len(list(pairing.results()))} of {counted(len(pairing.matches), 'table')}."
