"""What the admin calls the apps, models and fields that its standard pages show.

These are set here and not in the models, where every new label would need a migration.
"""

from django.apps import apps
from django.utils.translation import gettext_lazy as _
from django.utils.translation import override, pgettext_lazy

_APPS = {
    "accounts": _("Accounts"),
    "clubs": _("Clubs"),
    "daily": _("Daily deal"),
    "notifications": _("Notifications"),
    "ratings": _("Ratings"),
    "social": _("Social"),
    "tables": pgettext_lazy("in the admin", "Tables"),
    "tournaments": _("Tournaments"),
}
_MODELS = {
    "accounts.User": (_("user"), _("users")),
    "accounts.RegisteredApp": (_("app"), _("apps")),
    "accounts.Report": (_("report"), _("reports")),
    "accounts.BannedWord": (_("banned word"), _("banned words")),
    "daily.Day": (_("daily deal"), _("daily deals")),
    "notifications.Webhook": (_("webhook"), _("webhooks")),
    "notifications.PushDevice": (_("push device"), _("push devices")),
    "notifications.PushCredentials": (_("push credentials"), _("push credentials")),
    "notifications.Delivery": (_("delivery"), _("deliveries")),
    "ratings.Record": (_("rating"), _("ratings")),
    "social.Avatar": (_("avatar"), _("avatars")),
    "tables.TableRow": (pgettext_lazy("in the admin", "table"), pgettext_lazy("in the admin", "tables")),
}
# Each replaces the same English, as a field's label in any of those models.
_FIELDS = (
    _("app"),
    _("attempts"),
    _("best rating"),
    _("best streak"),
    _("client type"),
    _("created"),
    _("created at"),
    _("date"),
    _("destination"),
    _("details"),
    pgettext_lazy("games", "draws"),
    _("next attempt"),
    _("email"),
    _("email verified"),
    _("enabled"),
    _("tried until"),
    _("failing since"),
    _("failures in a row"),
    _("games"),
    _("identity"),
    _("active"),
    _("is a bot"),
    _("may use the admin"),
    _("trusted"),
    _("keeps to itself"),
    _("kind"),
    _("label"),
    _("last error"),
    _("skill (mu)"),
    _("name"),
    _("provider"),
    _("rated"),
    _("rated draws"),
    _("rated games"),
    _("rated wins"),
    _("rating"),
    _("reason"),
    _("reported"),
    _("name at the time"),
    _("reporter"),
    _("uncertainty (sigma)"),
    _("status"),
    _("streak"),
    _("turn seconds"),
    _("updated at"),
    _("user"),
    _("username"),
    _("variant"),
    _("visibility"),
    _("walkouts"),
    _("website"),
    pgettext_lazy("games", "wins"),
    _("word"),
)


def apply() -> None:
    with override(None):
        labels = {str(label): label for label in _FIELDS}
    for label, name in _APPS.items():
        apps.get_app_config(label).verbose_name = name
    for label, (singular, plural) in _MODELS.items():
        options = apps.get_model(label)._meta
        options.verbose_name, options.verbose_name_plural = singular, plural
        for field in options.fields:
            field.verbose_name = labels.get(str(field.verbose_name), field.verbose_name)
