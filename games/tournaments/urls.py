from django.urls import include, path

from games.tournaments.public import views

_public_pages = [
    path("", views.index, name="index"),
    path("<slug:tournament_id>/", views.live, name="live"),
    path("<slug:tournament_id>/<slug:show>/", views.live, name="live"),
]

urlpatterns = [path("room/", include((_public_pages, "room")))]
