"""The ASGI application that `whist serve` runs."""

import os

import django
from starlette.types import ASGIApp

from whist_service.server import gc_tuning


def create() -> ASGIApp:
    gc_tuning.collect_less_often()
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "whist_service.settings")
    django.setup(set_prefix=False)
    from whist_service.server.cors import Cors
    from whist_service.server.lifespan import Lifespan
    from whist_service.server.request_log import RequestLog
    from whist_service.server.router import Router

    app = Lifespan(RequestLog(Cors(Router())))
    gc_tuning.freeze()
    return app
