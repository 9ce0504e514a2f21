from ipaddress import ip_network

import httpx
import pytest
from django.db import transaction
from django.test import override_settings

from tests.access.world import World
from tests.support.api import Api
from tests.support.id_tokens import Provider
from tests.support.in_process import in_process_api


@pytest.fixture(scope="module")
def world(django_db_setup, django_db_blocker):
    """Built once, in a transaction around those of the module's tests."""
    http = httpx.Client(transport=httpx.WSGITransport(app=in_process_api), base_url="http://testserver")
    hosts = override_settings(DELIVER_TO_NETWORKS=[ip_network("127.0.0.1")], AVATAR_HOSTS=["pics.example.com"])
    with http, hosts, Provider() as provider, django_db_blocker.unblock(), transaction.atomic():
        yield World(Api(http), provider)
        transaction.set_rollback(True)
