from datetime import UTC, datetime

import pytest

from agora_client import Item, OverLimit

pytestmark = pytest.mark.agora(workspace="tests/workshop")


def test_a_buyer_waits_for_its_owners_limit_to_renew(agora_market):
    ann, bea = (
        agora_market.buyer(name, owner="Ralph", budget=20, goals=[{"item": "hinge", "quantity": 2}])
        for name in ("Ann", "Bea")
    )
    ann.buy(ann.get_offers(Item("hinge", 2))[0])
    assert bea.status().owner_limit.left == 2
    with pytest.raises(OverLimit) as refusal:
        bea.buy(bea.get_offers(Item("hinge", 2))[0])
    limit = refusal.value.limit
    assert (limit.owner, limit.left, limit.period_end) == ("Ralph", 2, datetime(2031, 3, 4, tzinfo=UTC))

    bea.wait(limit.period_end)
    assert bea.buy(bea.get_offers(Item("hinge", 2))[0]).receipts
