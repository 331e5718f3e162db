import select
import socket
import threading
from contextlib import contextmanager
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from ipaddress import IPv4Address

import pytest
from mail_server import self_signed

from claimdesk import ClaimdeskError
from claimdesk.alerts.channels import new_channel
from claimdesk.alerts.delivery import deliver
from claimdesk.store.alerts import Message


class Handler(BaseHTTPRequestHandler):
    """A chat, and a proxy whose tunnels all lead to that chat."""

    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        self.server.asked.append(self.headers["Host"])
        self.send_response(200)
        self.end_headers()

    def do_CONNECT(self):
        self.server.asked.append(self.path)
        with socket.create_connection(self.server.chat.server_address) as chat:
            self.send_response(200)
            self.end_headers()
            other = {chat: self.connection, self.connection: chat}
            while ready := select.select(list(other), [], [], 5)[0]:
                if not (passing := ready[0].recv(65536)):
                    return
                other[ready[0]].sendall(passing)

    def log_message(self, *arguments):
        pass


@contextmanager
def a_server(context=None):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked = []
        if context:
            server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


@pytest.fixture
def proxy(tmp_path, monkeypatch):
    """On a shared desk, where every name stands for loopback."""
    look_up, certificate = socket.getaddrinfo, tmp_path / "chat.pem"
    monkeypatch.setattr(socket, "getaddrinfo", lambda _, *a, **k: look_up("127.0.0.1", *a, **k))
    with a_server(self_signed(certificate, "chat.example")) as chat, a_server() as server:
        server.chat = chat
        monkeypatch.setenv("CLAIMDESK_SHARED", "1")
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        monkeypatch.setenv("https_proxy", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("no_proxy", "")
        yield server


@pytest.fixture
def public_loopback(monkeypatch):
    monkeypatch.setattr(IPv4Address, "is_global", True)


def send_from_the_page(proxy, name="chat.example"):
    channel = new_channel(f"https://{name}:{proxy.chat.server_port}/hook")
    deliver(replace(channel, trusted=False), Message("Alert", "The dam"))


def test_a_webhook_goes_through_the_proxy_to_the_checked_address(proxy, public_loopback):
    send_from_the_page(proxy)
    port = proxy.chat.server_port
    assert (proxy.asked, proxy.chat.asked) == ([f"127.0.0.1:{port}"], [f"chat.example:{port}"])


def test_the_certificate_must_be_that_of_the_name(proxy, public_loopback):
    with pytest.raises(ClaimdeskError, match="no certificate that can be trusted"):
        send_from_the_page(proxy, "other.example")
    assert proxy.chat.asked == []


def test_no_proxy_exempts_a_name(proxy, public_loopback, monkeypatch):
    monkeypatch.setenv("no_proxy", "chat.example")
    send_from_the_page(proxy)
    assert (proxy.asked, len(proxy.chat.asked)) == ([], 1)


def test_the_proxy_is_no_way_to_a_private_address(proxy):
    with pytest.raises(ClaimdeskError, match="private address"):
        send_from_the_page(proxy)
    assert proxy.asked == proxy.chat.asked == []
