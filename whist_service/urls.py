from functools import partial
from importlib.util import find_spec

from django.apps import AppConfig
from django.conf import settings
from django.contrib import admin
from django.urls import include, path, re_path

from games.live.transports import websocket
from whist_service import pages
from whist_service.backups.download import download_backup
from whist_service.first_organiser.page import make_first_organiser
from whist_service.kernel.api.graphql_view import GraphQLView
from whist_service.kernel.api.rest import path_pattern, routes
from whist_service.schema import schema

_own_apps = [AppConfig.create(entry).name for entry in settings.OWN_APPS]
_apps_with_urls = [app for app in _own_apps if app != "whist_service" and find_spec(f"{app}.urls")]
_graphql = GraphQLView.as_view(graphql_schema=schema, serve_websocket=partial(websocket.serve, schema))
_admin = [path("backup/", admin.site.admin_view(download_backup), name="backup"), *admin.site.get_urls()]

urlpatterns = [
    re_path(r"^graphql/?$", _graphql, name="graphql"),
    *routes(),  # One for each path that an `@operation` declares.
    re_path(path_pattern("/docs"), pages.api_docs, name="api-docs"),
    re_path(path_pattern("/openapi.json"), pages.api_schema, name="api-schema"),
    *(path("", include(f"{app}.urls")) for app in _apps_with_urls),
    path("welcome", make_first_organiser, name="first-organiser"),
    path("admin/", include((_admin, "admin"))),
]

handler400 = pages.bad_request
handler404 = pages.not_found
handler500 = pages.server_error
