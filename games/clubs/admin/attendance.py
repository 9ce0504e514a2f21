"""The page on which the organiser ticks who came and, for pairs, says who plays with whom."""

from collections import Counter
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
from games.clubs.services.evenings import Person, identity, name_of, set_attendance
from games.tournaments.links import organiser_url
from games.tournaments.models import Player
from whist_service.kernel.errors import Code, Refusal
from whist_service.kernel.languages import alphabetical


class Attendance(OfAnEvening):
    """Only the boxes that were changed are acted on, so that two organisers can tick at once."""

    template = "clubs/admin/attendance"

    def load(self) -> None:
        super().load()
        self.roster = Roster(self.club)
        self.entered = self.roster.entered_in(self.evening)
        sent = self.request.POST
        self.was_ticked = set(sent.getlist("was")) if sent else set(self.entered)
        self.ticked = set(sent.getlist("came")) if sent else set(self.entered)

    def get_texts(self) -> dict[str, Any]:
        tournament, listed = self.tournament, self.roster.by_id.values()
        offered = sorted((m for m in listed if not m.has_left or m.pk in self.entered), key=_by_name)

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
        unticked = [] if self.tournament.has_begun else self._members(self.was_ticked - self.ticked)
        people = self._newcomers(form.cleaned_data.get("guests", ""), unticked)
        if self.tournament.individuals or len(people) < 1 + self.tournament.is_online:
            came = [[person] for person in people]
        elif "back" in self.request.POST:
            return self.render_form(form)
        elif len(people) % 2 and not self.tournament.is_online:
            detail = _("That leaves one player without a partner. Tick one more or one fewer, or add a guest.")
            raise Refusal(Code.INVALID, detail)
        elif (chosen := self._chosen_pairs(people)) is None:
            return self._ask_for_pairs(form, people)
        else:
            came = chosen
        reason = _("Came late") if self.tournament.has_begun else ""
        for why in set_attendance(evening_id=self.evening.pk, by=self.user, came=came, absent=unticked, reason=reason):
            messages.warning(self.request, why)
        if came or unticked:
            messages.success(self.request, _("The list of who came is saved."))
        return redirect(self.back_url())

    def back_url(self) -> str:
        return organiser_url("run", self.tournament.pk)

    def _members(self, ids: set[str]) -> list[Member]:
        return [member for member in self.roster.by_id.values() if member.pk in ids and not member.is_erased]

    def _newcomers(self, typed: str, unticked: list[Member]) -> list[Person]:
        """Return those who need an entry. That includes the partner of someone who is unticked."""
        broken = {self.entered[member.pk].entry_id for member in unticked if member.pk in self.entered}
        players = Player.objects.filter(entry__tournament=self.tournament, replaced_at=None)
        bereft, staying = (
            [self.roster.playing_as(player) or player.name for player in some]
            for some in (players.filter(entry__in=broken), players.exclude(entry__in=broken))
        )
        names = [" ".join(line.split()) for line in typed.splitlines() if line.strip()]
        people = [*self._members(self.ticked - self.was_ticked), *(self.roster.named(n) or n for n in names), *bereft]
        distinct = {identity(person): person for person in reversed(people)}
        left_out = {identity(person) for person in (*staying, *unticked)}
        return sorted((person for key, person in distinct.items() if key not in left_out), key=_by_name)

    def _chosen_pairs(self, people: list[Person]) -> list[list[Person]] | None:
        """Return the pairs that were sent, or None unless they hold each of these people exactly once."""
        by_value, sent = {_value(person): person for person in people}, self.request.POST.getlist("seat")
        if sorted(filter(None, sent)) != sorted(by_value):
            return None
        pairs = [[by_value[value] for value in sent[i : i + 2] if value] for i in range(0, len(sent), 2)]
        return [pair for pair in pairs if pair]

    def _ask_for_pairs(self, form: forms.BaseForm, people: list[Person]) -> HttpResponse:
        names, sent = {_value(person): name_of(person) for person in people}, self.request.POST.getlist("seat")
        if twice := [names[value] for value, times in Counter(sent).items() if times > 1 and value in names]:
            form.add_error(None, _("%(name)s is in two places.") % {"name": twice[0]})
        else:
            sent = [_value(person) for person in usual_pairs(self.roster, people)] + [""] * (len(people) % 2)
        return self.render(
            "clubs/admin/pairs",
            form=form,
            heading=self.heading(),
            options=names | ({"": _("No partner yet")} if len(people) % 2 else {}),
            pairs=[sent[i : i + 2] for i in range(0, len(sent), 2)],
            ticked=self.ticked,
            was_ticked=self.was_ticked,
        )


def _by_name(person: Person) -> tuple[str, str]:
    return alphabetical(name_of(person))


def _value(person: Person) -> str:
    return f"guest:{person}" if isinstance(person, str) else person.pk
