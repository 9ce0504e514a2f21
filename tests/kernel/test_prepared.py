from datetime import UTC, datetime

import pytest
from django.contrib.auth.models import Group
from django.db import IntegrityError, OperationalError, connection, transaction

from whist_service.kernel.database import drop_dead_connection, run_prepared

pytestmark = [
    pytest.mark.django_db(transaction=True),
    pytest.mark.skipif(connection.vendor != "postgresql", reason="Only PostgreSQL prepares."),
]
INSERT = "INSERT INTO auth_group (name) VALUES (%s) RETURNING name"


def test_values_come_back_as_they_went_at_every_run():
    for values in [("'; æ♠ %s $1", 7, True, datetime(2027, 1, 2, 3, 4, 5, 6, UTC)), (None, 2**40, False, None)]:
        assert run_prepared("SELECT %s::text, %s::bigint, %s::bool, %s::timestamptz", values) == [values]


def test_the_server_keeps_its_plan_and_none_of_the_orms():
    run_prepared(INSERT, ["connected"])
    run_prepared(INSERT, ["planned"])
    for _ in range(10):
        Group.objects.filter(name="planned").count()
    with connection.cursor() as cursor:
        cursor.execute("SELECT statement FROM pg_prepared_statements WHERE statement LIKE '%auth_group%'")
        assert cursor.fetchall() == [(INSERT.replace("%s", "$1"),)]


def test_every_statement_of_a_transaction_is_rolled_back_with_it():
    run_prepared(INSERT, ["before"])
    with transaction.atomic():
        run_prepared(INSERT, ["first"])
        run_prepared(INSERT, ["second"])
        transaction.set_rollback(True)
    run_prepared(INSERT, ["after"])
    assert set(Group.objects.values_list("name", flat=True)) & {"before", "first", "second", "after"} == {
        "before",
        "after",
    }


def test_a_fault_is_raised_as_django_would():
    run_prepared(INSERT, ["twice"])
    with pytest.raises(IntegrityError) as raised:
        run_prepared(INSERT, ["twice"])
    assert raised.value.__cause__.sqlstate == "23505"


def test_a_lost_connection_is_an_outage_and_the_next_one_prepares_again():
    run_prepared(INSERT, ["before"])
    with pytest.raises(OperationalError):
        run_prepared("SELECT pg_terminate_backend(pg_backend_pid()), pg_sleep(%s)", [1])
    with pytest.raises(OperationalError):
        run_prepared(INSERT, ["during"])
    drop_dead_connection()
    assert run_prepared(INSERT, ["after"]) == [("after",)]
