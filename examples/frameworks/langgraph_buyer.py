"""A LangGraph agent that shops through Agora's MCP tools. MODEL names its model."""

import asyncio
import os

from langchain.agents import create_agent
from langchain_mcp_adapters.client import MultiServerMCPClient
from langchain_openai import ChatOpenAI
from langsmith import tracing_context

URL = os.environ["AGORA_AGENT_URL"] + "/mcp"
TOKEN = os.environ.get("AGORA_AGENT_TOKEN")
HEADERS = {"Authorization": f"Bearer {TOKEN}"} if TOKEN else {}
TASK = "Call status to learn your mission, and carry it out for as little money as you can."


async def main() -> None:
    market = MultiServerMCPClient(
        {"agora": {"transport": "streamable_http", "url": URL, "headers": HEADERS}}
    )
    model = ChatOpenAI(model=os.environ["MODEL"])
    # create_agent builds a LangGraph graph that loops between the model and its tools.
    buyer = create_agent(model, await market.get_tools())
    with tracing_context(enabled=False):
        state = await buyer.ainvoke(
            {"messages": [{"role": "user", "content": TASK}]}, {"recursion_limit": 100}
        )
    print(state["messages"][-1].text)


if __name__ == "__main__":
    asyncio.run(main())
