import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.contrib.auth.models import Group
from django.db import connection, transaction
from django.utils import timezone

from whist_service.kernel import jobs, outbox
from whist_service.kernel.background_sender import BackgroundSender
from whist_service.kernel.models import OutboxMessage


@pytest.fixture
def topic(monkeypatch):
    monkeypatch.setattr(outbox, "_consumers", {})
    return outbox.Topic(str)


def made():
    return sorted(Group.objects.filter(name__startswith="made ").values_list("name", flat=True))


def test_a_failing_message_is_rolled_back_and_retried_alone(db, topic):
    broken = {"b"}

    @topic.consumer("test")
    def consume(names):
        for name in names:
            Group.objects.create(name=f"made {name}")
            assert name not in broken

    topic.send("abc")
    outbox.drain()
    assert made() == ["made a", "made c"]
    assert OutboxMessage.objects.get().due_at > timezone.now()
    broken.clear()
    OutboxMessage.objects.update(due_at=timezone.now())
    outbox.drain()
    assert (made(), OutboxMessage.objects.count()) == (["made a", "made b", "made c"], 0)


def test_a_message_that_fails_only_at_the_commit_holds_up_no_other(transactional_db, topic, caplog):
    @topic.consumer("first")
    def consume(names):
        for name in names:
            group = Group.objects.create(name=f"made {name}")
            if name == "b":
                Group.permissions.through.objects.create(group=group, permission_id=987654)

    topic.consumer("second")(lambda names: [Group.objects.create(name=f"made {name} too") for name in names])
    topic.send("abc")
    outbox.drain()
    assert made() == ["made a", "made a too", "made b too", "made c", "made c too"]
    left = OutboxMessage.objects.get()
    assert (left.consumer, left.payload, left.attempts) == ("first", '"b"', 1)
    assert "IntegrityError" in caplog.text


def test_a_lone_failing_message_is_tried_once_at_a_time(db, topic, caplog):
    topic.consumer("test")(lambda names: 1 / 0)
    topic.send("a")
    outbox.drain()
    assert (len(caplog.records), OutboxMessage.objects.get().attempts) == (1, 1)


def test_a_change_that_is_rolled_back_leaves_no_message(db, topic):
    topic.consumer("test")(list)
    with transaction.atomic():
        topic.send(["a"])
        assert OutboxMessage.objects.count() == 1
        transaction.set_rollback(True)
    assert OutboxMessage.objects.count() == 0


def test_workers_that_drain_together_consume_each_message_once(transactional_db, topic):
    consumed = []
    topic.consumer("test")(consumed.extend)
    topic.send(str(number) for number in range(1200))

    def drain(_):
        outbox.drain()
        connection.close()

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(drain, range(3)))
    assert sorted(map(int, consumed)) == list(range(1200))


def test_a_mistyped_job_is_an_error_where_it_is_queued():
    with pytest.raises(LookupError, match="drain_outbx"):
        jobs.enqueue("kernel.drain_outbx")


def test_a_background_sender_goes_on_after_a_failed_delivery():
    failed, arrived = threading.Event(), threading.Event()

    def deliver(messages):
        if "lost" in messages:
            failed.set()
            raise ConnectionError
        arrived.set()

    sender = BackgroundSender("test", deliver)
    sender.send("lost")
    assert failed.wait(30)
    sender.send("kept")
    assert arrived.wait(30)


def test_one_consumers_backlog_does_not_hold_up_another(db, topic):
    turns = []
    topic.consumer("first")(lambda batch: turns.append("first"))
    topic.consumer("second")(lambda batch: turns.append("second"))
    topic.send(str(number) for number in range(600))
    outbox.drain()
    assert turns == ["first", "second", "first", "second"]
