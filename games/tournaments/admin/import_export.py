"""The pages that import boards, show print-outs and download results."""

from typing import Any

from django import forms
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.text import slugify
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from games.tournaments import files
from games.tournaments.admin.forms import bad_file_as_error, read_upload, upload_field
from games.tournaments.admin.pages import Dialog, Page
from games.tournaments.files.sheet_writers import Sheet, Value
from games.tournaments.models import Tournament
from games.tournaments.public.downloads import download
from games.tournaments.public.printouts import PRINTOUTS
from games.tournaments.selectors.boards import played_boards
from games.tournaments.selectors.standings import as_sheet, prize_lists, standings_view
from games.tournaments.selectors.wording import prize_title
from games.tournaments.services import setup
from whist_service.kernel.errors import Code, Refusal


class ImportBoards(Dialog):
    button = gettext_lazy("Import the boards")
    success_message = gettext_lazy("The boards are imported. Their cards stay hidden until they have been played.")
    question = gettext_lazy("Import boards")

    def get_explanation(self) -> list[str]:
        lines = [_("The deals become boards 1, 2, 3 and so on, in the order of the file. A repeated deal counts once.")]
        if earlier := self.tournament.boards.count():
            line = ngettext(
                "They replace the %(count)d board imported before.",
                "They replace the %(count)d boards imported before.",
                earlier,
            )
            lines.append(line % {"count": earlier})
        return lines

    def get_fields(self) -> dict[str, forms.Field]:
        return {"file": upload_field(_("PBN file"), _("As a dealing program saves it."))}

    def act(self, data: dict[str, Any]) -> None:
        with bad_file_as_error("file"):
            boards = files.distinct_boards(files.read_pbn(read_upload(data["file"], files.PBN_MAX_BYTES)))
        setup.import_boards(**self.service_args, deals=[board.deal for board in boards])


class Print(Page):
    def get(self, request: HttpRequest) -> HttpResponse:
        if (printout := PRINTOUTS.get(name := self.kwargs["name"])) is None:
            raise Http404
        if not printout.is_ready(self.progress):
            raise Refusal(Code.NOT_FOUND, _("%(title)s: there is nothing to print yet.") % {"title": printout.title})
        context = {
            **self.header(),
            "title": printout.title,
            "day": self.tournament.day,
            **printout.context(self.progress),
        }
        return render(request, f"tournaments/print/{name}.html", context)


def downloads(tournament: Tournament) -> dict[str, str]:
    if not tournament.has_begun:
        return {}
    offered = {"standings.xlsx": _("Standings for Excel"), "standings.csv": _("Standings as CSV")}
    if files.csv_separator() != ";":
        offered["standings-semicolons.csv"] = _("CSV with semicolons")
    knows_cards = tournament.is_online or tournament.boards.exists()
    return offered | ({"hands.pbn": _("Played hands as PBN")} if knows_cards else {})


class Download(Page):
    def get(self, request: HttpRequest) -> HttpResponse:
        name = self.kwargs["name"]
        content = self._file(name)
        name = name.replace("standings", slugify(_("Standings"))).replace("hands", slugify(_("Hands")))
        filename = f"{self.tournament.day}-{slugify(self.tournament.name, allow_unicode=True) or 'tournament'}-{name}"
        return download(content, filename)

    def _file(self, name: str) -> bytes:
        match name:
            case "standings.xlsx":
                sheet = as_sheet(standings_view(self.progress))
                return files.write_xlsx(self.tournament.name, *sheet, more_sheets=self._prize_sheets())
            case "standings.csv" | "standings-semicolons.csv":
                sheet = as_sheet(standings_view(self.progress))
                return files.write_csv(*sheet, separator=";" if "semicolons" in name else files.csv_separator())
            case "hands.pbn":
                if not (boards := list(played_boards(self.progress))):
                    detail = _("No cards can be shown yet. They stay hidden until all have played them.")
                    raise Refusal(Code.NOT_FOUND, detail)
                return files.write_pbn(boards, event=self.tournament.name, date=self.tournament.day)
        raise Http404

    def _prize_sheets(self) -> list[Sheet]:
        rows: list[list[Value]] = [
            [prize_title(prize), winner.rank, winner.entry.name, winner.score]
            for prize in prize_lists(self.progress)
            for winner in prize.winners
        ]
        return [(_("Prizes"), [_("Prize list"), _("Rank"), _("Name"), _("Score")], rows)] if rows else []
