import pytest

pytestmark = pytest.mark.agora(workspace="tests/repeated")


def test_the_next_period_has_a_new_mission_and_the_last_prices(agora_market) -> None:
    ann = agora_market.buyer("Ann", budget=4, goals=["fig"])
    agora_market.request("POST", "/run")
    ann.buy(ann.get_offers("fig")[0])
    mission = ann.status()
    [price] = mission.period.last_prices
    assert (mission.period.number, mission.remaining) == (2, 4)
    assert (price.seller, price.asked, price.sold, price.paid) == ("Ada", 4, 1, 4)
