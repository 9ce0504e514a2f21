"""The member list, and the pages that change, merge and erase a member."""

from typing import Any

from django import forms
from django.db.models import Count
from django.http import HttpRequest, HttpResponse, QueryDict
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from games.clubs.admin.pages import ClubDialog, ClubPage
from games.clubs.models import MAX_MEMBER_NUMBER
from games.clubs.selectors.roster import Roster
from games.clubs.services import erasure, members
from games.clubs.services.evenings import by_name
from games.tournaments.admin.forms import category_field
from games.tournaments.services.draw import MAX_TABLE
from games.tournaments.services.entries import MAX_TEXT_LENGTH
from whist_service.kernel.languages import folded


class MemberList(ClubPage):
    tab = "members"

    def get(self, request: HttpRequest) -> HttpResponse:
        query = folded(request.GET.get("q", ""))
        everyone = self.club.members.filter(is_erased=False).select_related("user").annotate(played=Count("results"))
        found = [m for m in everyone if query == str(m.number) or any(query in folded(s) for s in m.spellings)]
        found.sort(key=lambda member: (member.has_left, member.is_guest, by_name(member)))
        return self.render(
            "clubs/admin/members",
            members=found,
            member_count=sum(not (member.is_guest or member.has_left) for member in everyone),
            lookalikes=Roster(self.club).lookalikes(),
        )


class MemberForm(forms.Form):
    name = forms.CharField(label=gettext_lazy("Name"), max_length=MAX_TEXT_LENGTH)
    number = forms.IntegerField(label=gettext_lazy("Member number"), min_value=1, max_value=MAX_MEMBER_NUMBER)
    username = forms.CharField(
        label=gettext_lazy("Username"),
        required=False,
        max_length=MAX_TEXT_LENGTH,
        help_text=gettext_lazy("Their account, if they have one. It is needed only for evenings online."),
    )
    other_spellings = forms.CharField(
        label=gettext_lazy("Other spellings"),
        required=False,
        widget=forms.Textarea({"rows": 2}),
        help_text=gettext_lazy("One on each line. To undo a merge, remove its spelling."),
    )
    kept_table = forms.IntegerField(
        label=gettext_lazy("Always sits at table"),
        required=False,
        min_value=1,
        max_value=MAX_TABLE,
        help_text=gettext_lazy("For someone who can't move. Their seat is kept in each evening that they come to."),
    )
    is_guest = forms.BooleanField(label=gettext_lazy("A guest, and not a member"), required=False)
    has_left = forms.BooleanField(label=gettext_lazy("Has left the club"), required=False)


class _OfAMember(ClubDialog):
    tab = "members"

    def load(self) -> None:
        self.member = self.named(self.club.members.filter(is_erased=False), "member_id")


class Edit(_OfAMember):
    def get_texts(self) -> dict[str, Any]:
        links = {_("Merge"): self.url("merge", self.member.pk), _("Erase"): self.url("erase", self.member.pk)}
        return {"heading": self.member.name, "button": _("Save"), "links": links}

    def get_form(self, data: QueryDict | None = None) -> forms.BaseForm:
        member = self.member
        shown = {"username": self._username(), "other_spellings": "\n".join(member.other_spellings)}
        form = MemberForm(data, initial=vars(member) | shown)
        form.fields["category"] = category_field()
        form.order_fields(["name", "number", "category"])
        return form

    def act(self, data: dict[str, Any]) -> str:
        data["other_spellings"] = [line for line in data["other_spellings"].splitlines() if line.strip()]
        if data["username"] == self._username():
            del data["username"]  # An account with no username shows as an empty box, and must stay tied.
        members.change_member(member_id=self.member.pk, by=self.user, **data)
        return _("The member is saved.")

    def _username(self) -> str:
        return (self.member.user.username or "") if self.member.user else ""


class Promote(_OfAMember):
    def get_texts(self) -> dict[str, Any]:
        lines = [_("The evenings that they played as a guest then count in the league table.")]
        return {"heading": self.member.name, "lines": lines, "button": _("Make a member")}

    def act(self, data: dict[str, Any]) -> str:
        members.change_member(member_id=self.member.pk, by=self.user, is_guest=False)
        return _("The member is saved.")


class Merge(_OfAMember):
    def get_texts(self) -> dict[str, Any]:
        heading = _("Who else is “%(name)s”?") % {"name": self.member.name}
        lines = [_("The name that you choose stays. It gets these results, and this spelling is remembered.")]
        return {"heading": heading, "lines": lines, "button": _("Merge")}

    def get_form(self, data: QueryDict | None = None) -> forms.BaseForm:
        others = sorted(self.club.members.filter(is_erased=False).exclude(pk=self.member.pk), key=by_name)
        form = forms.Form(data, initial={"other_id": self.request.GET.get("with")})
        choices = [("", ""), *((other.pk, other.name) for other in others)]
        form.fields["other_id"] = forms.ChoiceField(label=_("The same person as"), choices=choices)
        return form

    def act(self, data: dict[str, Any]) -> str:
        kept = members.merge_members(member_id=data["other_id"], by=self.user, other_id=self.member.pk)
        return _("The two are now one: %(name)s.") % {"name": kept.name}


class Erase(_OfAMember):
    is_destructive = True

    def get_texts(self) -> dict[str, Any]:
        lines = [
            _("Their name goes from the member list, the league table and all the club's evenings, for good."),
            _("Their scores stay without a name, so that nobody else's place changes."),
            _("An account of theirs keeps the games that it played online. Only they can delete that."),
            _("If they have only stopped coming, choose Edit and tick “Has left the club” instead."),
        ]
        return {"heading": _("Erase %(name)s?") % {"name": self.member.name}, "lines": lines, "button": _("Erase")}

    def act(self, data: dict[str, Any]) -> str:
        erasure.erase_member(member_id=self.member.pk, by=self.user)
        return _("The member is erased.")
