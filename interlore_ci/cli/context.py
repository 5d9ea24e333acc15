"""`interlore context`."""

import argparse

from interlore_ci.cli import options, output
from interlore_ci.cli.drafts import draft_from, place_of_draft
from interlore_ci.engine.context import context_of
from interlore_ci.engine.drafts import Draft, read_draft
from interlore_ci.formats.context_text import context_text
from interlore_ci.formats.json_output import envelope


def configure(parser: argparse.ArgumentParser) -> None:
    wanted = parser.add_mutually_exclusive_group(required=True)
    wanted.add_argument("path", nargs="?", metavar="PATH", help="a draft or a source file; - is standard input")
    wanted.add_argument("--about", metavar="TEXT", help="a topic, in place of a file")
    options.add_as(parser)
    options.add_common(parser)
    options.examples(
        parser,
        'interlore context --about "store sessions in Redis"',
        "interlore context docs/plans/search.md",
        "interlore context src/billing/invoice.py --format json",
    )


def run(args: argparse.Namespace) -> int:
    with options.open_session(args, offline=True) as session:
        if args.about is None:
            draft = draft_from(session, args.path, args)
        else:
            draft = Draft("--about", args.about.encode("utf-8", "replace"), place_of_draft(session, args))
        items = context_of(read_draft(session, draft))
    output.print_warnings(session.warnings)
    if args.format == "json":
        rules = [item.place._asdict() | {"kind": item.kind} for item in items]
        output.print_json(envelope(session.warnings, rules=rules))
    else:
        print(context_text(items))
    return 0
