"""`interlore patterns`."""

import argparse
import os
import sys
from pathlib import Path

from interlore_ci.cli import options, output
from interlore_ci.engine.session import Session
from interlore_ci.engine.survey import tradeoff_reader
from interlore_ci.model.errors import InterloreError, UsageError
from interlore_ci.portfolio.build import compare_projects, habits
from interlore_ci.portfolio.json_output import comparison_json, habits_json
from interlore_ci.portfolio.text import comparison_page, habits_page

DEFAULT_PYRO = "~/.pyro"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("sources", nargs="*", metavar="REPO", help="a repository, or its saved `scan --format json`")
    parser.add_argument("--pyro", metavar="DIR", help=f"without REPO: Pyro Kit's folder; default: {DEFAULT_PYRO}")
    parser.add_argument("--format", choices=("text", "markdown", "json"), default="text", help="default: %(default)s")
    options.add_judge(parser)
    parser.set_defaults(fail_on="never")
    options.examples(
        parser, "interlore patterns ../api ../web", "interlore patterns scans/*.json", "interlore patterns"
    )


def run(args: argparse.Namespace) -> int:
    if args.sources and args.pyro:
        raise UsageError("give repositories or --pyro, not both")
    if args.sources:
        _compare(args)
        return 0
    found = habits(Path(os.path.expanduser(args.pyro or DEFAULT_PYRO)))
    output.print_warnings(found.history.warnings)
    if args.format == "json":
        output.print_json(habits_json(found))
    else:
        print(habits_page(found, args.format))
    return 0


def _compare(args: argparse.Namespace) -> None:
    def prepare(session: Session) -> None:
        if sys.stderr.isatty():
            session.progress = output.progress_bar
        options.use_judge(session, args)
        if session.judge and session.git:  # without git, the answers would be stored among the project's files
            tradeoff_reader(session).ask(session.judge)
        session.judge = None  # a comparison shows no conflicts, so the judge need not look for them
        output.print_warnings(session.warnings)

    found, form = compare_projects(args.sources, prepare), args.format
    output.print_warnings(found.failed)
    if form == "json":
        output.print_json(comparison_json(found))
    else:
        print(comparison_page(found, form))
    if not found.scans:
        raise InterloreError("no repository could be read")
