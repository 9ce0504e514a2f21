from django.urls import path, re_path

from games.web import pages

urlpatterns = [
    path("", pages.home, name="home"),
    re_path(r"^play/?$", pages.play, name="play"),
    path("play.webmanifest", pages.manifest, name="manifest"),
    path("play-worker.js", pages.service_worker, name="service-worker"),
]
