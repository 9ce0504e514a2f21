"""Keeping the list of entrants right: a spelling, an entry made by mistake, one who is let in."""

from functools import cached_property
from typing import Any, ClassVar

from django import forms

from games.tournaments.admin.dialogs import Dialog, reason_field
from games.tournaments.models import Entry, EntryStatus
from games.tournaments.selectors.progress import Progress
from games.tournaments.services import entries, mishaps
from games.tournaments.services.control import entry_numbered
from games.tournaments.services.entries import MAX_TEXT_LENGTH


class EntryDialog(Dialog):
    tab = "entrants"
    link: ClassVar[str]

    @staticmethod
    def is_offered(progress: Progress, entry: Entry) -> bool:
        return not progress.tournament.is_over and entry.status == EntryStatus.ACTIVE

    @cached_property
    def entry(self) -> Entry:
        return entry_numbered(self.tournament, self.kwargs["entry_number"])

    @property
    def acting(self) -> dict[str, Any]:
        return super().acting | {"entry_number": self.kwargs["entry_number"]}


class Edit(EntryDialog):
    link, button, done = "Edit", "Save", "The entry is saved."

    @staticmethod
    def is_offered(progress: Progress, entry: Entry) -> bool:
        return True

    def question(self) -> str:
        return f"Edit {self.entry.name}"

    def consequences(self) -> list[str]:
        return ["This is for a spelling, a category or a seed. For another person, use Substitute."]

    def fields(self) -> dict[str, forms.Field]:
        entry = self.entry
        return {
            **{
                f"name{index}": forms.CharField(label=label, initial=player.name, max_length=MAX_TEXT_LENGTH)
                for index, (label, player) in enumerate(zip(("Name", "Partner"), entry.current_players, strict=False))
            },
            "category": category_field(entry.category),
            "seed": forms.IntegerField(required=False, initial=entry.seed, help_text="1 is the strongest."),
        }

    def act(self, answers: dict[str, Any]) -> None:
        names = [answer for field, answer in answers.items() if field.startswith("name")]
        entries.edit_entry(**self.acting, names=names, category=answers["category"], seed=answers["seed"])


class Remove(EntryDialog):
    link, button, done = "Remove", "Remove", "The entry is removed."
    is_harmful = True
    usual_reasons = ("Did not come", "Entered twice")

    @staticmethod
    def is_offered(progress: Progress, entry: Entry) -> bool:
        return not progress.tournament.has_begun

    def question(self) -> str:
        return f"Remove {self.entry.name} from the list?"

    def fields(self) -> dict[str, forms.Field]:
        return {"reason": reason_field("Why? (optional)", required=False)}

    def act(self, answers: dict[str, Any]) -> None:
        mishaps.remove_entry(**self.acting, **answers)


class Admit(EntryDialog):
    link, button, done = "Let in", "Let them in", "They play from the next draw."
    usual_reasons = ("A place came free", "Came back")

    @staticmethod
    def is_offered(progress: Progress, entry: Entry) -> bool:
        return not progress.tournament.is_over and entry.status != EntryStatus.ACTIVE

    def question(self) -> str:
        return f"Let {self.entry.name} play from the next draw?"

    def act(self, answers: dict[str, Any]) -> None:
        entries.admit(**self.acting, **answers)


def category_field(initial: str = "") -> forms.CharField:
    help_text = "Such as Ladies or Juniors. Each category gets its own prize list."
    return forms.CharField(required=False, initial=initial, max_length=MAX_TEXT_LENGTH, help_text=help_text)
