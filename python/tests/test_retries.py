import http.client
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import pytest

from agora_client import Buyer, Item, Unavailable

OLIVES = Item("black olives", 4)


class Proxy(BaseHTTPRequestHandler):
    """Passes requests on to the market, and spoils the answers to as many messages as the server has faults."""

    def relay(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        upstream = http.client.HTTPConnection(self.server.market)
        upstream.request(self.command, self.path, body)
        response = upstream.getresponse()
        status, content = response.status, response.read()
        upstream.close()
        fault = None
        if body:
            self.server.seen.append((json.loads(body)["id"], self.headers["Authorization"]))
            fault = self.server.faults.pop(0) if self.server.faults else None
        if fault == "hang":
            self.rfile.read()  # until the client gives up
        if fault in ("drop", "hang"):
            return
        if fault == "busy":
            content = json.dumps({"replies": [{"action": "ERROR", "code": "rate_limited"}]}).encode()
        elif fault:
            status, content = fault, b"<html>Bad gateway</html>"
        self.send_response(status)
        self.end_headers()
        self.wfile.write(content)

    do_GET = do_POST = relay

    def log_message(self, *_):
        pass


@pytest.fixture
def proxy(agora_market):
    agora_market.buyer("Ann", budget=20, goals=[{"item": "black olives", "quantity": 8}])
    direct = urlsplit(agora_market.agent_url("Ann"))
    with ThreadingHTTPServer(("127.0.0.1", 0), Proxy) as server:
        server.market, server.faults, server.seen = direct.netloc, [], []
        server.url = f"http://127.0.0.1:{server.server_port}{direct.path}"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def test_a_purchase_whose_answers_are_lost_is_paid_once(agora_market, proxy, monkeypatch):
    monkeypatch.setenv("AGORA_AGENT_URL", proxy.url)
    monkeypatch.setenv("AGORA_AGENT_TOKEN", "secret\n")
    with Buyer() as buyer:
        [offer] = buyer.get_offers(OLIVES)
        proxy.faults, proxy.seen = ["drop", 502, "busy"], []
        assert list(buyer.buy(offer).receipts) == agora_market.receipts()
    assert proxy.seen == [(proxy.seen[0][0], "Bearer secret")] * 4


def test_a_request_that_was_given_up_can_be_sent_again(agora_market, proxy):
    with Buyer(proxy.url, retry_for=0) as buyer:
        [offer] = buyer.get_offers(OLIVES)
        proxy.faults = ["drop"]
        with pytest.raises(Unavailable) as failure:
            buyer.buy(offer)
        assert [reply.receipt for reply in buyer.send(failure.value.request)] == agora_market.receipts()


def test_a_long_wait_is_no_failure_while_the_server_is_alive(proxy):
    proxy.faults = ["hang", 504]
    with Buyer(proxy.url, timeout=2, retry_for=0) as buyer:
        assert len(buyer.get_offers(OLIVES)) == 1


def test_the_url_must_be_an_agents(monkeypatch):
    monkeypatch.delenv("AGORA_AGENT_URL", raising=False)
    for url in (None, "http://127.0.0.1:8080", "127.0.0.1:8080/v1/agoras/a/agents/b"):
        with pytest.raises(ValueError, match="http://"):
            Buyer(url)
