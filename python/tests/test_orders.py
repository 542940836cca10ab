from datetime import UTC, datetime
from decimal import Decimal

import pytest

from agora_client import Conflict, Invalid, OutsideMandate, Reputation, UnknownOrder

pytestmark = pytest.mark.agora(workspace="tests/bazaar")


@pytest.fixture
def buyer(agora_market):
    return agora_market.buyer("Ann", budget=20, goals=["lamp"], min_reputation=0.3)


@pytest.fixture
def seller(agora_market):
    seller = agora_market.seller("nikos")
    seller.register("lamp", lead_time="1d")
    return seller


@pytest.fixture
def offer(buyer, seller, background):
    def offer():
        asking = background(buyer.get_offers, "lamp", "nikos")
        seller.make_offer(next(seller.questions()), "lamp", 10)
        return asking.result()[0]

    return offer


def test_an_order_from_payment_to_rating(buyer, seller, offer, background):
    [receipt] = buyer.buy(offer()).receipts
    [paid] = seller.orders()
    assert (paid.id, paid.status, paid.is_open, paid.next_status) == (receipt.id, "paid", True, "refunded")
    assert seller.status().orders == (paid,)
    with pytest.raises(Conflict, match="is paid"):
        buyer.accept(receipt)
    with pytest.raises(UnknownOrder):
        buyer.wait_for_delivery("r9")

    waiting = background(buyer.wait_for_delivery, receipt)
    due = next(seller.orders(wait=None))  # the simulated clock has come to its delivery_at
    seller.deliver(due, due.items)
    delivered = waiting.result()
    assert (delivered.status, delivered.delivered_at) == ("delivered", datetime(2031, 3, 4, 8, tzinfo=UTC))
    assert not buyer.accept(delivered).is_open
    assert buyer.rate(delivered, 5, "Bright.").timeline[-1].text == "Bright."
    assert seller.refund(delivered, Decimal("2.50")).refunded == Decimal("2.50")
    mission, account = buyer.status(), seller.status()
    assert (mission.state, mission.spent, mission.refunded) == ("success", Decimal("7.50"), Decimal("2.50"))
    assert (account.balance, account.orders) == (Decimal("7.50"), ())


def test_wrong_goods_cost_the_seller_its_customer(buyer, seller, offer):
    assert buyer.cancel(buyer.buy(offer()).receipts[0]).status == "cancelled"
    [receipt] = buyer.buy(offer()).receipts
    with pytest.raises(Invalid):
        seller.deliver(receipt, [])
    seller.deliver(receipt, "cardboard box")
    assert buyer.wait_for_delivery(receipt).delivered[0].item == "cardboard box"
    assert buyer.reject(receipt, "A box.").status == "refunded"

    again = offer()
    assert again.reputation == Reputation(orders=1, completed=0, on_time=0, refunded=1, stars=0, score=0.25)
    with pytest.raises(OutsideMandate, match="minReputation"):
        buyer.buy(again)
    assert {each.seller: each.reputation.score for each in buyer.search("lamp")} == {"nikos": 0.25, "Lumen": 0.5}


def test_a_dispute_goes_to_the_operator(agora_market, buyer):
    [receipt] = buyer.buy(buyer.get_offers("lamp", "Lumen")).receipts
    assert buyer.reject(buyer.wait_for_delivery(receipt), "It flickers.").status == "disputed"
    agora_market.request("POST", f"/orders/{receipt.id}/resolution", {"refund": "5"})
    [order] = buyer.status().orders
    assert (order.status, order.timeline[-1].by, order.timeline[-1].refund) == ("completed", "operator", 5)


def test_a_sellers_status_has_all_of_its_orders(agora_market, seller, background):
    count = 101
    buyer = agora_market.buyer("Bea", budget=10**6, goals=[{"item": "lamp", "quantity": 10**6}])
    for first in range(0, count, 20):
        asking = background(buyer.get_offers, "lamp", "nikos")
        units = range(first + 1, min(first + 20, count) + 1)
        seller.make_offers(
            next(seller.questions()), [{"items": [{"item": "lamp", "quantity": n}], "total": n} for n in units]
        )
        buyer.buy(asking.result())
    assert [order.total for order in seller.status().orders] == list(range(1, count + 1))


def test_a_delivery_that_crosses_the_wait_is_not_slept_through(buyer, seller, offer, monkeypatch):
    [receipt] = buyer.buy(offer()).receipts
    status = buyer.status

    def deliver_after_the_look():
        monkeypatch.undo()
        mission = status()
        seller.deliver(receipt)
        return mission

    monkeypatch.setattr(buyer, "status", deliver_after_the_look)
    assert buyer.wait_for_delivery(receipt).status == "delivered"
