"""Buy and sell on an Agora marketplace.

from agora_client import Buyer, Item

with Buyer() as buyer:  # reads AGORA_AGENT_URL and AGORA_AGENT_TOKEN
    offers = buyer.get_offers(Item("black olives", quantity=4))
    buyer.buy(min(offers, key=lambda offer: offer.total))
"""

from .buyer import Buyer, Offers, Purchase
from .errors import (
    AgoraError,
    ApprovalExpired,
    ApprovalRefused,
    Conflict,
    Finished,
    Invalid,
    Late,
    NoReply,
    NotAllowed,
    OfferClosed,
    OfferExpired,
    OutOfStock,
    OutsideMandate,
    OverBudget,
    OverCeiling,
    OverLimit,
    RateLimited,
    Unavailable,
    UnknownOrder,
)
from .records import (
    Account,
    Approval,
    Goal,
    Item,
    Listing,
    Message,
    Mission,
    Offer,
    Order,
    OrderStep,
    OwnerLimit,
    Receipt,
    Reputation,
    Restock,
    Shipping,
    Tier,
    Ware,
)
from .seller import Seller

__all__ = [
    "Account",
    "AgoraError",
    "Approval",
    "ApprovalExpired",
    "ApprovalRefused",
    "Buyer",
    "Conflict",
    "Finished",
    "Goal",
    "Invalid",
    "Item",
    "Late",
    "Listing",
    "Message",
    "Mission",
    "NoReply",
    "NotAllowed",
    "Offer",
    "OfferClosed",
    "OfferExpired",
    "Offers",
    "Order",
    "OrderStep",
    "OutOfStock",
    "OutsideMandate",
    "OverBudget",
    "OverCeiling",
    "OverLimit",
    "OwnerLimit",
    "Purchase",
    "RateLimited",
    "Receipt",
    "Reputation",
    "Restock",
    "Seller",
    "Shipping",
    "Tier",
    "Unavailable",
    "UnknownOrder",
    "Ware",
]
