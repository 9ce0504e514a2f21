"""The page on which the organiser ticks who came and, for pairs, says who plays with whom."""

from collections import Counter
from functools import cached_property
from itertools import chain
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse, QueryDict
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from games.clubs.admin.evenings import OfAnEvening
from games.clubs.models import Member
from games.clubs.selectors.partners import usual_pairs
from games.clubs.selectors.roster import Roster
from games.clubs.services.evenings import Person, by_name, identity, name_of, set_attendance
from games.tournaments.admin.late_entries import about_entries
from games.tournaments.links import organiser_url
from games.tournaments.selectors.progress import Progress
from whist_service.kernel.errors import Code, Refusal


class Attendance(OfAnEvening):
    """Only the boxes that were changed are acted on, so that two organisers can tick at once."""

    template = "clubs/admin/attendance"

    def load(self) -> None:
        super().load()
        self.roster = Roster(self.club)
        self.entered = self.roster.entered_in(self.evening)
        sent = self.request.POST
        self.was_ticked = set(sent.getlist("was")) if sent else self.entered
        self.ticked = set(sent.getlist("came")) if sent else self.entered

    def get_texts(self) -> dict[str, Any]:
        tournament, listed = self.tournament, self.roster.by_id.values()
        offered = sorted((m for m in listed if not m.has_left or m.pk in self.entered), key=by_name)

        def box(member: Member) -> tuple[Member, bool, bool]:
            is_in = member.pk in self.entered
            is_fixed = tournament.has_begun if is_in else tournament.is_online and not member.user_id
            return member, member.pk in self.ticked, is_fixed

        return {
            "heading": self.heading(),
            "played": tournament,
            "members": [box(member) for member in offered if not member.is_guest],
            "guests": [box(member) for member in offered if member.is_guest],
            "was_ticked": self.was_ticked,
        }

    def get_form(self, data: QueryDict | None = None) -> forms.BaseForm:
        form = forms.Form(data)
        if not self.tournament.is_online:
            form.fields["guests"] = forms.CharField(
                label=_("New guests"),
                required=False,
                help_text=_("One name on each line."),
                widget=forms.Textarea({"rows": 3}),
            )
        return form

    def form_valid(self, form: forms.BaseForm) -> HttpResponse:
        tournament = self.tournament
        absent: list[Person] = [] if tournament.has_begun else [*self._members(self.was_ticked - self.ticked)]
        typed = self._typed(form.cleaned_data.get("guests", ""))
        # Until the draw, those who are in can still change partners.
        pairs = [] if tournament.has_begun else [each for each in self._entries if len(each) == 2]
        people = self._to_place(typed, absent, pairs)
        if tournament.individuals or len(people) < 1 + tournament.is_online:
            came = [[person] for person in people]
        elif "back" in self.request.POST:
            return self.render_form(form)
        elif len(people) % 2 and not tournament.is_online:
            detail = _("That leaves one player without a partner. Tick one more or one fewer, or add a guest.")
            raise Refusal(Code.INVALID, detail)
        elif (chosen := self._chosen_pairs(people)) is None:
            return self._ask_for_pairs(form, people, pairs)
        else:
            came = chosen
            absent += [pair[0] for pair in pairs if pair not in came and pair[::-1] not in came]
        self._save(came, absent)
        for name in typed:
            if isinstance(name, str) and (near := self.roster.lookalike(name)) and near.pk not in self.ticked:
                text = _("“%(guest)s” is entered as a guest. If you meant %(member)s, correct the name under Entrants.")
                messages.warning(self.request, text % {"guest": name, "member": near.name})
        return redirect(self.back_url())

    def back_url(self) -> str:
        return organiser_url("run", self.tournament.pk)

    def _members(self, ids: set[str]) -> list[Member]:
        return [member for member in self.roster.by_id.values() if member.pk in ids and not member.is_erased]

    @cached_property
    def _entries(self) -> list[list[Person]]:
        progress = Progress(self.tournament)
        players = [progress.players[entry.pk] for entry in progress.entries.values()]
        return [[self.roster.playing_as(player) or player.name for player in each] for each in players]

    def _typed(self, guests: str) -> list[Person]:
        names = [" ".join(line.split()) for line in guests.splitlines() if line.strip()]
        for member in filter(None, map(self.roster.named, names)):
            if member.pk in self.ticked and not member.is_guest:
                detail = _("%(name)s is ticked already. For someone else of the same name, add an initial.")
                raise Refusal(Code.INVALID, detail % {"name": member.name}, "guests")
        return [self.roster.named(name) or name for name in names]

    def _to_place(self, typed: list[Person], absent: list[Person], pairs: list[list[Person]]) -> list[Person]:
        """Return the newcomers, and those of `pairs` who are still here."""
        people = [*chain(*pairs), *self._members(self.ticked - self.was_ticked), *typed]
        distinct = {identity(person): person for person in reversed(people)}
        left_out = set(map(identity, chain(absent, *(each for each in self._entries if each not in pairs))))
        return sorted((person for key, person in distinct.items() if key not in left_out), key=by_name)

    def _save(self, came: list[list[Person]], absent: list[Person]) -> None:
        tournament, before = self.tournament, list(self.tournament.entries.values_list("pk", flat=True))
        reason = _("Came late") if tournament.has_begun else ""
        for why in set_attendance(evening_id=self.evening.pk, by=self.user, came=came, absent=absent, reason=reason):
            messages.warning(self.request, why)
        messages.success(self.request, _("The list of who came is saved."))
        late = list(tournament.entries.exclude(pk__in=before)) if tournament.has_begun else []
        if late and (lines := about_entries(Progress(tournament), late)):
            messages.info(self.request, " ".join(lines))

    def _chosen_pairs(self, people: list[Person]) -> list[list[Person]] | None:
        """Return the pairs that were sent, or None unless they hold each of these people exactly once."""
        by_value, sent = {_value(person): person for person in people}, self.request.POST.getlist("seat")
        if sorted(filter(None, sent)) != sorted(by_value):
            return None
        pairs = [[by_value[value] for value in sent[i : i + 2] if value] for i in range(0, len(sent), 2)]
        return [pair for pair in pairs if pair]

    def _ask_for_pairs(self, form: forms.BaseForm, people: list[Person], pairs: list[list[Person]]) -> HttpResponse:
        names, sent = {_value(person): name_of(person) for person in people}, self.request.POST.getlist("seat")
        if twice := [names[value] for value, times in Counter(sent).items() if times > 1 and value in names]:
            form.add_error(None, _("%(name)s is in two places.") % {"name": twice[0]})
        else:
            whole = [person for pair in pairs if set(pair) <= set(people) for person in pair]
            proposed = [*whole, *usual_pairs(self.roster, [person for person in people if person not in whole])]
            sent = [*map(_value, proposed), *[""] * (len(people) % 2)]
        options = names | ({"": _("No partner yet")} if len(people) % 2 else {})
        seats = [(value, options.get(value, "")) for value in sent]
        return self.render(
            "clubs/admin/pairs",
            form=form,
            heading=self.heading(),
            options=options,
            pairs=[seats[i : i + 2] for i in range(0, len(seats), 2)],
            ticked=self.ticked,
            was_ticked=self.was_ticked,
        )


def _value(person: Person) -> str:
    return f"guest:{person}" if isinstance(person, str) else person.pk
