from django.apps import AppConfig
from django.core.cache import close_caches
from django.core.signals import request_finished, request_started
from django.db import close_old_connections, reset_queries
from django.db.backends.signals import connection_created
from django.utils.module_loading import autodiscover_modules

from whist_service.kernel import database


class KernelConfig(AppConfig):
    name = "whist_service.kernel"

    def ready(self) -> None:
        # Connections last, and the thread pools check them: see `drop_dead_connection`.
        for signal in (request_started, request_finished):
            signal.disconnect(close_old_connections)
        # No query is logged and no cache has a connection, so these two would only cost each move its time.
        request_started.disconnect(reset_queries)
        request_finished.disconnect(close_caches)
        connection_created.connect(database.set_up)
        # Every process must know each job's queue, each outbox consumer and each signal receiver.
        autodiscover_modules("tasks")
        autodiscover_modules("receivers")
