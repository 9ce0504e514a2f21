"""The text and buttons of the Run page's "What to do next" box."""

from collections.abc import Iterator
from datetime import datetime

from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from msgspec import Struct
from msgspec.structs import replace

from games.tournaments.formats.catalogue import has_next_round
from games.tournaments.formats.drive import rounds_of_play
from games.tournaments.formats.plan import FormatName
from games.tournaments.links import organiser_url
from games.tournaments.models import RoundStatus, TournamentStatus
from games.tournaments.public.wording import active_count, entry_count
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
    this = {"round": number}

    def button(label: str, page: str, *args: object, posts: bool = False) -> Button:
        return Button(label, organiser_url(page, tournament.pk, *args), posts)

    match step.step:
        case Step.ADD_ENTRIES:
            needed = entry_count(tournament, progress.plan.entries_per_table)
            detail = _("%(entrants)s so far. A table needs %(needed)s.") % {
                "entrants": active_count(progress),
                "needed": needed,
            }
            if tournament.open_registration:
                detail += " " + _("Send the players the link below, or add them yourself.")
            bots = [button(_("Add bots"), "add-bots")] if tournament.is_online else []
            return NextStepBox(_("Add the entrants"), detail, [button(_("Add names"), "import"), *bots], step.at)
        case Step.PAIR_ROUND:
            more = [button(_("Add more names"), "import")] if number == 1 else []
            if tournament.is_online:
                start = button(_("Start round %(round)d now") % this, "start", number, posts=True)
                buttons = [start, button(_("See the draw first"), "draw", number, posts=True), *more]
                detail = f"{_before_pairing(progress)} {_what_starting_does(progress)}"
                return NextStepBox(_("Start round %(round)d") % this, detail, buttons, step.at)
            lines = [_before_pairing(progress)]
            if number > 1 or tournament.system.eliminates:
                lines.append(_("The draw has %(tables)s.") % {"tables": _seats(progress)})
            if number == 1 and tournament.shuffle:
                lines.append(_("Seats go by seed, and then by lot."))
            elif number == 1:
                lines.append(_("Seats go by seed, and then in the order of the list."))
            lines.append(_("You can undo the draw until a score is in."))
            draw = _("Draw the opening seats") if tournament.self_scored else _("Draw round %(round)d") % this
            return NextStepBox(
                _("Seat the players"), " ".join(lines), [button(draw, "start", number, posts=True), *more]
            )
        case Step.START_ROUND:
            detail = _("The draw is below.") + " " + _what_starting_does(progress)
            buttons = [button(_("Start round %(round)d now") % this, "start", number, posts=True)]
            return NextStepBox(_("Start round %(round)d") % this, detail, buttons, step.at)
        case Step.ENTER_SCORES:
            buttons = [
                button(_("Enter scores"), "scores", number),
                button(_("Print table cards"), "print", "table-cards"),
            ]
            return NextStepBox(_("Play round %(round)d, and enter its scores") % this, _scores_in(progress), buttons)
        case Step.ENTER_CARDS if progress.field.cards:
            cards = [card for number in progress.field.active if (card := progress.field.cards.get(number))]
            detail = _("Of %(entrants)s, %(halves)d have a half-time total and %(finals)d a final one.") % {
                "entrants": active_count(progress),
                "halves": sum(card.half_time is not None for card in cards),
                "finals": sum(card.final is not None for card in cards),
            }
            buttons = [button(_("Enter totals"), "totals"), button(_("Print standings"), "print", "standings")]
            return NextStepBox(_("Enter the rest of the totals"), detail, buttons)
        case Step.ENTER_CARDS:
            hands = rounds_of_play(progress.plan) * tournament.hands_per_round
            detail = ngettext(
                "Players move themselves for %(count)d hand. Enter their totals at half-time and at the end.",
                "Players move themselves for %(count)d hands. Enter their totals at half-time and at the end.",
                hands,
            ) % {"count": hands}
            buttons = [button(_("Enter totals"), "totals"), button(_("Print score cards"), "print", "score-cards")]
            return NextStepBox(_("Enter the totals from the score cards"), detail, buttons)
        case Step.WAIT:
            detail = _scores_in(progress) + " " + _("Results come in by themselves.")
            return NextStepBox(_("Round %(round)d is being played") % this, detail, [])
        case Step.RESUME:
            detail = " ".join([_("No round starts, and no clock runs, until you resume."), *_after_resuming(progress)])
            return NextStepBox(_("The tournament is paused"), detail, [button(_("Resume"), "resume", posts=True)])
        case Step.FINISH:
            detail = _("There is nothing left to play. Check the standings, and make them final.")
            if _takes_another_round(progress):
                detail += " " + _("For another round, raise Rounds in Settings.")
            return NextStepBox(_("Finish the tournament"), detail, [button(_("Finish"), "finish")], step.at)
        case Step.NOTHING if tournament.status == TournamentStatus.CANCELLED:
            return NextStepBox(_("The tournament was cancelled"), _("The log says by whom, and why."), [])
        case Step.NOTHING:
            buttons = [
                button(_("Print prize lists"), "print", "prizes"),
                button(_("Print standings"), "print", "standings"),
            ]
            detail = _("The standings are final. A wrong score can still be corrected.")
            return NextStepBox(_("Hand out the prizes"), detail, buttons)


