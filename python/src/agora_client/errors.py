"""Refusals. Those that a program is likely to handle have a class of their own, and all carry the market's code."""

from collections.abc import Mapping
from typing import Any, ClassVar

from .records import OwnerLimit


class AgoraError(Exception):
    """A refusal by the market or the server."""

    codes: ClassVar[tuple[str, ...]] = ()

    def __init__(self, code: str, text: str) -> None:
        super().__init__(code, text)
        self.code = code
        self.text = text
        #: The offer at fault, if the market has named one.
        self.offer_id: str | None = None
        #: The message that was sent, with its id. To send it again is safe.
        self.request: Mapping[str, Any] | None = None

    def __str__(self) -> str:
        return f"{self.code}: {self.text}"


class Invalid(AgoraError):
    """The message cannot be read whole, or is too large."""

    codes = ("invalid", "unclear", "too_large", "unknown_action")


class NotAllowed(AgoraError):
    """The token is missing or another's, or the action is not one of this agent's."""

    codes = ("not_allowed", "unauthorized", "name_taken")


class OverBudget(AgoraError):
    """The purchase costs more than is left."""

    codes = ("over_budget",)


class OverLimit(AgoraError):
    """The purchase costs more than is left of the limit that all of an owner's buyers share."""

    codes = ("over_limit",)

    #: How the limit stands. Its left is what can be spent now, and its period_end is when it renews.
    limit: OwnerLimit | None = None


class OverCeiling(AgoraError):
    """The purchase costs more than max_total, or than its goal's maxPrice."""

    codes = ("over_ceiling",)


class OutsideMandate(AgoraError):
    """The offer serves no open goal, or its seller is below the buyer's minReputation."""

    codes = ("outside_mandate",)


class OutOfStock(AgoraError):
    """Somebody else was quicker."""

    codes = ("out_of_stock",)


class OfferExpired(AgoraError):
    """The offer's time is over."""

    codes = ("offer_expired",)


class OfferClosed(AgoraError):
    """The offer was bought, replaced or withdrawn."""

    codes = ("offer_closed",)


class ApprovalRefused(AgoraError):
    """A person has said no."""

    codes = ("approval_refused",)


class ApprovalExpired(AgoraError):
    """Nobody has decided in time."""

    codes = ("approval_expired",)


class Conflict(AgoraError):
    """The action does not fit how things stand, such as an order's status."""

    codes = ("conflict",)


class UnknownOrder(AgoraError):
    """The agent has no such order."""

    codes = ("unknown_order",)


class BadPrice(AgoraError):
    """The auction does not take that amount now, as when a rival has bid more meanwhile."""

    codes = ("bad_price",)


class AuctionClosed(AgoraError):
    """The auction takes no more quotes."""

    codes = ("auction_closed",)


class NoReply(AgoraError):
    """The seller is offline or was silent."""

    codes = ("no_reply",)


class Late(AgoraError):
    """The buyer no longer waits for this reply."""

    codes = ("late",)


class Finished(AgoraError):
    """The mission is over."""

    codes = ("finished",)


class RateLimited(AgoraError):
    """The agent is still over its rate, after all retries."""

    codes = ("rate_limited",)


class Unavailable(AgoraError):
    """The server has not answered, after all retries. The request may have taken effect."""

    codes = ("unavailable",)


_KINDS = {code: kind for kind in AgoraError.__subclasses__() for code in kind.codes}


def error_for(code: str, text: str, offer_id: str | None = None) -> AgoraError:
    """Return the exception for one of the market's codes."""
    error = _KINDS.get(code, AgoraError)(code, text)
    error.offer_id = offer_id
    return error
