from django.urls import include, path

from games.clubs import public

_public_pages = [
    path("", public.season, name="club"),
    path("seasons/<slug:season_id>/", public.season, name="season"),
    path("seasons/<slug:season_id>/table.<slug:kind>", public.export, name="export"),
    path("seasons/<slug:season_id>/members/<slug:member_id>/", public.member, name="member"),
    path("members/<slug:member_id>/", public.member, name="member"),
    path("evenings/<slug:evening_id>/", public.evening, name="evening"),
]

urlpatterns = [path("clubs/<slug:club_id>/", include((_public_pages, "clubs")))]
