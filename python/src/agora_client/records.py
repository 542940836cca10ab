"""The objects in messages. Amounts are Decimals, and times are market time unless they say otherwise."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from datetime import datetime
from decimal import Decimal
from typing import Any

from .wire import Record


@dataclass(frozen=True, repr=False)
class Item(Record):
    """Some units of one thing. A sku or gtin can stand in place of its name."""

    item: str = ""
    quantity: int = 1
    _: KW_ONLY
    variant: str | None = None
    sku: str | None = None
    gtin: str | None = None
    #: The content of one unit, such as "500 g".
    size: str | None = None
    #: These two are on offers and receipts, where they are known.
    unit_price: Decimal | None = None
    total: Decimal | None = None


@dataclass(frozen=True, repr=False)
class Tier(Record):
    """The price of one lot, in a line of at least from_ units."""

    from_: int
    price: Decimal


@dataclass(frozen=True, repr=False)
class Restock(Record):
    """A delivery that adds to a seller's stock."""

    at: datetime
    stock: int


@dataclass(frozen=True, repr=False, kw_only=True)
class Ware(Item):
    """A line of a catalog or price list. Its quantity is the number of units in one lot."""

    aliases: Sequence[str] = ()
    #: None is unlimited.
    stock: int | None = None
    restock: Sequence[Restock] = ()
    price: Decimal | None = None
    tiers: Sequence[Tier] = ()
    min_order: int | None = None
    #: Such as "2d".
    lead_time: str | None = None


@dataclass(frozen=True, repr=False)
class Shipping(Record):
    """What a seller charges once for each order, unless the goods come to free_over."""

    fee: Decimal
    free_over: Decimal | None = None


@dataclass(frozen=True, repr=False, kw_only=True)
class Terms(Record):
    """What a seller asks of every order, in its own currency. rate is what a unit of that costs in the agora's."""

    currency: str | None = None
    rate: Decimal | None = None
    lead_time: str | None = None
    min_total: Decimal | None = None
    shipping: Shipping | None = None


@dataclass(frozen=True, repr=False, kw_only=True)
class Reputation(Record):
    """What a seller's closed orders say of it, under escrow. score is between 0 and 1, and 0.5 for a new seller."""

    orders: int
    completed: int
    on_time: int
    refunded: int
    #: 0 if nobody has rated the seller.
    stars: float
    score: float


@dataclass(frozen=True, repr=False, kw_only=True)
class Listing(Terms):
    """A seller that a search has found, with the lines of its catalog that match."""

    seller: str
    description: str = ""
    tags: Sequence[str] = ()
    items: Sequence[Ware] = field(default=(), metadata={"key": "catalog"})
    reputation: Reputation | None = None


@dataclass(frozen=True, repr=False, kw_only=True)
class Offer(Record):
    """A price that binds a seller. shipping is part of total."""

    offer_id: str
    seller: str
    items: Sequence[Item]
    total: Decimal
    expires: datetime
    #: The seller will not go lower.
    final: bool = False
    round: int = 0
    seller_tags: Sequence[str] = ()
    currency: str | None = None
    shipping: Decimal | None = None
    delivery_at: datetime | None = None
    reputation: Reputation | None = None


@dataclass(frozen=True, repr=False, kw_only=True)
class Receipt(Record):
    """A purchase that is paid."""

    id: str
    buyer: str
    seller: str
    offer_id: str
    items: Sequence[Item]
    total: Decimal
    at: datetime | None = None
    currency: str | None = None
    shipping: Decimal | None = None
    delivery_at: datetime | None = None
    #: The auction that has set the price.
    auction_id: str | None = None


@dataclass(frozen=True, repr=False, kw_only=True)
class Auction(Item):
    """An auction as this agent may see it. Its item and quantity are the lot, and its amounts are for all of that."""

    id: str
    period: int | None = None
    #: "first-price", "second-price", "english", "reverse" or "double".
    kind: str
    #: "open" or "closed".
    status: str
    seller: str | None = None
    #: The lowest bid, or in a reverse auction the highest ask.
    reserve: Decimal | None = None
    increment: Decimal | None = None
    price_range: Sequence[Decimal] = ()
    opens_at: datetime
    closes_at: datetime
    #: A sealed auction has neither of these two.
    best_bid: Decimal | None = None
    best_ask: Decimal | None = None
    min_bid: Decimal | None = None
    #: This agent's own quote, while it stands.
    yours: Decimal | None = None
    trades: int = 0
    #: That of the last trade.
    price: Decimal | None = None


@dataclass(frozen=True, repr=False, kw_only=True)
class OrderStep(Record):
    """One change to an order. by is "buyer", "seller", "market" or "operator", and status is the one that it led to."""

    at: datetime
    by: str
    status: str
    action: str | None = None
    refund: Decimal | None = None
    text: str = ""


@dataclass(frozen=True, repr=False, kw_only=True)
class Order(Record):
    """A purchase under escrow. It has the id of its receipt."""

    id: str
    #: "paid", "delivered" or "disputed" while it is open, and then "completed", "cancelled" or "refunded".
    status: str
    buyer: str
    seller: str
    items: Sequence[Item]
    total: Decimal
    refunded: Decimal
    delivery_at: datetime
    delivered: Sequence[Item] = ()
    delivered_at: datetime | None = None
    stars: int | None = None
    #: What an open order becomes if nobody acts, and when.
    next_status: str | None = None
    next_step_at: datetime | None = None
    timeline: Sequence[OrderStep] = ()

    @property
    def is_open(self) -> bool:
        """Whether its money is still in escrow."""
        return self.status in ("paid", "delivered", "disputed")


