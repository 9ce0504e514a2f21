"""The admin's theme. Its fonts and scripts come with the package, so it works in a hall with no internet."""

from whist_service.settings.base import LANGUAGES

_GREEN = {
    "50": "#ecfdf5",
    "100": "#d1fae5",
    "200": "#a7f3d0",
    "300": "#6ee7b7",
    "400": "#34d399",
    "500": "#10b981",
    "600": "#047857",
    "700": "#065f46",
    "800": "#064e3b",
    "900": "#043d2e",
    "950": "#022c22",
}

UNFOLD = {
    "SITE_TITLE": "Whist",
    "SITE_HEADER": "Whist",
    "SITE_SYMBOL": "playing_cards",
    "SITE_FAVICONS": [{"rel": "icon", "type": "image/svg+xml", "href": "/static/tournaments/spade.svg"}],
    "COLORS": {"primary": _GREEN},
    "SHOW_LANGUAGES": True,
    "LANGUAGES": {"navigation": [{"code": code, "name_local": name} for code, name in LANGUAGES]},
    "SIDEBAR": {"navigation": "whist_service.admin.sidebar"},
    "DASHBOARD_CALLBACK": "whist_service.admin.home",
}
