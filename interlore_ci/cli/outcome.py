"""`interlore accept`, `reject`, `waive` and `reopen`."""

import argparse

from interlore_ci.cli import options, output
from interlore_ci.engine.lookup import parse_reference
from interlore_ci.engine.outcomes import Answer, answer
from interlore_ci.formats.escaping import escape_terminal
from interlore_ci.formats.json_output import envelope

_DONE = {"accept": "Accepted", "reject": "Rejected", "waive": "Waived", "reopen": "Reopened"}


def configure(parser: argparse.ArgumentParser) -> None:
    verb = parser.get_default("command")
    options.add_reference(parser)
    parser.add_argument("words", nargs="*", metavar="REASON", help="the same as --reason")
    parser.add_argument("--reason", default="", help="kept with the answer")
    parser.set_defaults(text=None, supersede=False)
    if verb == "accept":
        action = parser.add_mutually_exclusive_group()
        action.add_argument("--text", help="add this to the principles, in place of the proposed wording")
        action.add_argument("--supersede", action="store_true", help="mark the record that a reversal overturns")
    options.add_common(parser)
    options.examples(parser, f"interlore {verb} p-002", f'interlore {verb} docs/plans/search.md:12 --reason "…"')


def run(args: argparse.Namespace) -> int:
    given = Answer(args.command, args.reason or " ".join(args.words), args.text, args.supersede)
    with options.open_session(args) as session:
        recorded = answer(session, parse_reference(session, args.reference), given)
    output.print_warnings(session.warnings)
    if args.format == "json":
        output.print_json(envelope(session.warnings, outcome=given.verb, **recorded._asdict()))
        return 0
    lines = [f"{_DONE[given.verb]} {recorded.proposal or recorded.finding}.", *(f"Wrote {p}" for p in recorded.edited)]
    if recorded.in_ledger:
        lines.append("It is in this clone's ledger; `interlore sync` shares it.")
    output.print_lines(map(escape_terminal, lines))
    return 0
