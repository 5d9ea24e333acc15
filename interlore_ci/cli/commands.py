"""The list of commands. Only the chosen one's module is imported, and only its flags are set up."""

import argparse
import sys
from importlib import import_module

from interlore_ci import __version__

COMMANDS = {
    "init": "add the hook and the workflows to this repository",
    "check": "find drift and reversals in new or changed decisions",
    "context": "show the principles, records and lessons that bear on a draft, a file or a topic",
    "replay": "show what the hook would have said on past commits",
    "scan": "read every document, and propose principles",
    "review": "answer the pending proposals, one at a time",
    "status": "show what is set up, what binds, and the proposals' outcomes",
    "principles": "list everything that binds, with its file and scope",
    "decisions": "list or search the decisions that were read",
    "explain": "show why a finding was raised, or why not",
    "accept": "act on a finding",
    "reject": "say that a finding is wrong",
    "waive": "say that a finding is right, but intended for this work item",
    "reopen": "undo accept, reject or waive",
    "rules": "get and test rules for the principles",
    "ci": "do the work of the GitHub Action",
    "agent-hook": "answer a coding agent's hook event",
    "mcp": "serve context and checks to a coding agent over MCP",
    "sync": "fetch, merge and push the ledger",
    "lore": "keep a catalogue of lessons from journals and postmortems",
    "patterns": "show what recurs across projects",
    "report": "write an HTML report",
}
_MODULES = dict.fromkeys(("accept", "reject", "waive", "reopen"), "outcome") | {"agent-hook": "agent_hook"}
_EXAMPLES = """\
examples:
  interlore init                      set up the hook and the workflows
  interlore scan                      propose principles from all documents
  interlore check --base origin/main  check what this branch decides
  interlore COMMAND --help            a command's own options and examples

exit codes: 0 done, findings or not; 1 a finding at or above --fail-on;
            2 bad usage or config; 3 could not finish"""


def run_command(arguments: list[str]) -> int:
    name = next((argument for argument in arguments if argument in COMMANDS), None)
    if name is None or not (arguments[0] == name or arguments[0].startswith("-")):
        overview = _overview()
        overview.parse_args(arguments)
        overview.print_help(sys.stderr)
        return 2
    arguments.remove(name)
    module = import_module(f"interlore_ci.cli.{_MODULES.get(name, name)}")
    parser = _parser(f"interlore {name}", f"{COMMANDS[name][0].upper()}{COMMANDS[name][1:]}.")
    parser.set_defaults(command=name)
    module.configure(parser)
    return int(module.run(parser.parse_args(arguments)))


def _overview() -> argparse.ArgumentParser:
    parser = _parser(
        "interlore", "Finds decisions that go against your principles, and choices that should become one."
    )
    parser.epilog = _EXAMPLES
    parser.add_argument("--version", action="version", version=f"interlore {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name, summary in COMMANDS.items():
        commands.add_parser(name, help=summary)
    return parser


def _parser(prog: str, description: str) -> argparse.ArgumentParser:
    # An abbreviated flag would break as soon as a later release added a similar one.
    return argparse.ArgumentParser(prog, description=description, formatter_class=_Formatter, allow_abbrev=False)


class _Formatter(argparse.RawDescriptionHelpFormatter):
    def __init__(self, prog: str) -> None:
        super().__init__(prog, width=100)  # asking for the terminal's width imports shutil, on every run
