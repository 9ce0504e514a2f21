"""A superuser's backup from the admin."""

import pytest

from accounts.models import User
from games.tournaments.admin import role
from tests.support.api import PASSWORD
from tests.support.service import Service


@pytest.mark.slow
def test_the_download_restores(postgresql, tmp_path):
    with Service(postgresql) as service:
        service.run("createsuperuser", "--noinput", "--username=ase", env={"DJANGO_SUPERUSER_PASSWORD": PASSWORD})
        browser = service.api().http
        browser.get("/admin/login/")
        form = {"username": "ase", "password": PASSWORD, "csrfmiddlewaretoken": browser.cookies["csrftoken"]}
        browser.post("/admin/login/", data=form)
        answer = browser.get("/admin/backup/")
        assert not list(service.directory.glob(".whist-draft-*"))
    assert answer.headers["Content-Disposition"].startswith('attachment; filename="whist-')
    assert "no-store" in answer.headers["Cache-Control"]
    (file := tmp_path / "på pinne #1?.backup").write_bytes(answer.content)
    elsewhere = Service()
    elsewhere.commands = {}
    with elsewhere:
        assert "Users: 1." in elsewhere.run("restore", file).stdout


def test_an_organiser_gets_no_backup(client, db):
    role.grant(organiser := User.objects.create(username="organiser", name="Organiser"))
    client.force_login(organiser)
    assert client.get("/admin/backup/").status_code == 403


def test_a_backup_that_fails_says_why(client, db, settings, tmp_path):
    client.force_login(User.objects.create_superuser("åse", PASSWORD))
    settings.DATA_DIR = tmp_path / "gone"
    assert "No backup was made: [Errno 2]" in client.get("/admin/backup/", follow=True).text
