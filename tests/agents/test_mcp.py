"""The MCP server, through the SDK's own client over stdio."""

import asyncio
import json
import os
import sys

from mcp import Client, StdioServerParameters

from tests.support.drifting import DECISION, DRIFTING, PLAN, PRINCIPLES
from tests.support.judge import verdict

SUBTLE = "# Speed\n\n## Tasks\n\n- [ ] Start the core afresh in a new language\n"


def test_an_agent_gets_context_checks_and_a_review(repo):
    repo.commit(PRINCIPLES)
    server = StdioServerParameters(
        command=sys.executable, args=["-m", "interlore_ci", "mcp"], cwd=repo.root, env=dict(os.environ)
    )

    async def talk():
        async with Client(server) as client:

            async def call(tool, is_error=False, **arguments):
                result = await client.call_tool(tool, arguments)
                assert result.is_error == is_error, result
                return result.content[0].text

            tools = {tool.name for tool in (await client.list_tools()).tools}
            assert tools == {"context", "check", "review_prompt", "review_reply"}
            assert "Never rewrite the kernel." in await call("context", text="a faster kernel")
            assert "no such file" in await call("check", is_error=True, path=PLAN)
            repo.write({PLAN: DRIFTING})
            assert f"> {PLAN}:6: {DECISION}" in await call("check", path=PLAN)

            assert (await call("check", text=SUBTLE)).startswith("0 findings")
            assert "+ - [ ] Start the core afresh" in await call("review_prompt", text=SUBTLE)
            reply = json.dumps(verdict("Start the core afresh", "Never rewrite the kernel"))
            assert (await call("review_reply", text=SUBTLE, reply=reply)).startswith("1 finding.")

            assert "outside the repository" in await call("context", is_error=True, path="../secret.md")
            too_long = "word " * 500_000
            for tool in ("context", "check", "review_prompt"):
                assert "the text: it is larger than the limit of 2 MB" in await call(tool, is_error=True, text=too_long)
            assert "the reply is longer" in await call("review_reply", is_error=True, text=SUBTLE, reply=too_long)
            assert "limit of 4,096 characters" in await call("check", is_error=True, path="a/" * 500_000)
            assert "null character" in await call("check", is_error=True, path="a\0/b.md")

    asyncio.run(talk())
