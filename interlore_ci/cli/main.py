"""The `interlore` command. Only the chosen command's module is imported, which keeps the hook quick."""

import gc
import io
import os
import sys
from collections.abc import Sequence
from functools import partial
from importlib import import_module

from interlore_ci import __version__
from interlore_ci.documents import may_be_document
from interlore_ci.model.errors import InterloreError

TYPE_CHECKING = False  # as in typing, which a commit with no document need not import
if TYPE_CHECKING:
    from argparse import ArgumentParser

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
_HOOK_CALLS = {("check", "--hook"): "never", ("check", "--hook", "--fail-on", "issue"): "issue"}
_STAGED_NAMES = ("git", "diff", "--cached", "--name-only", "--no-renames", "--no-relative", "-z")


def main(argv: Sequence[str] | None = None) -> int:
    """Without `argv` this is the whole program, and a run that succeeds ends the process."""
    arguments = list(sys.argv[1:] if argv is None else argv)
    gc.set_threshold(2_000_000)  # a run builds many small values and almost no cycles
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    advisory = _is_advisory(arguments)
    code = _guarded(arguments, ends_process=argv is None)
    return 0 if advisory else code


def _is_advisory(arguments: list[str]) -> bool:
    """Whether a failure of ours must not stop the commit or the agent that called us."""
    if arguments[:1] == ["agent-hook"]:
        return True
    return "--hook" in arguments and not any(argument.startswith("--fail-on") for argument in arguments)


def _guarded(arguments: list[str], ends_process: bool) -> int:
    try:
        code = _dispatch(arguments)
        sys.stdout.flush()
        if ends_process and code == 0:
            if sys.stderr:  # None if the caller closed it
                sys.stderr.flush()
            os._exit(0)  # all is saved, and taking Python's modules apart would add a tenth to the hook's time
        return code
    except SystemExit as stop:  # argparse, after --help or a usage error
        return int(stop.code or 0)
    except InterloreError as error:
        return _failed(str(error), error.exit_code)
    except KeyboardInterrupt:
        return _failed("interrupted", 130)
    except BrokenPipeError:  # `interlore decisions | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except OSError as error:
        return _failed(f"could not finish: {error}", 3)
    except Exception as error:
        if os.environ.get("INTERLORE_DEBUG"):
            raise
        return _failed(f"internal error ({type(error).__name__}: {error}); INTERLORE_DEBUG=1 shows where", 3)


def _failed(message: str, code: int) -> int:
    from interlore_ci.formats.escaping import escape_terminal
    from interlore_ci.text.secrets import mask_secrets

    print(escape_terminal(f"interlore: {mask_secrets(message)}"), file=sys.stderr)
    return code


def _dispatch(arguments: list[str]) -> int:
    """The calls that our hooks make need no parser."""
    if arguments == ["agent-hook"]:
        from interlore_ci.cli.agent_hook import answer_event

        return answer_event()
    fail_on = _HOOK_CALLS.get(tuple(arguments))
    if not fail_on:
        return _run_command(arguments)
    if _commit_has_no_document():
        return 0
    from interlore_ci.cli import check

    return check.run(check.hook_flags(fail_on))


def _commit_has_no_document() -> bool:
    """Whether the plain hook's commit holds no document and none of our settings.

    Most commits are such, and their run ends before the engine is imported.
    """
    if "PRE_COMMIT" in os.environ:
        return False
    import subprocess

    try:
        staged = subprocess.run(_STAGED_NAMES, capture_output=True, check=True).stdout
    except (OSError, subprocess.CalledProcessError):  # the full run names the cause
        return False
    paths = os.fsdecode(staged).split("\0")
    return not any(may_be_document(path) or path.startswith(".interlore/") for path in paths)


def _run_command(arguments: list[str]) -> int:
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


def _overview() -> "ArgumentParser":
    parser = _parser(
        "interlore", "Finds decisions that go against your principles, and choices that should become one."
    )
    parser.epilog = _EXAMPLES
    parser.add_argument("--version", action="version", version=f"interlore {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name, summary in COMMANDS.items():
        commands.add_parser(name, help=summary)
    return parser


def _parser(prog: str, description: str) -> "ArgumentParser":
    from argparse import ArgumentParser, RawDescriptionHelpFormatter

    formatter = partial(RawDescriptionHelpFormatter, width=100)  # asking for the terminal's width imports shutil
    # An abbreviated flag would break as soon as a later release added a similar one.
    return ArgumentParser(prog, description=description, formatter_class=formatter, allow_abbrev=False)
