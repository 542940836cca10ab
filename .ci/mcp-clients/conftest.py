"""Starts the server that AGORA_SERVER names, and a model, on loopback ports."""

import json
import os
import re
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture
def binary():
    return os.environ["AGORA_SERVER"]


@pytest.fixture
def run(binary, tmp_path):
    """Runs a command of the server in the test's folder, and returns its output."""

    def run(*args, env=None):
        done = subprocess.run(
            [binary, *args],
            cwd=tmp_path,
            env={**os.environ, **(env or {})},
            capture_output=True,
            text=True,
            timeout=120,
            check=False,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout.strip()

    return run


@pytest.fixture
def agents_url(binary, run, tmp_path):
    """Serves Heraklion with Xenos as a remote buyer."""
    run("init")
    for name, changes in {
        "agents/Xenos.JSON": {"remote": True},
        "agora.JSON": {"replyTimeout": "1m"},
    }.items():
        path = tmp_path / "configurations" / "heraklion" / name
        path.write_text(json.dumps(json.loads(path.read_text()) | changes))
    command = [binary, "serve", "--http", "127.0.0.1:0", "--mqtt", "127.0.0.1:0"]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as server:
        try:
            lines = (re.search(r"MCP +(\S+)/\{agent\}/mcp", line) for line in server.stderr)
            yield next(filter(None, lines))[1].replace("{agora}", "heraklion")
        finally:
            server.terminate()
            server.communicate()


def shop():
    """A buyer of Heraklion, which yields tool calls and is sent their results."""
    mission = yield "status", {}
    for goal in mission["goals"]:
        offers = []
        while not offers:
            for way in goal.get("anyOf", [goal]):
                item = {"item": way["item"], "quantity": way.get("quantity", 1)}
                result = yield "get_offers", {"items": [item]}
                offers += result["offers"]
            if not offers:
                yield "wait", {"until": result["availableAt"]}
        offers.sort(key=lambda offer: float(offer["total"]))
        # A refusal must reach the model as a result that it can act on.
        refusal = yield "buy", {"offerId": offers[0]["offerId"], "maxTotal": 0.01}
        assert refusal["code"] == "over_ceiling"
        yield "buy", {"offerId": offers[0]["offerId"], "maxTotal": offers[0]["total"]}


@pytest.fixture
def shopper():
    return shop()


def reply_to(request):
    """Plays shop() through the tool results so far, and returns its next step as a chat message."""
    steps = shop()
    results = [m["content"] for m in request["messages"] if m["role"] == "tool"]
    try:
        name, arguments = next(steps)
        for content in results:
            text = content if isinstance(content, str) else content[0]["text"]
            name, arguments = steps.send(json.loads(text))
    except StopIteration:
        return {"role": "assistant", "content": "All is bought."}
    assert name in [tool["function"]["name"] for tool in request["tools"]]
    function = {"name": name, "arguments": json.dumps(arguments)}
    call = {"id": f"call_{len(results)}", "type": "function", "function": function}
    return {"role": "assistant", "content": None, "tool_calls": [call]}


class Model(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.paths.add(self.path)
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        message = reply_to(request)
        reason = "tool_calls" if "tool_calls" in message else "stop"
        choice = {"index": 0, "message": message, "finish_reason": reason}
        completion = {"id": "c", "object": "chat.completion", "created": 1, "model": "test"}
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(completion | {"choices": [choice]}).encode())


@pytest.fixture
def model():
    """A server for chat completions. Its paths are those that were asked for."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Model) as server:
        server.paths = set()
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever).start()
        yield server
        server.shutdown()