@dataclass(frozen=True, repr=False, kw_only=True)
class Account(Record):
    """How a seller stands under escrow: what completed orders have paid it, and its open orders, the oldest first."""

    balance: Decimal
    orders: Sequence[Order] = ()
    now: datetime


@dataclass(frozen=True, repr=False, kw_only=True)
class Approval(Record):
    """A purchase that waits for a person. It expires in real time."""

    id: str
    seller: str
    offer_id: str
    items: Sequence[Item]
    total: Decimal
    expires: datetime
    #: Set for a basket.
    offers: Sequence[Offer] = ()


@dataclass(frozen=True, repr=False, kw_only=True)
class Goal(Item):
    """What a buyer must get: an item, one of any_of, or all_of from one seller."""

    met: bool = False
    #: Such as "2.5 kg", in place of a quantity.
    amount: str | None = None
    any_of: Sequence[Goal] = ()
    all_of: Sequence[Goal] = ()
    seller_tags: Sequence[str] = ()
    max_price: Decimal | None = None
    value: Decimal | None = None
    deliver_by: datetime | None = None


@dataclass(frozen=True, repr=False, kw_only=True)
class OwnerLimit(Record):
    """How the limit of a buyer's owner stands, across all of that owner's buyers."""

    owner: str
    limit: Decimal
    spent: Decimal
    held: Decimal
    left: Decimal
    #: "day", "week" or "month". Without it, the limit never renews and has no period.
    per: str | None = None
    period_start: datetime | None = None
    period_end: datetime | None = None


@dataclass(frozen=True, repr=False, kw_only=True)
class PublicPrice(Record):
    """What one seller asked and got for one unit in a period."""

    seller: str
    item: str
    variant: str | None = None
    size: str | None = None
    #: The lowest price in its offers before any haggling.
    asked: Decimal | None = None
    sold: int = 0
    #: The mean price of the units that it sold.
    paid: Decimal | None = None


@dataclass(frozen=True, repr=False, kw_only=True)
class Period(Record):
    """The period that a repeated market is in. Its number counts from 1."""

    number: int
    count: int
    begins: datetime
    ends: datetime
    last_prices: Sequence[PublicPrice] = ()


@dataclass(frozen=True, repr=False, kw_only=True)
class Mission(Record):
    """How a buyer's mission stands. An unlimited budget is Decimal("Infinity")."""

    number: int
    status: str
    state: str
    reason: str = ""
    task: str
    currency: str
    budget: Decimal
    spent: Decimal
    remaining: Decimal
    owner_limit: OwnerLimit | None = None
    deadline: datetime | None = None
    now: datetime
    steps_left: int
    #: Empty under the mandate "score", where only the task tells what to buy.
    goals: Sequence[Goal] = ()
    offers: Sequence[Offer] = ()
    receipts: Sequence[Receipt] = ()
    approvals: Sequence[Approval] = ()
    #: Under escrow: the open orders of any mission, and then this mission's closed ones, up to 100 in all.
    orders: Sequence[Order] = ()
    #: What has come back from orders. It is no part of spent.
    refunded: Decimal = Decimal(0)
    min_reputation: float = 0
    period: Period | None = None
    #: The open ones that the buyer can bid in.
    auctions: Sequence[Auction] = ()


@dataclass(frozen=True, repr=False, kw_only=True)
class Message(Terms):
    """What an agent is sent: a question, a reply or a notice. Its action decides which fields it has."""

    id: str = ""
    action: str
    sender: str = field(default="", metadata={"key": "from"})
    reply_to: str | None = None
    now: datetime | None = None
    topic: str = ""
    quantity: int | None = None
    items: Sequence[Item] = ()
    tags: Sequence[str] = ()
    offer_id: str | None = None
    offer_ids: Sequence[str] = ()
    total: Decimal | None = None
    offers: Sequence[Offer] = ()
    prices: Sequence[Ware] = ()
    available_at: datetime | None = None
    sellers: Sequence[Listing] = ()
    more: int = 0
    receipt: Receipt | None = None
    order: Order | None = None
    period: Period | None = None
    auction: Auction | None = None
    auctions: Sequence[Auction] = ()
    reputation: Reputation | None = None
    approval_id: str | None = None
    owner_limit: OwnerLimit | None = None
    replies: Sequence[Message] = ()
    code: str | None = None
    text: str = ""


#: An item as a record, as a dict with the keys of a message, or as just its name.
ItemLike = Item | Mapping[str, Any] | str


def listed(items: ItemLike | Iterable[ItemLike]) -> list[Item | Mapping[str, Any]]:
    """Return one item, or several, as a list."""
    several = [items] if isinstance(items, Item | Mapping | str) else items
    return [Item(item) if isinstance(item, str) else item for item in several]


def unpriced(item: Item | Mapping[str, Any]) -> Item | Mapping[str, Any]:
    """Drop the prices that the market has put on an item, since they are those of an earlier offer."""
    return replace(item, unit_price=None, total=None) if isinstance(item, Item) and item.raw else item
