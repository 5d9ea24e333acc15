"""`interlore status`."""

import argparse

from interlore_ci.cli import options, output
from interlore_ci.engine.status import status
from interlore_ci.formats.json_output import envelope
from interlore_ci.formats.scan_text import status_lines


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_common(parser)
    options.examples(parser, "interlore status", "interlore sync && interlore status --format json")


def run(args: argparse.Namespace) -> int:
    with options.open_session(args, offline=True) as session:
        result = status(session)
    output.print_warnings(session.warnings)
    if args.format == "json":
        counts = {name: count for name, count in result.counts._asdict().items() if name != "decisions"}
        proposals = result.proposals._asdict() if result.proposals else None
        judge = result.judge._asdict() if result.judge else None
        ladder = result.ladder._asdict()
        output.print_json(envelope(session.warnings, proposals=proposals, ladder=ladder, counts=counts, judge=judge))
    else:
        output.print_lines(status_lines(result))
    return 0
