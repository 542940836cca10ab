"""Runs the programs in docs/reference/python.md as they stand there."""

import os
import re
import subprocess
import sys
import time
from pathlib import Path

MANUAL = (Path(__file__).parents[2] / "docs" / "reference" / "python.md").read_text(encoding="utf-8")
BUYER, SELLER, TEST = re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL)


def start(program, url):
    return subprocess.Popen([sys.executable, "-c", program], env={**os.environ, "AGORA_AGENT_URL": url})


def test_the_buyer_plays_heraklion_and_buys_from_the_seller(agora_market):
    xenos = agora_market.request("GET", "/agents/Xenos")
    ann = agora_market.buyer("Ann", budget=xenos["budget"], goals=xenos["goals"])
    with start(SELLER, agora_market.agent_url("nikos")) as seller:
        try:
            while "nikos" not in str(agora_market.request("GET", "/agents")):
                assert seller.poll() is None
                time.sleep(0.01)
            assert start(BUYER, agora_market.agent_url("Ann")).wait() == 0
        finally:
            seller.kill()
    mission = ann.status()
    assert [goal.met for goal in mission.goals] == [True] * 3
    assert [(receipt.seller, str(receipt.total)) for receipt in mission.receipts] == [
        ("nikos", "1.60"),
        ("Olivia", "7.50"),
        ("Joker", "10.00"),
    ]


def test_the_fixture_is_found_in_any_project(tmp_path):
    (tmp_path / "test_olives.py").write_text(TEST)
    subprocess.run([sys.executable, "-m", "pytest", "--quiet"], cwd=tmp_path, check=True)
