"""A plain DRF viewset gets the service's tokens, scopes, limits and problem documents with no code of its own."""

import pytest
from django.contrib.auth.models import Group
from django.urls import include, path
from rest_framework import permissions, routers, serializers, viewsets
from rest_framework.decorators import action

from tests.support.accounts import with_key
from tests.support.api import Api
from whist_service import urls
from whist_service.kernel import limits
from whist_service.kernel.callers import Scope
from whist_service.kernel.rate_counters import RateCounters

pytestmark = pytest.mark.urls(__name__)


class GroupSerializer(serializers.ModelSerializer):
    class Meta:
        model = Group
        fields = ["id", "name"]


class Groups(viewsets.ModelViewSet):
    queryset = Group.objects.all()
    serializer_class = GroupSerializer

    @action(detail=False, methods=["post"])
    def several(self, request):
        GroupSerializer(data=request.data, many=True).is_valid(raise_exception=True)


class OrganisersGroups(Groups):
    required_scope = Scope.ORGANISE
    request_cost = 2


class StaffGroups(Groups):
    permission_classes = [permissions.IsAdminUser]


router = routers.SimpleRouter(trailing_slash=False)
router.register("groups", Groups)
router.register("organisers-groups", OrganisersGroups, basename="organisers")
router.register("staff-groups", StaffGroups, basename="staff")
urlpatterns = [path("api/v1/", include(router.urls)), *urls.urlpatterns]
handler404, handler500 = urls.handler404, urls.handler500


@pytest.fixture
def limit(settings, monkeypatch):
    def to(rate):
        monkeypatch.setattr(limits, "counters", RateCounters())
        settings.REDIS_URL, settings.RATE_LIMITS, settings.USER_RATE = "", True, rate

    return to


def test_it_takes_json_with_any_headers(api):
    me, headers = api.guest(), {"Content-Type": "application/x-www-form-urlencoded", "Accept": "text/html"}
    made = me.send("POST", "/groups", {"name": "Tuesdays"}, headers)
    assert (made.status_code, me.get(f"/groups/{made.json()['id']}")["name"]) == (201, "Tuesdays")


def test_it_needs_a_token_with_the_scope(api):
    me = api.guest()
    reader, player = with_key(me, "read"), with_key(me, "play")
    for nobody in (api, Api(api.http, "whist_unknown")):
        assert nobody.refused("GET", "/groups")["code"] == "unauthenticated"
    assert reader.send("GET", "/groups").status_code == 200
    assert "`play`" in reader.refused("POST", "/groups", {"name": "No"})["detail"]
    assert player.post("/groups", {"name": "Yes"}, 201)["name"] == "Yes"
    assert "`read`" in player.refused("GET", "/groups")["detail"]
    assert "`organise`" in reader.refused("GET", "/organisers-groups")["detail"]
    assert with_key(me, "organise").send("GET", "/organisers-groups").status_code == 200


def test_drfs_own_permissions_work(api):
    assert [each.refused("GET", "/staff-groups")["code"] for each in (api, api.guest())] == [
        "unauthenticated",
        "forbidden",
    ]


def test_it_shares_its_rate_limit_with_the_operations(api, limit):
    me = api.guest()
    limit(4)
    answers = [me.send("GET", each) for each in ("/groups", "/organisers-groups", "/me", "/groups")]
    assert [each.status_code for each in answers] == [200, 200, 200, 429]
    assert (answers[-1].json()["code"], int(answers[-1].headers["Retry-After"]) > 0) == ("rate_limited", True)


@pytest.mark.parametrize("route", ["/groups", "/me"])
def test_requests_that_it_denies_are_limited_too(api, limit, route):
    limit(2)
    assert [api.send("GET", route).status_code for _ in range(3)] == [401, 401, 429]


@pytest.mark.parametrize(
    ("method", "route", "body", "code", "field"),
    [
        ("POST", "/groups", {}, "invalid", "name"),
        ("POST", "/groups", [], "invalid", None),
        ("POST", "/groups", {"name": "a\x00"}, "invalid", "name"),
        ("POST", "/groups", b"{", "invalid", None),
        ("POST", "/groups", b"[" * 100_000, "invalid", None),
        ("POST", "/groups/several", [{"name": "Fine"}, {"name": ""}], "invalid", "[1].name"),
        ("GET", "/groups/987654", None, "not_found", None),
        ("DELETE", "/groups", None, "method_not_allowed", None),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_its_errors_are_problem_documents(api, method, route, body, code, field):
    answer = api.guest().send(method, route, body)
    assert answer.headers["Content-Type"] == "application/problem+json"
    problem = answer.json()
    assert (problem["status"], problem["code"], problem.get("field")) == (answer.status_code, code, field)
