"""`interlore status`."""

import argparse

from interlore_ci.cli import options, output
from interlore_ci.cli.setup.agents import installed_hosts
from interlore_ci.cli.setup.hook_state import HookState, hook_state
from interlore_ci.engine.status import status
from interlore_ci.formats.json_output import Json, envelope
from interlore_ci.formats.scan_text import status_lines
from interlore_ci.model.status import Status


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_common(parser)
    options.examples(parser, "interlore status", "interlore sync && interlore status --format json")


def run(args: argparse.Namespace) -> int:
    with options.open_session(args, offline=True) as session:
        result = status(session)
        hook = hook_state(session.git) if session.git else HookState(False, "this is not a git repository")
        agents = sorted(host.name for host in installed_hosts(session.root))
    output.print_warnings(session.warnings)
    if args.format == "json":
        output.print_json(envelope(session.warnings, **_status_json(result), hook=hook._asdict(), agents=agents))
        return 0
    set_up = [
        f"The commit hook is live, {hook.detail}." if hook.live else f"The commit hook is not live: {hook.detail}."
    ]
    if agents:
        set_up.append(f"The agent hook is set up for {', '.join(agents)}.")
    output.print_lines(status_lines(result, set_up))
    return 0


def _status_json(result: Status) -> Json:
    counts = result.counts._asdict()
    del counts["decisions"]  # they are not counted here
    return {
        "proposals": result.proposals._asdict() if result.proposals else None,
        "ladder": result.ladder._asdict(),
        "counts": counts,
        "judge": result.judge._asdict() if result.judge else None,
        "binding_files": result.binding_files,
        "not_english": result.not_english,
    }
