"""What buyers and sellers have in common: sending a message, and reading the inbox."""

import math
import os
import re
import time
import uuid
from collections import deque
from collections.abc import Iterator, Mapping
from typing import Any, Self
from urllib.parse import urlencode

from .connection import Connection
from .errors import AgoraError, OverLimit, error_for
from .records import Auction, Message, Offer, Order, Receipt
from .wire import given

_AGENT_URL = re.compile(r"/v1/agoras/[^/]+/agents/[^/]+/*$")


class Agent:
    """One remote agent on one agora.

    url ends in /v1/agoras/AGORA/agents/AGENT. Without it, AGORA_AGENT_URL and AGORA_AGENT_TOKEN are read.
    A request that gets no answer within timeout seconds is sent again, under the same message id, for as long
    as the server is alive. One that fails is repeated in the same way for retry_for seconds.
    """

    def __init__(
        self, url: str | None = None, token: str | None = None, *, timeout: float = 60, retry_for: float = 30
    ) -> None:
        if url is None:
            url, token = os.environ.get("AGORA_AGENT_URL", ""), token or os.environ.get("AGORA_AGENT_TOKEN")
        if not _AGENT_URL.search(url.strip()):
            raise ValueError(
                "set AGORA_AGENT_URL, or pass a url, such as http://127.0.0.1:8080/v1/agoras/heraklion/agents/ann"
            )
        self._connection = Connection(url, token, timeout=timeout, retry_for=retry_for)
        self._mail = Reader(self._connection)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Close the connections. The agent stays on the agora."""
        self._connection.close()

    def send(self, message: Mapping[str, Any]) -> list[Message]:
        """Send any message, and return its replies. It gets an id unless it has one. An ERROR is raised."""
        request = {"id": uuid.uuid4().hex, **message}

        def attempt() -> list[Message]:
            answer = self._connection.request("POST", "/messages", request)
            return [raise_error(Message.from_json(reply)) for reply in answer["replies"]]

        try:
            return self._connection.retrying(attempt)
        except AgoraError as error:
            error.request = request
            raise

    def inbox(self, wait: float | None = 0) -> Iterator[Message]:
        """Yield all that the agent was sent and that this method has not yet yielded, replies included.

        It ends once there is no more and wait seconds have passed. With None it never ends.
        """
        return self._mail.read(wait)

    def cancel(self, order: Order | Receipt | str, text: str | None = None) -> Order:
        """Call off an order that has not been delivered. The buyer gets the money back."""
        return self._act("CANCEL", order, text=text)

    def _act(self, action: str, order: Order | Receipt | str, **fields: Any) -> Order:
        answer = self._ask(action, order_id=id_of_order(order), **fields)
        return Order.from_json(answer.raw["order"])

    def _ask(self, action: str, **fields: Any) -> Message:
        return self.send(given(action=action, **fields))[0]


class Reader:
    """A place in an agent's inbox, for one thread at a time."""

    def __init__(self, connection: Connection, *, only_open: bool = False) -> None:
        self._connection, self._only_open = connection, only_open
        self._cursor = ""
        self._unread: deque[Message] = deque()

    def read(self, wait: float | None) -> Iterator[Message]:
        """Yield the messages from here on, until there is no more and wait seconds have passed."""
        deadline = math.inf if wait is None else time.monotonic() + wait
        while True:
            while self._unread:
                yield self._unread.popleft()
            self._connection.retrying(lambda: self._fetch(deadline))
            if not self._unread and time.monotonic() >= deadline:
                return

    def _fetch(self, deadline: float) -> None:
        wait = min(max(deadline - time.monotonic(), 0), self._connection.timeout / 2)
        query = urlencode({"cursor": self._cursor, "wait": f"{wait:.3f}", "open": str(self._only_open).lower()})
        page = self._connection.request("GET", f"/inbox?{query}")
        self._unread.extend(Message.from_json(item) for item in page["items"])
        self._cursor = page["next"]


def raise_error(message: Message) -> Message:
    """Return a message, unless it is an ERROR."""
    if message.action == "ERROR":
        error = error_for(message.code or "", message.text, message.offer_id)
        if isinstance(error, OverLimit):
            error.limit = message.owner_limit
        raise error
    return message


def id_of(offer: Offer | str) -> str:
    """Return the id of an offer that may be given by its id."""
    return offer if isinstance(offer, str) else offer.offer_id


def id_of_order(order: Order | Receipt | str) -> str:
    """Return the id of an order that may be given by its receipt or its id."""
    return order if isinstance(order, str) else order.id


def id_of_auction(auction: Auction | str) -> str:
    """Return the id of an auction that may be given by its id."""
    return auction if isinstance(auction, str) else auction.id
