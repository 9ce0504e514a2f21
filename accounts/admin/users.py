"""Users and groups in the admin. Only a superuser may grant permissions or change a staff account."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.contrib.auth import admin as auth_admin
from django.contrib.auth.models import Group
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _
from django.utils.translation import gettext_noop, pgettext_lazy
from unfold import forms as unfold_forms
from unfold.admin import ModelAdmin
from unfold.widgets import UnfoldAdminCheckboxSelectMultipleWidget

from accounts import credentials, departures, fields, services, signals
from accounts.admin.shared import link, log_and_report
from accounts.models import User, guest_filter
from accounts.pages.refusals import error_text
from whist_service.kernel.admin_paging import InfinitePaginator
from whist_service.kernel.errors import Refusal

_PERMISSION_FIELDS = ("is_staff", "groups", "is_superuser")
_SUPERUSER_FIELDS = ("is_active", "is_staff", "is_superuser")
"""A superuser who loses any of these can no longer manage the service."""
_KINDS = {
    "account": Q(username__isnull=False),
    "guest": guest_filter(),
    "app": Q(app__isnull=False),
}


def _is_superuser(request: HttpRequest) -> bool:
    return isinstance(request.user, User) and request.user.is_superuser


def may_manage(request: HttpRequest, user: User) -> bool:
    return _is_superuser(request) or not (user.is_staff or user.is_superuser)


def suspend_all(request: HttpRequest, users: list[User]) -> list[User]:
    """Suspends the users that this admin may suspend, which excludes the admin, and returns them."""
    allowed = [user for user in users if user != request.user and may_manage(request, user)]
    for user in allowed:
        services.set_suspended(user=user, suspended=True)
    if len(allowed) < len(users):
        messages.warning(request, _("You can't suspend yourself, and only a superuser can suspend staff."))
    if any(user == request.user and departures.is_last_superuser(user) for user in users):
        messages.warning(request, departures.last_superuser().text)
    return allowed


class KindFilter(admin.SimpleListFilter):
    title = _("kind")
    parameter_name = "kind"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return [("account", _("Account")), ("guest", _("Guest")), ("app", _("An app's player"))]

    def queryset(self, request: HttpRequest, queryset: QuerySet[User]) -> QuerySet[User]:
        return queryset.filter(_KINDS.get(self.value() or "", Q()))


class UserForm(forms.ModelForm):  # type: ignore[type-arg]
    def clean_name(self) -> str:
        """An unchanged name is not checked, so that a word banned since then doesn't stop other changes."""
        try:
            return fields.name(self.cleaned_data["name"]) if "name" in self.changed_data else str(self.instance.name)
        except Refusal as refusal:
            raise forms.ValidationError(error_text(refusal)) from None


class NewUserForm(unfold_forms.UserCreationForm):  # type: ignore[misc]
    def clean_username(self) -> str:
        return User.normalize_username(self.cleaned_data["username"])


class SetPasswordForm(unfold_forms.AdminPasswordChangeForm):  # type: ignore[misc]
    def save(self, commit: bool = True) -> Any:
        credentials.revoke_all(user=self.user)
        return super().save(commit)


