"""A buyer's side of the market."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from .agent import Agent, Reader, id_of, id_of_auction, id_of_order, raise_error
from .errors import Finished, error_for
from .measure import packs
from .records import (
    Approval,
    Auction,
    Goal,
    Item,
    ItemLike,
    Listing,
    Message,
    Mission,
    Offer,
    Order,
    Receipt,
    listed,
    unpriced,
)
from .wire import Amount, Time, given

_LONGEST_TOPIC = 4000


class Offers(list[Offer]):
    """The offers that a question has brought, and what else was said."""

    def __init__(self, answer: Message) -> None:
        super().__init__(answer.offers)
        #: The earliest restock of goods that are short.
        self.available_at = answer.available_at
        #: Each seller's reply, with its text, prices and terms. A silent one has the code no_reply.
        self.replies = answer.replies or (answer,)


@dataclass(frozen=True)
class Purchase:
    """What has come of a buy: a receipt for each offer or, if a person must approve first, an approval_id."""

    receipts: Sequence[Receipt] = ()
    approval_id: str | None = None


class Buyer(Agent):
    """A remote buyer. Its budget and goals are in its agent file, and the market holds it to them."""

    def status(self) -> Mission:
        """Return how the mission stands. It costs no step."""
        answer = self._ask("STATUS").raw
        return Mission.from_json({**answer["mission"], "now": answer["now"]})

    def search(self, query: str, tags: Sequence[str] | None = None) -> list[Listing]:
        """Return the sellers that list something and have all of the tags. It shows no prices."""
        return list(self._ask("QUERY", topic=query, tags=tags).sellers)

    def get_offers(
        self, items: ItemLike | Iterable[ItemLike], seller: str | None = None, tags: Sequence[str] | None = None
    ) -> Offers:
        """Ask one seller, or all that list the items, for an offer of them together.

        A Goal stands for its item or its all_of, and brings its seller_tags. For any_of, ask for each of them.
        A Goal with an amount must be asked for alone. Each of its offers has enough packs of one size, stock allowing.
        """
        wanted = listed(items)
        if len(wanted) == 1 and isinstance(wanted[0], Goal) and wanted[0].amount:
            return self._offers_of_amount(wanted[0], wanted[0].amount, seller, tags)
        labels = [*(tags or ()), *(tag for goal in wanted if isinstance(goal, Goal) for tag in goal.seller_tags)]
        lines = [unpriced(line) for item in wanted for line in _lines_of(item)]
        if not lines:
            raise ValueError("name at least one item")
        # A seller that reads only the topic and the quantity understands these too.
        described = [line if isinstance(line, Item) else Item.from_json(line) for line in lines]
        if len(lines) == 1:
            topic, quantity = _name(described[0]), described[0].quantity
        else:
            topic, quantity = ", ".join(f"{line.quantity} × {_name(line)}" for line in described), None
        question = {"topic": topic[:_LONGEST_TOPIC], "quantity": quantity, "items": lines, "tags": labels or None}
        return Offers(self._ask("QUERY", target_agent=seller or "*", **question))

    def negotiate(self, offer: Offer | str, total: Amount) -> Offers:
        """Propose a lower total. A new offer replaces the old one. If there is none, the old one stands."""
        return Offers(self._ask("NEGOTIATE", offer_id=id_of(offer), total=total))

    def buy(self, offer: Offer | str | Iterable[Offer | str], max_total: Amount | None = None) -> Purchase:
        """Pay for an offer, or for all or none of several. A purchase that costs over max_total is refused."""
        named: dict[str, Any]
        if isinstance(offer, Offer | str):
            named = {"offer_id": id_of(offer)}
        else:
            named = {"offer_ids": [id_of(each) for each in offer]}
        if not all(named.values()):
            raise ValueError("name at least one offer")
        replies = self.send(given(action="BUY", total=max_total, **named))
        receipts = tuple(reply.receipt for reply in replies if reply.receipt)
        return Purchase(receipts, None if receipts else replies[0].approval_id)

    def bid(self, auction: Auction | str, total: Amount) -> Purchase:
        """Bid for an auction's lot, in place of an earlier bid. The purchase is empty unless the bid trades at once.

        A bid that stands cannot be withdrawn. Call wait to learn what becomes of it.
        """
        replies = self.send(given(action="BID", auction_id=id_of_auction(auction), total=total))
        receipts = tuple(reply.receipt for reply in replies if reply.receipt)
        return Purchase(receipts, None if receipts else replies[0].approval_id)

    def wait(self, until: Time | None = None) -> None:
        """Wait until a market time, or else the next restock that is known. A simulated clock jumps there.

        The wait ends at the deadline at the latest, with Finished. It also ends when an order is delivered or closed,
        and when a bid wins, loses or is outbid.
        """
        self._ask("WAIT", until=until)

    def wait_for_approval(self, purchase: Purchase | Approval | str, timeout: float | None = None) -> Purchase:
        """Wait for a person's decision on a purchase. Raise ApprovalRefused, ApprovalExpired or TimeoutError."""
        if isinstance(purchase, Purchase):
            if purchase.approval_id is None:
                return purchase
            purchase = purchase.approval_id
        approval_id = purchase if isinstance(purchase, str) else purchase.id
        decision, mail = self._decisions.setdefault(approval_id, []), self._decision_reader.read(timeout)
        # A basket's last receipt is the one with no more to come.
        while not decision or decision[-1].more:
            message = next(mail, None)
            if message is None:
                raise TimeoutError(f"nobody has decided on {approval_id} within {timeout} seconds")
            self._note_decision(message)
        raise_error(decision[0])
        return Purchase(tuple(message.receipt for message in decision if message.receipt))

    def wait_for_delivery(self, order: Order | Receipt | str) -> Order:
        """Wait until an order is delivered, or has ended without that, and return it. Each wait costs a step.

        Raise Finished if the mission ends first. The order then goes on, and status still shows it.
        """
        found = self._order(id_of_order(order))
        while found.status == "paid":
            self.wait(found.next_step_at)
            found = self._order(found.id)
        return found

    def accept(self, order: Order | Receipt | str, text: str | None = None) -> Order:
        """Accept the goods of an order that is delivered or disputed. The seller gets the money."""
        return self._act("ACCEPT", order, text=text)

    def reject(self, order: Order | Receipt | str, text: str) -> Order:
        """Reject a delivery. Other goods than on the receipt are refunded at once, and anything else is a dispute."""
        return self._act("REJECT", order, text=text)

    def rate(self, order: Order | Receipt | str, stars: int, text: str | None = None) -> Order:
        """Give a closed order 1 to 5 stars, once."""
        return self._act("RATE", order, stars=stars, text=text)

    def leave(self) -> None:
        """End the mission, and give up its open goals. If it is over already, nothing happens."""
        try:
            self._ask("LEAVE")
        except Finished:
            return

    def _order(self, order_id: str) -> Order:
        for order in self.status().orders:
            if order.id == order_id:
                return order
        raise error_for("unknown_order", f"the mission shows no order {order_id}")

    def _offers_of_amount(self, goal: Goal, amount: str, seller: str | None, tags: Sequence[str] | None) -> Offers:
        one = replace(goal, amount=None, quantity=1)
        labels = [*(tags or ()), *goal.seller_tags]
        found = self._ask("QUERY", topic=_name(one), items=_lines_of(one), tags=labels or None)
        sizes = {ware.size for listing in found.sellers for ware in listing.items if ware.size}
        # Equal sizes, such as 1 kg and 1000 g, find the same goods, and a second offer would replace the first.
        counts: dict[str, int] = {}
        for size in sorted(sizes):
            count = packs(amount, size)
            if count and not any(packs(size, other) == packs(other, size) == 1 for other in counts):
                counts[size] = count
        answers = [self.get_offers(replace(one, size=size, quantity=n), seller, tags) for size, n in counts.items()]
        if not answers:
            return Offers(found)
        together = Message(
            action="OFFER",
            offers=tuple(offer for answer in answers for offer in answer),
            replies=tuple(reply for answer in answers for reply in answer.replies),
            available_at=min((answer.available_at for answer in answers if answer.available_at), default=None),
        )
        return Offers(together)

    def _note_decision(self, message: Message) -> None:
        if message.code == "held" and message.approval_id:
            self._held[message.reply_to] = message.approval_id
        # The notice that the conversation was cleared names only the BUY.
        elif approval_id := message.approval_id or self._held.get(message.reply_to):
            self._decisions.setdefault(approval_id, []).append(message)

    @cached_property
    def _held(self) -> dict[str | None, str]:
        """The approval of each BUY that was held, by the BUY's id."""
        return {}

    @cached_property
    def _decision_reader(self) -> Reader:
        return Reader(self._connection)

    @cached_property
    def _decisions(self) -> dict[str, list[Message]]:
        """The messages that have ended each approval."""
        return {}


def _lines_of(item: Item | Mapping[str, Any]) -> list[Item | Mapping[str, Any]]:
    if not isinstance(item, Goal):
        return [item]
    if item.any_of:
        raise ValueError("this goal has alternatives: ask for each of its any_of")
    if item.amount:
        raise ValueError(f"this goal is an amount, {item.amount}: ask for it alone, or for a number of packs")
    if item.all_of:
        return [line for part in item.all_of for line in _lines_of(part)]
    return [Item(item.item, item.quantity, variant=item.variant, sku=item.sku, gtin=item.gtin, size=item.size)]


def _name(item: Item) -> str:
    name = item.item or item.sku or item.gtin or ""
    details = ", ".join(filter(None, [item.variant, item.size]))
    return f"{name} ({details})" if details else name
