"""A seller's side of the market."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import timedelta
from functools import cached_property
from typing import Any

from .agent import Agent, Reader, id_of, id_of_auction
from .records import Account, Auction, ItemLike, Message, Offer, Order, Receipt, Shipping, listed, unpriced
from .wire import Amount, Time, given


class Seller(Agent):
    """A remote seller. It needs no agent file: register enters it in the directory."""

    def register(
        self,
        catalog: ItemLike | Iterable[ItemLike] | None = None,
        description: str | None = None,
        tags: Sequence[str] | None = None,
        *,
        currency: str | None = None,
        lead_time: timedelta | str | None = None,
        min_total: Amount | None = None,
        shipping: Shipping | Mapping[str, Any] | None = None,
    ) -> None:
        """Enter the directory. A catalog replaces the earlier one, and states the stock afresh."""
        terms = {"currency": currency, "lead_time": lead_time, "min_total": min_total, "shipping": shipping}
        wares = None if catalog is None else listed(catalog)
        self._ask("REGISTER", catalog=wares, description=description, tags=tags, **terms)

    def questions(self, wait: float | None = None) -> Iterator[Message]:
        """Yield each QUERY and NEGOTIATE that can still be answered, as it comes: for ever, or for wait seconds.

        Answer each at once, with make_offer or decline. A buyer waits only for the agora's replyTimeout.
        """
        return (message for message in self._questions.read(wait) if message.action in ("QUERY", "NEGOTIATE"))

    def receipts(self, wait: float | None = 0) -> Iterator[Receipt]:
        """Yield the sales that this method has not yet yielded. A new Seller begins with the oldest that is kept."""
        return (message.receipt for message in self._receipts.read(wait) if message.receipt)

    def make_offer(
        self,
        question: Message | str,
        items: ItemLike | Iterable[ItemLike],
        total: Amount,
        *,
        final: bool = False,
        expires: Time | None = None,
        shipping: Amount | None = None,
        delivery_at: Time | None = None,
        currency: str | None = None,
        text: str | None = None,
    ) -> Offer:
        """Answer a question with an offer that the buyer can take without asking again. shipping is part of total."""
        lines = [unpriced(item) for item in listed(items)]
        terms = given(final=final, expires=expires, shipping=shipping, delivery_at=delivery_at, currency=currency)
        return self.make_offers(question, [{"items": lines, "total": total, **terms}], text=text)[0]

    def make_offers(
        self, question: Message | str, offers: Iterable[Mapping[str, Any]], *, text: str | None = None
    ) -> list[Offer]:
        """Answer a question with several offers, each a dict with the keys of an offer in a message."""
        return list(self._ask("OFFER", reply_to=_id_of_question(question), offers=list(offers), text=text).offers)

    def decline(
        self,
        question: Message | str,
        text: str | None = None,
        *,
        available_at: Time | None = None,
        prices: Iterable[ItemLike] | None = None,
    ) -> None:
        """Answer a question without an offer, so that the buyer need not wait. prices bind nobody."""
        fields = given(text=text, available_at=available_at, prices=None if prices is None else listed(prices))
        self.send({"action": "ANSWER", "replyTo": _id_of_question(question), **fields})

    def withdraw(self, offer: Offer | str) -> None:
        """Take back an offer that has not been bought."""
        self._ask("WITHDRAW", offer_id=id_of(offer))

    def auctions(self) -> list[Auction]:
        """Return the open auctions of goods that this seller lists. The agora must have had an auction."""
        return list(self._ask("STATUS").auctions)

    def ask(self, auction: Auction | str, total: Amount) -> Auction:
        """Name a price for one lot of a reverse or a double auction. The result has no yours if it has sold at once."""
        answer = self._ask("ASK", auction_id=id_of_auction(auction), total=total)
        return Auction.from_json(answer.raw["auction"])

    def status(self) -> Account:
        """Return the balance and all open orders, under escrow."""
        page = self._ask("STATUS").raw
        orders = list(page["orders"])
        while page.get("more") and page["orders"]:
            page = self._ask("STATUS", after=orders[-1]["id"]).raw
            orders += page["orders"]
        return Account.from_json({**page, "orders": orders})

    def orders(self, wait: float | None = 0) -> Iterator[Order]:
        """Yield an order at each change that this method has not yet yielded, beginning with its payment.

        A new Seller begins with the oldest change that is kept, so status tells better what is open after a restart.
        """
        changes = self._orders.read(wait)
        return (message.order for message in changes if message.order and message.action == "ORDER")

    def deliver(
        self,
        order: Order | Receipt | str,
        items: ItemLike | Iterable[ItemLike] | None = None,
        text: str | None = None,
    ) -> Order:
        """Deliver a paid order. Without items, they are those on the receipt."""
        lines = None if items is None else [unpriced(item) for item in listed(items)]
        return self._act("DELIVER", order, items=lines, text=text)

    def refund(self, order: Order | Receipt | str, total: Amount | None = None, text: str | None = None) -> Order:
        """Give back a part of an order's money, or without total all that is left."""
        return self._act("REFUND", order, total=total, text=text)

    def leave(self) -> None:
        """Leave the directory."""
        self._ask("LEAVE")

    @cached_property
    def _questions(self) -> Reader:
        return Reader(self._connection, only_open=True)

    @cached_property
    def _orders(self) -> Reader:
        return Reader(self._connection, only_open=True)

    @cached_property
    def _receipts(self) -> Reader:
        return Reader(self._connection, only_open=True)


def _id_of_question(question: Message | str) -> str:
    return question if isinstance(question, str) else question.id
