"""A superuser's backup from the admin."""

import pytest

from accounts.models import User
from games.tournaments.admin import role
from tests.support.api import PASSWORD
from tests.support.service import Service


@pytest.fixture
def superuser(client, transactional_db):
    client.force_login(User.objects.create_superuser("åse", PASSWORD))
    return client


@pytest.mark.slow
def test_the_download_restores(superuser, settings, tmp_path):
    answer = superuser.get("/admin/backup/")
    assert answer["Content-Disposition"].startswith('attachment; filename="whist-')
    assert "no-store" in answer["Cache-Control"]
    assert not list(settings.DATA_DIR.glob(".whist-draft-*"))
    (file := tmp_path / "på pinne #1?.backup").write_bytes(answer.content)
    elsewhere = Service()
    elsewhere.commands = {}
    with elsewhere:
        assert "Users: 1." in elsewhere.run("restore", file).stdout


def test_an_organiser_gets_no_backup(client, db):
    role.grant(organiser := User.objects.create(username="organiser", name="Organiser"))
    client.force_login(organiser)
    assert client.get("/admin/backup/").status_code == 403


def test_a_backup_that_fails_says_why(superuser, settings, tmp_path):
    settings.DATA_DIR = tmp_path / "gone"
    assert "No backup was made: [Errno 2]" in superuser.get("/admin/backup/", follow=True).text
