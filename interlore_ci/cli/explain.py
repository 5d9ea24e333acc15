"""`interlore explain`."""

import argparse

from interlore_ci.cli import options, output
from interlore_ci.engine.explain import explain
from interlore_ci.engine.lookup import parse_reference
from interlore_ci.formats.details import explanation_lines
from interlore_ci.formats.json_output import envelope, explanation_json


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_reference(parser)
    options.add_common(parser)
    options.examples(parser, "interlore explain p-002", "interlore explain docs/plans/search.md:12")


def run(args: argparse.Namespace) -> int:
    with options.open_session(args) as session:
        explanation = explain(session, parse_reference(session, args.reference))
    output.print_warnings(session.warnings)
    if args.format == "json":
        output.print_json(envelope(session.warnings, **explanation_json(explanation)))
    else:
        output.print_lines(explanation_lines(explanation, output.style()))
    return 0
