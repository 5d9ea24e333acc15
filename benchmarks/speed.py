"""Measures the commands against their targets. benchmarks/README.md says how to run it."""

import argparse
import sys
import tempfile
from pathlib import Path

from benchmarks.bench import Bench
from benchmarks.suites import ci, commands, hooks, mcp, scans, warm_and_cold

SUITES = {
    "hooks": hooks.time_hooks,
    "growth": hooks.time_growth,
    "records": scans.time_records,
    "scan": scans.time_scan,
    "document": commands.time_one_document,
    "commands": commands.time_commands,
    "answers": commands.time_answers,
    "mcp": mcp.time_calls,
    "ci": ci.time_jobs,
    "judge": ci.time_judged_pull_request,
    "warm": warm_and_cold.compare,
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repo", nargs="?", type=Path, help="any git repository; default: the example project")
    parser.add_argument("--large", type=Path, help="the same with ten times the documents")
    parser.add_argument("--rules", type=Path, help="a rules file for its principles")
    parser.add_argument("--older", metavar="PROGRAM", help="the `interlore` of release 0.1, for the first hook run")
    parser.add_argument("--rounds", type=int, default=5, help="of the slow jobs; the quick ones get several times more")
    parser.add_argument("--only", nargs="+", choices=SUITES, default=list(SUITES), metavar="SUITE", help="%(choices)s")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(args, Path(scratch))
        for name in args.only:
            print(f"\n== {name}", flush=True)
            SUITES[name](bench)
    print(f"\nMissed: {'; '.join(bench.missed)}" if bench.missed else "\nNo target was missed.")
    return 1 if bench.missed else 0


if __name__ == "__main__":
    sys.exit(main())
