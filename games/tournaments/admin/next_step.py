"""The text and buttons of the Run page's "What to do next" box."""

from datetime import datetime

from msgspec import Struct

from games.tournaments.formats.drive import rounds_of_play
from games.tournaments.links import organiser_url
from games.tournaments.models import TournamentStatus
from games.tournaments.public.wording import active_count, counted, entry_count
from games.tournaments.selectors.progress import Progress
from games.tournaments.selectors.running import Step, next_step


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
                detail = f"{_before_pairing(progress)} Starting opens the tables and tells the players."
                return NextStepBox(f"Start round {number}", detail, buttons, step.at)
            what = "the opening seats" if tournament.self_scored else f"round {number}"
            order = " Seats go by seed, and then in the order of the list." if number == 1 else ""
            detail = f"{_before_pairing(progress)}{order} You can undo the draw until a score is in."
            return NextStepBox("Seat the players", detail, [button(f"Draw {what}", "start", number, posts=True), *more])
        case Step.START_ROUND:
            detail = "The draw is below. Starting opens the tables and tells the players."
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
            detail = "No round starts, and no clock runs, until you resume."
            return NextStepBox("The tournament is paused", detail, [button("Resume", "resume", posts=True)])
        case Step.FINISH:
            detail = "There is nothing left to play. Check the standings, and make them final."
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
    if progress.tournament.system.eliminates or progress.tournament.fills_with_bots(1) or not over:
        return f"{active_count(progress)} entered."
    if progress.tournament.system.uses_boards:
        tables += 1  # The movement keeps a table for the missing pair, and the empty place may wander.
    return f"{active_count(progress)} entered: {counted(tables, 'table')}, and {over} sitting out in turn."


def _scores_in(progress: Progress) -> str:
    pairing = progress.history[-1]
    return f"Scores are in from {len(list(pairing.results()))} of {counted(len(pairing.matches), 'table')}."