@admin.register(User)
class UserAdmin(auth_admin.UserAdmin, ModelAdmin):  # type: ignore[misc, type-arg]
    form = UserForm
    add_form = NewUserForm
    change_password_form = SetPasswordForm
    list_display = ("name", "username", "kind", "email", "is_active", "is_bot", "is_staff", "created_at")
    list_filter = (KindFilter, "is_active", "is_bot", "is_staff", "groups", "created_at")
    search_fields = ("name", "username", "email", "id__exact")
    search_help_text = _("A name, username, email address or id")
    ordering = ("-created_at", "-id")
    sortable_by = ("created_at",)
    list_per_page = 50
    paginator = InfinitePaginator
    show_full_result_count = False
    filter_horizontal = ()
    actions = ("suspend", "reinstate", "sign_out", "replace_old_names")
    delete_confirmation_template = "accounts/admin/delete_user.html"
    delete_selected_confirmation_template = "accounts/admin/delete_users.html"
    add_fieldsets = ((None, {"fields": ("username", "name", "email", "password1", "password2")}),)
    fieldsets = (
        (None, {"fields": ("id", "kind", "username", "name", "email", "email_verified", "is_bot", "new_password")}),
        (pgettext_lazy("of an account", "Standing"), {"fields": ("is_active", "complaints", "created_at")}),
        (_("Rights"), {"fields": _PERMISSION_FIELDS}),
    )

    def get_queryset(self, request: HttpRequest) -> QuerySet[User]:
        return super().get_queryset(request).select_related("app")

    def get_fieldsets(self, request: HttpRequest, obj: User | None = None) -> Any:
        fieldsets = super().get_fieldsets(request, obj)
        if obj is None or obj != request.user:
            return fieldsets
        *others, (title, rights) = fieldsets
        why = [_("You can't suspend or demote yourself. Another superuser can.")]
        last = [departures.last_superuser().text] if departures.is_last_superuser(obj) else []
        return [*others, (title, {**rights, "description": " ".join(map(str, [*why, *last]))})]

    def get_readonly_fields(self, request: HttpRequest, obj: User | None = None) -> list[str]:
        if obj is None:
            return []
        fixed = ["id", "kind", "username", "email_verified", "new_password", "complaints", "created_at"]
        if obj == request.user:
            fixed += _SUPERUSER_FIELDS
        return fixed if _is_superuser(request) else [*fixed, *_PERMISSION_FIELDS]

    def formfield_for_manytomany(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        field = super().formfield_for_manytomany(db_field, request, widget=UnfoldAdminCheckboxSelectMultipleWidget())
        if field:
            field.help_text = _("To let someone run tournaments, tick Organiser and “May use the admin”.")
        return field

    def has_change_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        return super().has_change_permission(request, obj) and (obj is None or may_manage(request, obj))

    def has_delete_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        return super().has_delete_permission(request, obj) and (obj is None or may_manage(request, obj))

    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        obj.email = obj.email.lower()
        if not change:
            obj.save()
            return
        if any(field in form.changed_data and not getattr(obj, field) for field in _SUPERUSER_FIELDS):
            departures.require_another_superuser(obj)
        if "name" in form.changed_data and obj != request.user:
            services.replace_name(user=obj, name=obj.name)
        obj.email_verified &= "email" not in form.changed_data
        obj.save(update_fields={*form.changed_data, "email_verified"} - {"groups"})
        signals.account_changed.send(User, user=obj)
        if "is_active" in form.changed_data:
            services.set_suspended(user=obj, suspended=not obj.is_active)

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Lists only the users, so that staff need no permission for the rows that go with them."""
        refused = {_("staff account")} if any(not self.has_delete_permission(request, user) for user in objs) else set()
        leaving = {user.pk for user in objs}
        protected = [(user, each) for user in objs for each in departures.obstacles(user, along_with=leaving)]
        if request.user.pk in leaving:
            text = _("You can delete your own account only on its page, which asks for your password.")
            protected.append((request.user, departures.Obstacle(str(text), reverse("accounts:delete"))))
        return [str(user) for user in objs], {_("users"): len(objs)}, refused, protected

    def delete_model(self, request: HttpRequest, obj: User) -> None:
        services.delete_account(user=obj)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[User]) -> None:
        for user in queryset:
            services.delete_account(user=user)

    @admin.display(description=_("Kind"))
    def kind(self, user: User) -> str | Promise:
        if user.app_id is None:
            return _("Guest") if user.is_guest else _("Account")
        if user.app is None:
            return _("Player of a deleted app")
        url = reverse("admin:accounts_registeredapp_change", args=[user.app_id])
        return link(url, _("Player of %(app)s") % {"app": user.app.name})

    @admin.display(description=_("Password"))
    def new_password(self, user: User) -> str | Promise:
        if user.username is None:
            return (
                _("A guest has none.")
                if user.is_guest
                else _("An app's player has none, and signs in through that app.")
            )
        return link(reverse("admin:auth_user_password_change", args=[user.pk]), _("Set a new password"))

    @admin.display(description=_("Reports"))
    def complaints(self, user: User) -> str | Promise:
        url = reverse("admin:accounts_report_changelist", query={"q": user.pk})
        count = user.reports.count()
        return link(url, _("%(count)d about this player") % {"count": count}) if count else _("None")

    @admin.action(description=_("Suspend the selected users"), permissions=["change"])
    def suspend(self, request: HttpRequest, queryset: QuerySet[User]) -> None:
        log_and_report(self, request, suspend_all(request, list(queryset)), gettext_noop("Suspended"))

    @admin.action(description=_("Lift the suspension of the selected users"), permissions=["change"])
    def reinstate(self, request: HttpRequest, queryset: QuerySet[User]) -> None:
        for user in (users := [user for user in queryset if may_manage(request, user)]):
            services.set_suspended(user=user, suspended=False)
        log_and_report(self, request, users, gettext_noop("No longer suspended"))

    @admin.action(description=_("Sign the selected accounts out everywhere"), permissions=["change"])
    def sign_out(self, request: HttpRequest, queryset: QuerySet[User]) -> None:
        """Revokes the accounts' credentials. Guests are skipped, because they could never sign in again."""
        accounts = queryset.exclude(_KINDS["guest"]).exclude(pk=request.user.pk)
        for user in (users := [user for user in accounts if may_manage(request, user)]):
            credentials.revoke_all(user=user)
        log_and_report(self, request, users, gettext_noop("Signed out"))

    @admin.action(
        description=_("Replace the selected users' old names with their present ones"), permissions=["change"]
    )
    def replace_old_names(self, request: HttpRequest, queryset: QuerySet[User]) -> None:
        """For a player who has dropped an offensive name, which their past games still show."""
        for user in (users := [user for user in queryset if may_manage(request, user)]):
            services.replace_name(user=user, name=user.name)
        log_and_report(self, request, users, gettext_noop("Old names replaced"))


admin.site.unregister(Group)


@admin.register(Group)
class GroupAdmin(auth_admin.GroupAdmin, ModelAdmin):  # type: ignore[misc]
    def has_change_permission(self, request: HttpRequest, obj: Group | None = None) -> bool:
        return _is_superuser(request)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return _is_superuser(request)
