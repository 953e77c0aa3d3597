"""Drives `deep-research mcp` with the protocol's own client: client.py BINARY QUESTION CORPUS."""

import asyncio
import os
import sys
from typing import Any, Literal

from mcp import Client, StdioServerParameters, stdio_client
from mcp.types import TextContent

CLAIM = "The Varnhaven tidal lagoon generated 212 gigawatt-hours of electricity in 2025."
CITED = "https://energy-regulator.example/reports/2025-output"
TOOLS = {"plan", "run", "status", "report", "search", "read", "check", "audit", "grade"}


class Agent:
    def __init__(self, client: Client) -> None:
        self.client = client
        self.progress: list[float] = []

    async def hear(self, progress: float, total: float | None, message: str | None) -> None:
        assert message
        self.progress.append(progress)

    async def call(self, tool: str, **arguments: object) -> dict[str, Any]:
        self.progress = []
        result = await self.client.call_tool(tool, arguments, progress_callback=self.hear)
        assert not result.is_error, result
        assert len(set(self.progress)) == len(self.progress), self.progress
        return dict(result.structured_content)

    async def text(self, tool: str, *, is_error: bool = False, **arguments: object) -> str:
        result = await self.client.call_tool(tool, arguments)
        assert result.is_error == is_error, result
        return "".join(part.text for part in result.content if isinstance(part, TextContent))


async def research(agent: Agent, question: str) -> None:
    task = await agent.call("plan", topic=question, length="short")
    task_id, plan = task["task_id"], task["plan"]
    assert task["status"] == "awaiting_approval" and question in plan, task
    assert "yet" in await agent.text("report", is_error=True, task_id=task_id)
    assert await agent.text("run", is_error=True, task_id=task_id, plan="Not a plan.")

    edited = plan.replace(question, f"Briefly: {question}", 1)
    assert (await agent.call("run", task_id=task_id, plan=edited))["status"] == "queued"
    while task["status"] not in ("completed", "failed"):
        task = await agent.call("status", task_id=task_id, wait_seconds=30)
    assert task["status"] == "completed" and agent.progress, task
    assert "212 gigawatt-hours" in await agent.text("report", task_id=task_id)
    assert await agent.text("report", task_id=task_id, file="plan") == edited
    assert "approval" in await agent.text("run", is_error=True, task_id=task_id)
    assert "no task" in await agent.text("status", is_error=True, task_id="7")


async def other_jobs(agent: Agent) -> None:
    assert (await agent.call("check", claim=CLAIM))["admiralty_credibility"] <= 2
    audit = await agent.call("audit", report=f"{CLAIM}[^1]\n\n[^1]: {CITED}\n")
    assert [line["verdict"] for line in audit["sentences"]] == ["supported"], audit
    assert (await agent.call("grade", url="https://www.nature.com/a"))["domain_tier"] == 1


async def own_research(agent: Agent) -> None:
    sources = (await agent.call("search", query="lagoon electricity generated 2025"))["sources"]
    source = next(it for it in sources if CLAIM in it["passages"][0]["text"])
    passage = source["passages"][0]["id"]
    read = await agent.call("read", ids=[source["id"], passage, "S999.1"])
    assert read["outline"] and read["warnings"] == ["there is no S999.1"], read
    assert read["sources"][0]["tier"] <= 2 and CLAIM in read["sources"][0]["passages"][0]["text"]
    lines = [(CLAIM, passage), (CLAIM.replace("212", "512"), passage), (CLAIM, "S999.1")]
    audit = await agent.call("audit", report="\n\n".join(f"{a} [{b}]" for a, b in lines))
    verdicts = [line["verdict"] for line in audit["sentences"]]
    assert verdicts == ["supported", "contradicted", "dead_link"], audit
    assert audit["sentences"][0]["urls"] == [passage], audit


async def main(binary: str, question: str, corpus: str) -> None:
    server = StdioServerParameters(
        command=binary, args=["mcp", "--offline", "--corpus", corpus], env=dict(os.environ)
    )
    modes: list[Literal["legacy", "auto"]] = ["legacy", "auto"]
    for mode in modes:
        async with Client(stdio_client(server), mode=mode) as client:
            names = {tool.name for tool in (await client.list_tools()).tools}
            assert names == TOOLS
            await research(Agent(client), question)
            await other_jobs(Agent(client))
            await own_research(Agent(client))
            print(client.protocol_version)


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
