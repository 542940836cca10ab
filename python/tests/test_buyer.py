from datetime import UTC, datetime
from decimal import Decimal

import pytest

from agora_client import (
    AgoraError,
    ApprovalRefused,
    Buyer,
    Finished,
    Invalid,
    Item,
    OutsideMandate,
    OverBudget,
    OverCeiling,
)

pytestmark = pytest.mark.agora(workspace="tests/workshop")

GOALS = [{"item": "hinge", "quantity": 2}, {"item": "handle"}]


def test_a_mission_from_search_to_its_end(agora_market):
    buyer = agora_market.buyer(
        "Κυρ Νίκος", budget=Decimal(20), goals=GOALS, task="Mend {thing}.", state={"thing": "a door"}
    )
    mission = buyer.status()
    assert (mission.task, mission.budget, mission.currency) == ("Mend a door.", Decimal(20), "EUR")

    [bolt] = buyer.search("hinges", tags=["hardware"])
    assert (bolt.seller, [ware.item for ware in bolt.items]) == ("Bolt", ["hinge"])
    assert repr(mission.goals[0]) == "Goal(item='hinge', quantity=2)"
    [offer] = buyer.get_offers(mission.goals[0], seller="Bolt")
    [cheaper] = buyer.negotiate(offer, Decimal("7.90"))
    assert cheaper.total < offer.total == Decimal(8)
    [receipt] = buyer.buy(cheaper).receipts

    mission = buyer.status()
    assert (mission.remaining, mission.receipts, mission.steps_left) == (20 - cheaper.total, (receipt,), 996)
    assert [goal.met for goal in mission.goals] == [True, False]
    buyer.leave()
    buyer.leave()
    with pytest.raises(Finished):
        buyer.search("handle")
    assert buyer.status().status == "finished"


def test_refusals_carry_their_codes(agora_market):
    buyer = agora_market.buyer("Ann", budget="7.75", goals=[{"item": "hinge", "quantity": 2}])
    [hinges], [handle] = buyer.get_offers(Item("hinge", 2)), buyer.get_offers("handle")
    for kind, code, call in [
        (OverBudget, "over_budget", lambda: buyer.buy(hinges)),
        (OverCeiling, "over_ceiling", lambda: buyer.buy(hinges, max_total=5)),
        (OutsideMandate, "outside_mandate", lambda: buyer.buy(handle.offer_id)),
        (Invalid, "invalid", lambda: buyer.negotiate(hinges, "cheap")),
        (AgoraError, "unknown_offer", lambda: buyer.buy("o99")),
    ]:
        with pytest.raises(AgoraError) as refusal:
            call()
        assert (refusal.type, refusal.value.code) == (kind, code)
    with (
        Buyer(agora_market.agent_url("Ann").replace("workshop", "nowhere")) as lost,
        pytest.raises(AgoraError) as refusal,
    ):
        lost.status()
    assert refusal.value.code == "unknown_agora"


def test_waiting_for_a_restock(agora_market):
    buyer = agora_market.buyer("Ann", budget="unlimited", goals=[{"item": "varnish"}])
    none = buyer.get_offers("varnish")
    assert (none, none.available_at) == ([], datetime(2031, 3, 5, tzinfo=UTC))
    buyer.wait(none.available_at)
    mission = buyer.status()
    assert (mission.now, mission.budget) == (none.available_at, Decimal("Infinity"))
    assert len(buyer.get_offers("varnish")) == 1


def test_a_basket_that_is_held_survives_a_restart_of_its_buyer(agora_market):
    buyer = agora_market.buyer("Ann", budget=20, goals=GOALS, approval="$total > 1")
    basket = [buyer.get_offers(goal)[0] for goal in buyer.status().goals]
    refused = buyer.buy(basket[0])
    agora_market.decide(refused.approval_id, approve=False)
    basket[0] = buyer.get_offers(Item("hinge", 2))[0]
    held = buyer.buy(basket)
    assert held.receipts == ()
    with pytest.raises(TimeoutError):
        buyer.wait_for_approval(held, timeout=0)
    with pytest.raises(ApprovalRefused):
        buyer.wait_for_approval(refused)

    restarted = agora_market.buyer("Ann")
    [approval] = restarted.status().approvals
    agora_market.decide(approval.id)
    assert list(restarted.wait_for_approval(approval).receipts) == agora_market.receipts()
    assert [receipt.total for receipt in agora_market.receipts()] == [Decimal(8), Decimal("7.50")]


def test_a_clear_ends_the_wait_for_an_approval(agora_market):
    buyer = agora_market.buyer("Ann", budget=20, goals=GOALS, approval="$total > 1")
    held = buyer.buy(buyer.get_offers("handle")[0])
    agora_market.request("DELETE", "/conversations/Ann")
    with pytest.raises(AgoraError, match="conversation_cleared"):
        buyer.wait_for_approval(held, timeout=0)


def test_hidden_goals_are_scored(agora_market):
    buyer = agora_market.buyer(
        "Ann", budget=20, mandate="score", task="A handle.", goals=[{"item": "handle", "value": 10}]
    )
    assert buyer.status().goals == ()
    buyer.buy(buyer.get_offers("handle")[0])
    assert agora_market.score()["share"] == 1


def test_an_amount_is_asked_for_in_each_size(agora_market):
    sizes = {"1 lb": "1", "500 g": "1.30", "0.5 kg": "1.40", "1 l": "0.10"}
    agora_market.add("Mill", catalog=[{"item": "sand", "sku": s, "size": s, "price": p} for s, p in sizes.items()])
    goals = [{"item": "sand", "amount": "2,5 Kilos"}, {"item": "sand", "amount": "3 m"}]
    buyer = agora_market.buyer("Ann", budget=20, goals=goals)
    mass, length = buyer.status().goals
    assert buyer.get_offers(length) == []
    offers = sorted(buyer.get_offers(mass), key=lambda offer: offer.total)
    assert [(offer.items[0].quantity, str(offer.total)) for offer in offers] == [(6, "6.00"), (5, "6.50"), (5, "7.00")]
    buyer.buy(offers[0])
    assert buyer.status().goals[0].met
