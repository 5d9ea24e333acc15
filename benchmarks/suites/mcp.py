"""Calls to a running MCP server. They are plain JSON-RPC lines, so that no client's time counts."""

import json
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

from benchmarks.bench import Bench, edits
from benchmarks.processes import Cost, wait_for
from benchmarks.suites.hooks import new_document

TOOLS = ("context", "check", "review_prompt", "review_reply")
GREETING = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "benchmark", "version": "1"}}


def time_calls(bench: Bench) -> None:
    for size in bench.sizes:
        text, path = new_document(bench, size)
        for name, cost in _talk(bench.repo(size), text, path, 3 * bench.rounds).items():
            bench.note(f"MCP {name}{size}", cost)
    for tool in TOOLS:
        bench.growth(f"MCP {tool}")


def _talk(repo: Path, text: str, path: str, rounds: int) -> dict[str, Cost]:
    """Each call brings a text that the server has not seen. The first round only warms the cache."""
    start = time.perf_counter()
    server = subprocess.Popen(["interlore", "mcp"], cwd=repo, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    requests, replies = server.stdin, server.stdout
    assert requests and replies

    def send(**message: Any) -> None:
        requests.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        requests.flush()

    def ask(method: str, params: object) -> None:
        send(id=next(edits), method=method, params=params)
        reply = json.loads(replies.readline())
        if "error" in reply or reply["result"].get("isError"):
            sys.exit(f"the MCP server refused {method}: {reply}")

    ask("initialize", GREETING)
    send(method="notifications/initialized")
    seconds = {"start": time.perf_counter() - start}
    for tool in TOOLS:
        runs = []
        for _ in range(1 + rounds):
            arguments = {"path": path, "text": f"{text}\nEdit {next(edits)}.\n"}
            if tool == "review_reply":
                arguments["reply"] = '{"verdicts": []}'
            start = time.perf_counter()
            ask("tools/call", {"name": tool, "arguments": arguments})
            runs.append(time.perf_counter() - start)
        seconds[tool] = statistics.median(runs[1:])
    requests.close()
    megabytes = wait_for(server)
    return {name: Cost(median, megabytes) for name, median in seconds.items()}
