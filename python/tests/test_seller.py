from datetime import UTC, datetime, timedelta
from decimal import Decimal

import pytest

from agora_client import AgoraError, Item, Shipping, Tier, Ware

pytestmark = pytest.mark.agora(workspace="tests/workshop")


@pytest.fixture
def buyer(agora_market):
    return agora_market.buyer("Ann", budget=100, goals=[{"item": "oak plank", "quantity": 3}])


@pytest.fixture
def seller(agora_market):
    seller = agora_market.seller("sawmill")
    seller.register([Ware("oak plank", stock=10), "sawdust"], "Timber.", ["wood"])
    return seller


def test_a_sale_after_haggling(buyer, seller, background):
    asking = background(buyer.get_offers, Item("oak plank", 3))
    question = next(seller.questions())
    assert (question.sender, question.topic, question.quantity) == ("Ann", "oak plank", 3)
    offer = seller.make_offer(question, question.items, Decimal("10.5") * 3)
    assert asking.result() == [offer]

    asking = background(buyer.negotiate, offer, 30)
    bid = next(seller.questions())
    seller.make_offer(bid, bid.offers[0].items, bid.total, final=True)
    purchase = buyer.buy(asking.result()[0])
    assert tuple(seller.receipts()) == purchase.receipts
    assert (purchase.receipts[0].total, list(seller.receipts())) == (Decimal(30), [])


def test_terms_codes_and_sizes_reach_the_buyer(agora_market, seller, background):
    buyer = agora_market.buyer("Bea", budget=100, mandate="score", task="Glue.", goals=[{"item": "glue"}])
    glue = Ware("glue", sku="G-5", size="500 g", min_order=2, tiers=[Tier(10, Decimal("3.50"))])
    terms = Shipping(Decimal(5), free_over=Decimal(50))
    seller.register([glue], currency="USD", lead_time=timedelta(days=2), min_total=6, shipping=terms)
    [listing] = buyer.search("glue")
    assert (listing.currency, listing.lead_time, listing.min_total, listing.shipping) == ("USD", "2d", 6, terms)
    assert (listing.items[0].sku, listing.items[0].size, listing.items[0].min_order) == ("G-5", "500 g", 2)

    asking = background(buyer.get_offers, Item(sku="G-5", quantity=2))
    question, arrival = next(seller.questions()), datetime(2031, 3, 7, tzinfo=UTC)
    seller.make_offer(question, question.items, 13, shipping=5, delivery_at=arrival)
    [receipt] = buyer.buy(asking.result()).receipts
    assert (receipt.currency, receipt.total, receipt.shipping) == ("EUR", Decimal("11.70"), Decimal("4.50"))
    assert (receipt.items[0].item, receipt.items[0].size, receipt.delivery_at) == ("glue", "500 g", arrival)


def test_declining_and_withdrawing(buyer, seller, background):
    asking = background(buyer.get_offers, "oak plank")
    seller.decline(next(seller.questions()), "Not so few.", prices=[Ware("oak plank", price=Decimal(11))])
    [reply] = asking.result().replies
    assert (asking.result(), reply.text, reply.prices[0].price) == ([], "Not so few.", Decimal(11))

    asking = background(buyer.get_offers, Item("oak plank", 3))
    seller.withdraw(seller.make_offer(next(seller.questions()), Item("oak plank", 3), 33))
    assert [message.offer_id for message in buyer.inbox() if message.action == "WITHDRAW"] == [
        asking.result()[0].offer_id
    ]
    assert buyer.status().offers == ()
    seller.leave()
    assert buyer.search("oak plank") == []


def test_a_restarted_seller_gets_only_the_open_question(agora_market, buyer, seller, background):
    asking = background(buyer.get_offers, "oak plank")
    seller.decline(next(seller.questions()))
    asking.result()
    asking = background(buyer.get_offers, "sawdust")
    question = next(seller.questions())

    restarted = agora_market.seller("sawmill")
    assert list(restarted.questions(wait=0)) == [question]
    with pytest.raises(AgoraError, match="unknown_item"):
        restarted.make_offer(question, "teak", 1)
    restarted.decline(question)
    assert asking.result() == []
