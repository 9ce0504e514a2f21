"""The one-time link that makes the first organiser."""

import re
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from threading import Barrier

import httpx
import pytest
from django.db import connection
from django.test import Client
from django.utils import timezone

from accounts.models import User
from tests.support.api import PASSWORD
from tests.support.service import Service
from whist_service.first_organiser.services import code_for_link
from whist_service.models import FirstOrganiserLink


def fill_in(client, code, username="Åse", password=PASSWORD, again=None):
    return client.post(
        f"/welcome?code={code}", {"username": username, "password": password, "again": again or password}
    )


def test_the_link_makes_a_superuser_and_logs_them_in(client, db):
    code = code_for_link()
    assert client.get(f"/welcome?code={code}")["Referrer-Policy"] == "strict-origin"
    assert fill_in(client, code)["Location"] == "/admin/"
    assert client.get("/admin/").status_code == 200
    assert list(User.objects.values_list("username", "name", "is_superuser")) == [("åse", "Åse", True)]
    assert code_for_link() is None


def test_a_used_link_stays_dead_even_when_its_organiser_is_gone(client, db):
    fill_in(client, code := code_for_link())
    stranger = Client()
    assert "has been made already" in stranger.get(f"/welcome?code={code}", follow=True).text
    User.objects.all().delete()
    assert fill_in(stranger, code).status_code == 403
    assert code_for_link() not in (code, None)
    assert not User.objects.exists()


def test_an_organiser_made_in_another_way_ends_the_link(client, db):
    code = code_for_link()
    User.objects.create_superuser("first", PASSWORD)
    fill_in(client, code)
    assert User.objects.count() == 1


@pytest.mark.parametrize("code", ["", "wrong", "æ"])
def test_a_wrong_code_makes_nobody(client, db, code):
    assert fill_in(client, code).status_code == 403
    code_for_link()
    assert fill_in(client, code).status_code == 403
    assert not User.objects.exists()


def test_a_restart_keeps_the_link_until_it_is_a_day_old(client, db):
    assert (code := code_for_link()) == code_for_link()
    FirstOrganiserLink.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    assert "too old" in fill_in(client, code).text
    assert fill_in(client, code_for_link()).status_code == 302
    assert User.objects.count() == 1


@pytest.mark.parametrize(
    ("mistake", "told"),
    [
        ({"password": "kort"}, "too short"),
        ({"password": "password"}, "too common"),
        ({"again": "another one"}, "passwords differ"),
        ({"username": "player"}, "is taken"),
    ],
)
def test_a_mistake_does_not_spend_the_link(client, db, mistake, told):
    User.objects.create(username="player", name="Player")
    assert told in fill_in(client, code := code_for_link(), **mistake).text
    assert not User.objects.filter(is_staff=True).exists()
    assert fill_in(client, code).status_code == 302


def test_of_several_at_once_only_one_becomes_the_organiser(transactional_db):
    code, together = code_for_link(), Barrier(4)

    def try_as(username):
        together.wait()
        try:
            return fill_in(Client(), code, username).status_code
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        assert max(pool.map(try_as, ["anne", "berit", "cato", "dag"])) < 500
    assert User.objects.get().is_superuser


@pytest.mark.slow
def test_the_console_gives_the_link_at_each_start_until_it_is_used_and_the_log_never_does(postgresql):
    with Service(postgresql, env={"WHIST_LOG_LEVEL": "debug"}) as service, httpx.Client(trust_env=False) as browser:
        link, code = re.search(r"http\S+code=(\w+)", service.log("web0")).group(0, 1)
        service.stop("web0")
        service.start("web0")
        browser.get(link)
        assert browser.post(link).status_code == 403  # No CSRF token, which is logged.
        form = {"username": "ase", "password": PASSWORD, "again": PASSWORD}
        home = browser.post(
            link, data=form, headers={"X-CSRFToken": browser.cookies["csrftoken"]}, follow_redirects=True
        )
        assert (home.status_code, home.url.path) == (200, "/admin/")
        assert service.log("web0").count(code) == 1
        service.stop("web0")
        service.start("web0")
        assert "code=" not in service.log("web0")