def _before_pairing(progress: Progress) -> str:
    if progress.rounds:
        return _("Round %(round)d has all its scores.") % {"round": len(progress.rounds)}
    tables, over = divmod(len(progress.entries_to_pair), progress.plan.entries_per_table)
    entrants = active_count(progress)
    if progress.fillers_to_pair:
        return _("%(entrants)s entered, and bots will make up the last table.") % {"entrants": entrants}
    if progress.tournament.system.eliminates or progress.tournament.is_online or not over:
        return _("%(entrants)s entered.") % {"entrants": entrants}
    if progress.plan.format is FormatName.MITCHELL:
        tables += 1  # The movement keeps a table for the missing pair, and the empty place may wander.
    return ngettext(
        "%(entrants)s entered: %(count)d table, and %(over)d sitting out in turn.",
        "%(entrants)s entered: %(count)d tables, and %(over)d sitting out in turn.",
        tables,
    ) % {"entrants": entrants, "count": tables, "over": over}


def _seats(progress: Progress) -> str:
    seats, tournament = seats_to_start(progress), progress.tournament
    if not seats.byes:
        text = ngettext("%(count)d table", "%(count)d tables", seats.tables)
    elif tournament.system.eliminates:
        text = ngettext(
            "%(count)d table, with %(entrants)s through with a bye",
            "%(count)d tables, with %(entrants)s through with a bye",
            seats.tables,
        )
    else:
        text = ngettext(
            "%(count)d table, with %(entrants)s sitting out",
            "%(count)d tables, with %(entrants)s sitting out",
            seats.tables,
        )
    return text % {"count": seats.tables, "entrants": entry_count(tournament, seats.byes)}


def _what_starting_does(progress: Progress) -> str:
    told = _("Starting opens %(tables)s, and tells the players. It can't be undone.") % {"tables": _seats(progress)}
    if not progress.rounds and (alone := progress.without_partner):
        told += " " + ngettext(
            "%(count)d player without a partner will be given one.",
            "%(count)d players without a partner will be given one.",
            alone,
        ) % {"count": alone}
    return told


def _after_resuming(progress: Progress) -> Iterator[str]:
    tournament = progress.tournament
    if not tournament.is_online:
        return
    if progress.rounds[-1].status == RoundStatus.PLAYING:
        playing = sum(match.outcome is None for match in progress.history[-1].matches)
        text = ngettext("Play then goes on at %(count)d table.", "Play then goes on at %(count)d tables.", playing)
        yield text % {"count": playing}
    elif tournament.next_round_at and not is_played_out(progress):
        yield ngettext(
            "The next round then starts by itself, %(count)d second later at the earliest. It has %(tables)s.",
            "The next round then starts by itself, %(count)d seconds later at the earliest. It has %(tables)s.",
            tournament.break_seconds,
        ) % {"count": tournament.break_seconds, "tables": _seats(progress)}


def _takes_another_round(progress: Progress) -> bool:
    longer = replace(progress.plan, rounds=len(progress.rounds) + 1)
    return not progress.tournament.is_online and has_next_round(longer, progress.field, progress.history)


def _scores_in(progress: Progress) -> str:
    pairing = progress.history[-1]
    return ngettext(
        "Scores are in from %(scored)d of %(count)d table.",
        "Scores are in from %(scored)d of %(count)d tables.",
        len(pairing.matches),
    ) % {"scored": len(list(pairing.results())), "count": len(pairing.matches)}
