"""The pages that import boards, show print-outs and download results."""

from typing import Any

from django import forms
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from games.tournaments import files
from games.tournaments.admin.forms import bad_file_as_error, read_upload, upload_field
from games.tournaments.admin.pages import Dialog, Page
from games.tournaments.models import Tournament
from games.tournaments.public import wording
from games.tournaments.public.printouts import PRINTOUTS
from games.tournaments.selectors.boards import played_boards
from games.tournaments.selectors.standings import as_sheet, standings_view
from games.tournaments.services import setup
from whist_service.kernel.errors import Code, Refusal

_CSV = "text/csv; charset=utf-8"
_XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


class ImportBoards(Dialog):
    button = "Import the boards"
    success_message = "The boards are imported. Their cards stay hidden until they have been played."
    question = "Import boards"

    def get_explanation(self) -> list[str]:
        lines = ["The deals become boards 1, 2, 3 and so on, in the order of the file. A repeated deal counts once."]
        if earlier := self.tournament.boards.count():
            lines.append(f"They replace the {wording.counted(earlier, 'board')} imported before.")
        return lines

    def get_fields(self) -> dict[str, forms.Field]:
        return {"file": upload_field("PBN file", "As a dealing program saves it.")}

    def act(self, data: dict[str, Any]) -> None:
        with bad_file_as_error("file"):
            boards = files.distinct_boards(files.read_pbn(read_upload(data["file"], files.PBN_MAX_BYTES)))
        setup.import_boards(**self.service_args, deals=[board.deal for board in boards])


class Print(Page):
    def get(self, request: HttpRequest) -> HttpResponse:
        if (printout := PRINTOUTS.get(name := self.kwargs["name"])) is None:
            raise Http404
        if not printout.is_ready(self.progress):
            raise Refusal(Code.NOT_FOUND, f"{printout.title}: there is nothing to print yet.")
        context = {**self.header(), "title": printout.title, **printout.context(self.progress)}
        return render(request, f"tournaments/print/{name}.html", context)


def downloads(tournament: Tournament) -> dict[str, str]:
    if not tournament.has_begun:
        return {}
    offered = {
        "standings.xlsx": "Standings for Excel",
        "standings.csv": "Standings as CSV",
        "standings-semicolons.csv": "CSV with semicolons",
    }
    knows_cards = tournament.is_online or tournament.system.uses_boards
    return offered | ({"hands.pbn": "Played hands as PBN"} if knows_cards else {})


class Download(Page):
    def get(self, request: HttpRequest) -> HttpResponse:
        name = self.kwargs["name"]
        content, kind = self._file(name)
        filename = f"{slugify(self.tournament.name, allow_unicode=True) or 'tournament'}-{name}"
        disposition = content_disposition_header(as_attachment=True, filename=filename)
        return HttpResponse(content, kind, headers={"Content-Disposition": disposition})

    def _file(self, name: str) -> tuple[bytes, str]:
        match name:
            case "standings.xlsx":
                return files.write_xlsx(self.tournament.name, *as_sheet(standings_view(self.progress))), _XLSX
            case "standings.csv" | "standings-semicolons.csv":
                sheet = as_sheet(standings_view(self.progress))
                return files.write_csv(*sheet, separator=";" if "semicolons" in name else ","), _CSV
            case "hands.pbn":
                if not (boards := list(played_boards(self.progress))):
                    detail = "No cards can be shown yet. They stay hidden until all have played them."
                    raise Refusal(Code.NOT_FOUND, detail)
                day = timezone.localdate(self.progress.rounds[0].paired_at)
                return files.write_pbn(boards, event=self.tournament.name, date=day), "application/x-pbn"
        raise Http404
