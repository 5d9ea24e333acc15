"""`interlore report`."""

import argparse
import os

from interlore_ci.cli import options, output
from interlore_ci.formats.escaping import escape_terminal
from interlore_ci.model.errors import UsageError
from interlore_ci.repo.files import write_atomic
from interlore_ci.report.build import build_report
from interlore_ci.report.html import report_html

DEFAULT_OUTPUT = "interlore-report.html"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-o", "--output", metavar="FILE", default=DEFAULT_OUTPUT, help="default: %(default)s")
    options.add_common(parser, formats=())
    options.examples(parser, "interlore report", "interlore report --output site/index.html")


def run(args: argparse.Namespace) -> int:
    target = os.path.realpath(args.output)
    # A slip of the shell's completion must not replace a document.
    if os.path.exists(target) and not (os.path.isfile(target) and target.lower().endswith((".html", ".htm"))):
        raise UsageError(f"{args.output}: it exists and is not an .html file, so it is not replaced")
    folder, name = os.path.split(target)
    with options.open_session(args) as session:
        report = build_report(session, folder)
    output.print_warnings(report.warnings)
    write_atomic(folder, name, report_html(report).encode("utf-8", "replace"))
    print(escape_terminal(f"Wrote {args.output}"))
    return 0
