"""What an operator is told when a command can't do its work."""

import socket
import tomllib

import pytest

from tests.support.cluster import Cluster
from tests.support.service import ROOT, Service, free_port


@pytest.fixture
def idle():
    """A data directory, with nothing running."""
    service = Service()
    service.commands = {}
    with service:
        yield service


def complaint(service, *arguments, **env):
    done = service.run(*arguments, env=env, check=False)
    assert done.returncode == 1 and not done.stdout and "Traceback" not in done.stderr, done
    return done.stderr


def test_a_port_in_use_stops_serve_before_it_greets_or_touches_the_database(idle):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"port {port}: Address already in use" in complaint(idle, "serve", "--port", port)
    assert not (idle.directory / "whist.sqlite3").exists()


@pytest.mark.slow
def test_an_empty_or_damaged_database_is_named(idle):
    file = idle.directory / "whist.sqlite3"
    assert f"{file}, lacks this version's tables" in complaint(idle, "verify_tables")
    file.write_text("damaged " * 1000)
    assert f"{file}, failed: file is not a database" in complaint(idle, "serve", "--port", free_port())
    assert "Traceback" in idle.run("verify_tables", "--traceback", check=False).stderr


@pytest.mark.slow
def test_postgresql_that_is_empty_or_down_is_named(idle):
    with Cluster() as cluster:
        assert "PostgreSQL at 127.0.0.1, lacks" in complaint(idle, "verify_tables", DATABASE_URL=cluster.url)
    assert "Connection refused" in complaint(idle, "rebuild_ratings", DATABASE_URL=cluster.url)


def test_the_version_is_the_services_own(idle):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    assert idle.run("--version").stdout.strip() == project["version"]
