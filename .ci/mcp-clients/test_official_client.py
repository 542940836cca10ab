"""Python's official client, which also holds each result to its tool's output schema."""

import asyncio
import json
from contextlib import asynccontextmanager

import httpx2
import pytest
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

pytestmark = pytest.mark.anyio


async def call(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    if result.is_error:
        return json.loads(result.content[0].text)
    return result.structured_content


async def play(client, shopper):
    result = None
    while True:
        try:
            tool, arguments = shopper.send(result)
        except StopIteration:
            return await call(client, "status")
        result = await call(client, tool, **arguments)


async def tool_names(client):
    return sorted(tool.name for tool in (await client.list_tools()).tools)


@pytest.fixture
def connect(agents_url, run):
    @asynccontextmanager
    async def connect(agent, **options):
        token = run("token", "create", "--role", "agent", "--agora", "heraklion", "--agent", agent)
        headers = {"Authorization": f"Bearer {token}"}
        async with httpx2.AsyncClient(headers=headers, timeout=60) as http:
            transport = streamable_http_client(f"{agents_url}/{agent}/mcp", http_client=http)
            async with Client(transport, **options) as client:
                yield client

    return connect


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_buys_over_http(connect, shopper, mode):
    async with connect("xenos", mode=mode) as xenos:
        found = await call(xenos, "search", query="tickets")
        assert [seller["seller"] for seller in found["sellers"]] == ["Joker"]
        mission = await play(xenos, shopper)
    assert (mission["state"], mission["remaining"]) == ("success", "0.50")


async def test_sells_over_http(connect):
    olives = [{"item": "black olives", "quantity": 4}]
    async with connect("nikos") as nikos, connect("xenos") as xenos:
        assert await tool_names(nikos) == ["decline", "make_offer", "questions", "register", "withdraw"]
        await call(nikos, "register", catalog=[{"item": "black olives"}])

        async def answer(total):
            (question,) = (await call(nikos, "questions"))["questions"]
            offers = [{"items": olives, "total": total}]
            await call(nikos, "make_offer", replyTo=question["id"], offers=offers)

        asked, _ = await asyncio.gather(
            call(xenos, "get_offers", items=olives, seller="nikos"), answer(1.9)
        )
        haggled, _ = await asyncio.gather(
            call(xenos, "negotiate", offerId=asked["offers"][0]["offerId"], total=1), answer("1.10")
        )
        bought = await call(xenos, "buy", offerId=haggled["offers"][0]["offerId"])
        assert [(r["seller"], r["total"]) for r in bought["receipts"]] == [("nikos", "1.10")]
        assert (await call(nikos, "questions", wait=0))["receipts"] == bought["receipts"]


async def test_buys_over_stdio(binary, tmp_path, shopper):
    command = StdioServerParameters(command=binary, args=["mcp", "heraklion", "Xenos"], cwd=tmp_path)
    async with Client(command) as xenos:
        assert await tool_names(xenos) == ["buy", "get_offers", "leave", "negotiate", "search", "status", "wait"]
        mission = await play(xenos, shopper)
    assert (mission["state"], mission["remaining"]) == ("success", "0.50")
    last = mission["receipts"][-1]
    async with Client(command) as restarted:
        assert (await call(restarted, "buy", offerId=last["offerId"]))["receipts"] == [last]
