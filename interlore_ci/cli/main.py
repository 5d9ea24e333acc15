"""The `interlore` command: its exit code and its errors, and the short way for the two hooks."""

import gc
import io
import os
import sys
from collections.abc import Sequence

from interlore_ci.documents import may_be_document
from interlore_ci.model.errors import InterloreError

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
        from interlore_ci.cli.commands import run_command

        return run_command(arguments)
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
