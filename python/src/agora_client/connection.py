"""HTTP with connections that are kept open, and with retries."""

import http.client
import json
import random
import ssl
import time
from collections.abc import Callable
from typing import Any, TypeVar
from urllib.parse import quote, urlsplit

from .errors import RateLimited, Unavailable, error_for
from .wire import encode

T = TypeVar("T")

_FIRST_PAUSE = 0.05
_LONGEST_PAUSE = 2.0
#: What a proxy answers while the server behind it is away or busy.
_PASSING = (408, 429, 502, 503, 504)


class _StillWaiting(Unavailable):
    """A request has outlasted a timeout. The market may well be waiting for a seller or a date."""


class Connection:
    """Requests to the routes below one URL. It is safe to share between threads."""

    def __init__(self, url: str, token: str | None, *, timeout: float, retry_for: float) -> None:
        parts = urlsplit(url.strip())
        if parts.scheme not in ("http", "https") or not parts.hostname:
            raise ValueError("the URL must begin with http:// or https:// and a host")
        self._secure, self._host = parts.scheme == "https", parts.netloc.rpartition("@")[2]
        self._path = quote(parts.path.rstrip("/"), safe="/%")
        self._headers = {"Content-Type": "application/json"}
        if token:
            self._headers["Authorization"] = f"Bearer {token.strip()}"
        self.timeout, self._retry_for = timeout, retry_for
        self._idle: list[http.client.HTTPConnection] = []

    def close(self) -> None:
        """Close the connections that are not in use."""
        idle, self._idle = self._idle, []
        for connection in idle:
            connection.close()

    def retrying(self, attempt: Callable[[], T]) -> T:
        """Repeat an attempt, which must be safe to repeat, until it has failed for retry_for seconds on end."""
        pause, deadline = _FIRST_PAUSE, None
        while True:
            try:
                return attempt()
            except (Unavailable, RateLimited) as failure:
                if isinstance(failure, _StillWaiting) and self._is_alive():
                    deadline = None
                else:
                    deadline = deadline or time.monotonic() + self._retry_for
                    if time.monotonic() >= deadline:
                        raise
            time.sleep(pause * random.uniform(0.5, 1))
            pause = min(2 * pause, _LONGEST_PAUSE)

    def request(self, method: str, path: str, body: Any = None) -> Any:
        """Make one request, and return its JSON or raise its problem."""
        status, content = self._exchange(method, self._path + path, None if body is None else encode(body))
        try:
            answer = json.loads(content or "null")
        except ValueError:
            answer = None
        if status == 204 or status < 300 and isinstance(answer, dict):
            return answer
        if isinstance(answer, dict) and "code" in answer and "detail" in answer:
            raise error_for(answer["code"], answer["detail"])
        text = f"{self._host} has answered with the status {status}, and not as an Agora server does"
        if status == 504:
            raise _StillWaiting("unavailable", text)
        raise error_for("unavailable" if status in _PASSING else "bad_answer", text)

    def _is_alive(self) -> bool:
        try:
            return self._exchange("GET", self._path.partition("/v1/")[0] + "/healthz", None)[0] == 200
        except Unavailable:
            return False

    def _exchange(self, method: str, path: str, body: bytes | None) -> tuple[int, bytes]:
        connection = self._take()
        try:
            connection.request(method, path, body, self._headers)
            response = connection.getresponse()
            content = response.read()
        except BaseException as failure:
            connection.close()
            if isinstance(failure, ssl.SSLCertVerificationError):
                raise  # another try would not help
            if isinstance(failure, OSError | http.client.HTTPException):
                self.close()  # the others have most likely gone the same way
                kind = _StillWaiting if isinstance(failure, TimeoutError) else Unavailable
                raise kind("unavailable", f"no answer from {self._host}: {failure}") from failure
            raise
        self._idle.append(connection)
        return response.status, content

    def _take(self) -> http.client.HTTPConnection:
        try:
            return self._idle.pop()
        except IndexError:
            kind = http.client.HTTPSConnection if self._secure else http.client.HTTPConnection
            return kind(self._host, timeout=self.timeout)
