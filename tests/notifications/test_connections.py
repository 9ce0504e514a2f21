"""A connection that died while idle is replaced within the request. A slow server gets nothing twice."""

import socket
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.receivers import Http2, Receiver, Reply
from tests.support.silence import Proxy, drop_packets
from whist_service.kernel import outbound

pytestmark = pytest.mark.usefixtures("impatient")


@pytest.fixture(params=[False, True], ids=["http1", "http2"])
def http2(request):
    return request.param


@pytest.fixture
def server(certificate, http2):
    with Receiver(Http2 if http2 else None, certificate=certificate) as running:
        yield running


def post(url, http2, body=b"{}"):
    return outbound.post(url, {}, body, owner="test", http2=http2).status


def open_four(server, url, http2):
    together = threading.Barrier(4)
    server.reply = lambda _: (together.wait(10), Reply())[1]
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(post, [url] * 4, [http2] * 4)) == [204] * 4
    server.reply, server.requests = Reply(), []


def close(server):
    for connection in server.connections:
        socket.socket.shutdown(connection, socket.SHUT_RDWR)


@pytest.mark.parametrize("kill", [drop_packets, close])
def test_dead_connections_are_all_replaced_by_one_new_one(server, http2, kill, monkeypatch):
    if kill is drop_packets and not hasattr(socket, "TCP_USER_TIMEOUT"):
        pytest.skip("Needs Linux.")
    monkeypatch.setattr(outbound, "_PING_AFTER_SECONDS", 600)
    open_four(server, server.url, http2)
    kill(server)
    assert post(server.url, http2) == 204
    assert (len(server.requests), len(server.connections)) == (1, 5)


@pytest.mark.parametrize("http2", [True])
def test_a_ping_finds_that_a_proxy_has_gone_silent(server, http2):
    with Proxy(server.url) as proxy:
        open_four(server, proxy.url, http2)
        proxy.forget()
        assert post(proxy.url, http2) == 204
        assert (len(server.requests), len(server.connections), len(outbound._idle)) == (1, 5, 1)


@pytest.mark.parametrize("http2", [False])
def test_without_pings_a_silent_proxy_costs_one_timeout_for_all_connections(server, http2, settings):
    with Proxy(server.url) as proxy:
        open_four(server, proxy.url, http2)
        proxy.forget()
        settings.DELIVERY_TIMEOUT_SECONDS = 0.2
        with pytest.raises(outbound.Unreachable, match="No answer"):
            post(proxy.url, http2)
        settings.DELIVERY_TIMEOUT_SECONDS = 15
        assert post(proxy.url, http2) == 204


def test_a_slow_server_gets_each_request_once(server, http2, settings):
    post(server.url, http2, b"quick")
    server.reply = lambda request: (server.closing.wait(0.4 if request.body == b"slow" else None), Reply())[1]
    assert post(server.url, http2, b"slow") == 204
    settings.DELIVERY_TIMEOUT_SECONDS = 0.4
    with pytest.raises(outbound.Unreachable, match="No answer"):
        post(server.url, http2, b"too slow")
    assert [request.body for request in server.requests] == [b"quick", b"slow", b"too slow"]


def test_a_server_that_hangs_up_on_every_request_is_tried_on_one_new_connection(server, http2):
    def hang_up(_):
        raise ConnectionResetError

    open_four(server, server.url, http2)
    server.reply = hang_up
    for requests in (2, 3):
        with pytest.raises(outbound.Unreachable, match="broke"):
            post(server.url, http2)
        assert len(server.requests) == requests
