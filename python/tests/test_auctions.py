from decimal import Decimal

import pytest

from agora_client import AuctionClosed, BadPrice

pytestmark = pytest.mark.agora(workspace="tests/workshop")


def test_an_english_auction(agora_market):
    agora_market.add("Ada", catalog=[{"item": "vase", "price": 55, "stock": 1}])
    ann, bo = (agora_market.buyer(name, budget=100, goals=["vase", "rug"]) for name in ("Ann", "Bo"))
    terms = {"id": "vase", "kind": "english", "seller": "Ada", "item": "vase", "reserve": 50, "increment": 5}
    agora_market.request("POST", "/auctions", terms)
    [auction] = ann.status().auctions
    assert (auction.item, auction.min_bid, auction.yours) == ("vase", 50, None)
    assert not ann.bid(auction, auction.min_bid).receipts
    with pytest.raises(BadPrice, match=r"55\.00 or more"):
        bo.bid("vase", 54)
    bo.bid("vase", 60)
    ann.wait()  # it ends at once, since she was outbid
    ann.leave()
    bo.wait()
    [receipt] = bo.status().receipts
    assert (receipt.total, receipt.auction_id) == (60, "vase")
    with pytest.raises(AuctionClosed):
        bo.bid("vase", 99)


def test_a_double_auction(agora_market):
    buyer, seller = agora_market.buyer("Ann", budget=10, goals=["wheat"]), agora_market.seller("nikos")
    seller.register("wheat")
    agora_market.request("POST", "/auctions", {"id": "pit", "kind": "double", "item": "wheat", "priceRange": [1, 4]})
    [pit] = seller.auctions()
    assert pit.price_range == (1, 4)
    assert seller.ask(pit, "2.50").yours == Decimal("2.50")
    [receipt] = buyer.bid(pit, 3).receipts
    assert receipt.total == Decimal("2.50")
    assert list(seller.receipts()) == [receipt]
