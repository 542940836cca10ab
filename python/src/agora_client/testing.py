"""A market of a test's own: a real server on a copy of a workspace, on loopback ports."""

import os
import re
import shutil
import subprocess
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Self
from urllib.parse import quote

from .buyer import Buyer
from .connection import Connection
from .records import Receipt
from .seller import Seller
from .wire import given

_START_TIMEOUT = 60
_STOP_TIMEOUT = 15
_REST_ADDRESS = re.compile(r"REST +(http://\S+) ")


class Market:
    """Runs agora-server until it is closed. The program is the one in AGORA_SERVER, or else on the path.

    workspace is a folder with "configurations", which are copied. Without it the embedded examples are served.
    agora can be left out if there is only one, and for the examples, where it is Heraklion.
    """

    def __init__(
        self, workspace: str | os.PathLike[str] | None = None, agora: str | None = None, seed: int = 0
    ) -> None:
        program = shutil.which(os.environ.get("AGORA_SERVER") or "agora-server")
        if program is None:
            raise FileNotFoundError("agora-server is not on the path: install it, or name it in AGORA_SERVER")
        with ExitStack() as cleanup:
            #: The copy of the workspace, which has the conversation files and server.log until the market is closed.
            self.folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory(prefix="agora-")))
            if workspace is not None:
                shutil.copytree(Path(workspace, "configurations"), self.folder / "configurations")
            server = self._start(program, seed)
            cleanup.callback(_stop, server)
            self._connection = Connection(self._await_address(server), None, timeout=600, retry_for=0)
            cleanup.callback(self._connection.close)
            self._path = "/v1/agoras/" + quote(agora or ("heraklion" if workspace is None else self._only_agora()))
            self.request("GET", "")
            self._cleanup = cleanup.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Stop the server, and delete all that it has stored."""
        self._cleanup.close()

    @property
    def log(self) -> str:
        """What the server has written."""
        return (self.folder / "server.log").read_text(encoding="utf-8", errors="replace")

    def agent_url(self, name: str) -> str:
        """Return what AGORA_AGENT_URL must be for an agent. It needs no token."""
        return f"{self._address}{self._path}/agents/{quote(name, safe='')}"

    def add(self, name: str, **file: Any) -> None:
        """Add or replace an agent, with the keys of an agent file."""
        self.request("PUT", f"/agents/{quote(name, safe='')}", given(**file))

    def buyer(self, name: str, **file: Any) -> Buyer:
        """Return a remote buyer. With keys of an agent file, such as budget and goals, it is added first."""
        if file:
            self.add(name, role="buyer", remote=True, **file)
        return self._cleanup.enter_context(Buyer(self.agent_url(name)))

    def seller(self, name: str) -> Seller:
        """Return a remote seller, which has yet to register."""
        return self._cleanup.enter_context(Seller(self.agent_url(name)))

    def run(self, name: str) -> Any:
        """Run a hosted buyer to its end, and return its summary. A seller that it asks needs another thread."""
        return self.request("POST", f"/conversations/{quote(name, safe='')}/run?wait=true")

    def decide(self, approval_id: str, *, approve: bool = True) -> None:
        """Approve or refuse a purchase that is held."""
        self.request("POST", f"/approvals/{quote(approval_id, safe='')}", {"approve": approve})

    def receipts(self) -> list[Receipt]:
        """Return every sale on the agora."""
        receipts: list[Receipt] = []
        cursor = ""
        while cursor is not None:
            page = self.request("GET", f"/receipts?limit=1000&cursor={quote(cursor)}")
            receipts.extend(Receipt.from_json(item) for item in page["items"])
            cursor = page["next"]
        return receipts

    def score(self) -> Any:
        """Return how well the buyers have done, as GET score does."""
        return self.request("GET", "/score")

    def request(self, method: str, path: str, body: Any = None) -> Any:
        """Call any route below the agora's own, such as "/approvals", and return its JSON."""
        return self._connection.request(method, self._path + path, body)

    def _start(self, program: str, seed: int) -> "subprocess.Popen[bytes]":
        # Variables such as AGORA_DATABASE would point a test at somebody's real market.
        environment = {name: value for name, value in os.environ.items() if not name.startswith("AGORA_")}
        command = [os.path.abspath(program), "serve", "--http=127.0.0.1:0", "--mqtt=127.0.0.1:0", f"--seed={seed}"]
        with (self.folder / "server.log").open("wb") as log:
            return subprocess.Popen(
                command, cwd=self.folder, env=environment, stdin=subprocess.DEVNULL, stdout=log, stderr=log
            )

    def _await_address(self, server: "subprocess.Popen[bytes]") -> str:
        deadline = time.monotonic() + _START_TIMEOUT
        while server.poll() is None and time.monotonic() < deadline:
            found = _REST_ADDRESS.search(self.log)
            if found:
                self._address = found[1]
                return self._address
            time.sleep(0.01)
        raise RuntimeError(f"agora-server has not started:\n{self.log}")

    def _only_agora(self) -> str:
        names = [agora["name"] for agora in self._connection.request("GET", "/v1/agoras")["items"]]
        if len(names) != 1:
            raise ValueError(f"name one of the workspace's agoras: {', '.join(names)}")
        return str(names[0])


def _stop(server: "subprocess.Popen[bytes]") -> None:
    server.terminate()
    try:
        server.wait(_STOP_TIMEOUT)
    except subprocess.TimeoutExpired:
        server.kill()
        server.wait()
