"""Run a club's evening on Windows's Python: python -m tests.under_wine LAUNCHER [COMMAND...]

LAUNCHER runs `whist` under Wine. COMMAND, with `{url}` for the service's address, is run against it too.
"""

import re
import signal
import socket
import struct
import subprocess
import sys
from pathlib import Path

import psutil

from tests.support.api import PASSWORD, Api, eventually
from tests.support.service import ROOT, Service, is_listening

NAME = "Åse og Øysteins kveld ♠"


def first_organiser(service):
    """Returns the API as the organiser. Its `http` is also logged in to the admin."""
    link, http = re.search(r"http\S+code=\w+", service.log())[0], service.api().http
    http.get(link).raise_for_status()
    form = {
        "username": "Åse",
        "password": PASSWORD,
        "again": PASSWORD,
        "csrfmiddlewaretoken": http.cookies["csrftoken"],
    }
    assert http.post(link, data=form, follow_redirects=True).url.path == "/admin/"
    return logged_in(http)


def logged_in(http):
    return Api(http, **Api(http).post("/auth/login", {"username": "Åse", "password": PASSWORD}))


def set_up_a_tournament(organiser):
    when = {"time_zone": "Europe/Oslo", "starts_at": "2040-07-01T17:30:00Z"}
    setup = {"name": NAME, "variant": "classic", "format": "swiss", "hands_per_round": 1, "round_count": 1}
    tournament = organiser.post("/tournaments", setup | when, 201)["id"]
    page = organiser.http.get(
        f"/admin/tournaments/tournament/{tournament}/settings/", headers={"Accept-Language": "nb"}
    )
    assert NAME in page.text and 'value="2040-07-01T19:30"' in page.text, page
    for asset in re.findall(r'"(/static/[^"]+\.js)"', page.text):
        assert organiser.http.get(asset).headers["Content-Type"].startswith("text/javascript"), asset
    return tournament


def hang_up_while_connecting(service):
    for _ in range(200):
        with socket.create_connection(("127.0.0.1", service.ports[0])) as phone:
            phone.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    assert service.api().http.get("/healthz").status_code == 200


def press_ctrl_c(service):
    """Only Python gets it, so that the launcher's pipes stay open."""
    launcher = service.processes["web0"]
    for child in psutil.Process(launcher.pid).children(recursive=True):
        if "python.exe" in child.name():
            child.send_signal(signal.SIGINT)
    assert launcher.wait(30) == 0
    eventually(lambda: not is_listening(service.ports[0]))


def restores_on_linux(backup, tournament):
    linux = Service()
    linux.run("restore", backup)
    with linux:
        assert logged_in(linux.api().http).get(f"/tournaments/{tournament}")["name"] == NAME
        linux.run("verify_tables")


def main(launcher, *command):
    windows = Service(whist=["env", "-C", str(ROOT), "-u", "PYTHONPATH", str(Path(launcher).resolve())])
    data = windows.directory / "Bjørn Ås Łukasz"
    windows.env |= {"LC_ALL": "C.UTF-8", "WHIST_DATA_DIR": str(data), "WHIST_TIME_ZONE": "Europe/Oslo"}
    windows.run("migrate")  # Here, where no clock runs: the launcher's first run installs Wine.
    with windows:
        try:
            assert data.name in windows.log()
            organiser = first_organiser(windows)
            tournament = set_up_a_tournament(organiser)
            hang_up_while_connecting(windows)
            if command:
                subprocess.run([each.replace("{url}", windows.url) for each in command], check=True)
            assert "Can't serve on" in windows.run("serve", "--port", windows.ports[0], check=False).stdout
            windows.run("backup", backup := data / "kveld på Ås.backup")
            (download := data / "download.backup").write_bytes(organiser.http.get("/admin/backup/").content)
            press_ctrl_c(windows)
            assert "Restored into" in windows.run("restore", download, "--replace").stdout
            restores_on_linux(backup, tournament)
            # Which error an early hang-up gives is a matter of timing, and an unknown one is only logged.
            assert not [
                line for line in windows.log().splitlines() if "Traceback" in line and "accept_coro" not in line
            ]
        except BaseException:
            print(windows.log()[-10_000:], file=sys.stderr)
            raise
    print("Under Wine: the admin, a time zone, backup, Ctrl-C and restore work, and the backup restores on Linux.")


if __name__ == "__main__":
    main(*sys.argv[1:])
