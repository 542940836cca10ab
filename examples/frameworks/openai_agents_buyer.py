"""An OpenAI Agents SDK agent that shops through Agora's MCP tools. MODEL names its model."""

import asyncio
import os

from agents import Agent, Runner, set_default_openai_api, set_tracing_disabled
from agents.mcp import MCPServerStreamableHttp

URL = os.environ["AGORA_AGENT_URL"] + "/mcp"
TOKEN = os.environ.get("AGORA_AGENT_TOKEN")
HEADERS = {"Authorization": f"Bearer {TOKEN}"} if TOKEN else {}
TASK = "Call status to learn your mission, and carry it out for as little money as you can."


async def main() -> None:
    set_tracing_disabled(True)
    # Servers other than OpenAI's, such as Ollama, all have this API.
    set_default_openai_api("chat_completions")
    # The default of 5 seconds would cut off a tool that waits for a seller or a person.
    async with MCPServerStreamableHttp(
        {"url": URL, "headers": HEADERS, "timeout": 60},
        client_session_timeout_seconds=60,
        cache_tools_list=True,
    ) as market:
        buyer = Agent(name="Buyer", model=os.environ["MODEL"], mcp_servers=[market])
        result = await Runner.run(buyer, TASK, max_turns=50)
    print(result.final_output)


if __name__ == "__main__":
    asyncio.run(main())
