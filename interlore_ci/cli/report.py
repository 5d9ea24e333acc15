"""`interlore report`."""

import argparse
import os

from interlore_ci.cli import options, output
from interlore_ci.formats.escaping import escape_terminal
from interlore_ci.model.errors import BadFileError, UsageError
from interlore_ci.repo.files import write_atomic
from interlore_ci.report.build import build_report
from interlore_ci.report.html import is_report, report_html

DEFAULT_OUTPUT = "interlore-report.html"
START_BYTES = 4096


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-o", "--output", metavar="FILE", default=DEFAULT_OUTPUT, help="default: %(default)s")
    options.add_common(parser, formats=())
    options.examples(parser, "interlore report", "interlore report --output site/index.html")


def run(args: argparse.Namespace) -> int:
    target = os.path.realpath(args.output)
    if os.path.exists(target) and not _may_replace(target):
        raise UsageError(f"{args.output}: it exists and is not a report that interlore wrote, so it is not replaced")
    folder, name = os.path.split(target)
    with options.open_session(args) as session:
        report = build_report(session, folder)
    output.print_warnings(report.warnings)
    write_atomic(folder, name, report_html(report))
    print(escape_terminal(f"Wrote {args.output}"))
    return 0


def _may_replace(target: str) -> bool:
    """An empty file, such as `mktemp` makes, holds nothing to lose."""
    if not os.path.isfile(target):
        return False
    try:
        with open(target, "rb") as file:
            start = file.read(START_BYTES)
    except OSError as error:
        raise BadFileError(target, None, f"cannot be read: {error.strerror}") from None
    return not start or is_report(start)
