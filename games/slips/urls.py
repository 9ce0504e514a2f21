from django.contrib.admin import site
from django.urls import path

from games.slips import admin, views

app_name = "slips"
_ORGANISER = "admin/phones/<slug:tournament_id>"

urlpatterns = [
    path("t/<slug:code>", views.table_page, name="table"),
    path(f"{_ORGANISER}/confirm/", site.admin_view(admin.Confirm.as_view()), name="confirm"),
    path(f"{_ORGANISER}/switch/", site.admin_view(admin.Switch.as_view()), name="switch"),
    path(f"{_ORGANISER}/replace-codes/", site.admin_view(admin.ReplaceCodes.as_view()), name="replace-codes"),
]
