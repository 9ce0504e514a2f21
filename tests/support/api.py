"""A client of the public API, the same for a real server and for Django inside the test's own process."""

import itertools
import secrets
import time

import httpx

from tests.support.listed_errors import check_error_is_listed

_numbers = itertools.count()
PASSWORD = "correct horse battery"


class Api:
    def __init__(self, http: httpx.Client, token=None, user=None):
        self.http, self.token, self.user = http, token, user
        if check_error_is_listed not in (hooks := http.event_hooks["response"]):
            hooks.append(check_error_is_listed)

    @property
    def id(self):
        return self.user["id"]

    @property
    def headers(self):
        return {"Authorization": f"Bearer {self.token}"} if self.token else {}

    def guest(self, name="Guest"):
        return Api(self.http, **Api(self.http).post("/auth/guest", {"name": name}, 201))

    def account(self, username=None, **more):
        body = {"username": username or f"player{next(_numbers)}-{secrets.token_hex(3)}", "password": PASSWORD}
        return Api(self.http, **Api(self.http).post("/auth/register", body | more, 201))

    def send(self, method, path, body=None, headers=None):
        """Bytes go as they are, anything else as JSON."""
        content = {"content": body} if isinstance(body, bytes) else {"json": body}
        url = path if path.startswith("/graphql") else f"/api/v1{path}"
        return self.http.request(method, url, headers=self.headers | (headers or {}), **content)

    def call(self, method, path, body=None, status=200):
        response = self.send(method, path, body)
        assert response.status_code == status, f"{method} {path}: {response.status_code} {response.text[:500]}"
        return response.json() if response.content else None

    def get(self, path):
        return self.call("GET", path)

    def post(self, path, body=None, status=200):
        return self.call("POST", path, body, status)

    def refused(self, method, path, body=None):
        """The problem document of a request that must be refused."""
        response = self.send(method, path, body)
        assert response.headers.get("Content-Type") == "application/problem+json", response.text[:500]
        assert response.json()["status"] == response.status_code
        return response.json()

    def graphql(self, query, **variables):
        answer = self.send("POST", "/graphql", {"query": query, "variables": variables}).json()
        assert "errors" not in answer, answer["errors"]
        return answer["data"]

    def graphql_error(self, query, **variables):
        return self.send("POST", "/graphql", {"query": query, "variables": variables}).json()["errors"][0]

    def view(self, table_id):
        return self.get(f"/tables/{table_id}")

    def events(self, table_id, after=0):
        page = self.get(f"/tables/{table_id}/events?after={after}")
        return page["events"] + (self.events(table_id, page["events"][-1]["seq"]) if page["has_more"] else [])

    def move(self, view):
        """Take the turn that this view shows, with the first legal card or a pass."""
        return self.post(f"/tables/{view['id']}/actions", first_action(view))


def first_action(view):
    turn = view["turn"]
    choice = {"bid": "pass"} if turn["kind"] == "bid" else {"card": view["hand"]["legal_cards"][0]}
    return {"type": turn["kind"], "turn": turn["number"]} | choice


def eventually(check, seconds=30, what=None):
    """Wait until `check` returns something true, and return that."""
    give_up = time.monotonic() + seconds
    while not (found := check()):
        assert time.monotonic() < give_up, f"waited {seconds} s for {what or check}"
        time.sleep(0.02)
    return found
