"""`interlore sync`."""

import argparse

from interlore_ci.cli import options, output
from interlore_ci.formats.json_output import envelope
from interlore_ci.formats.terminal import plural
from interlore_ci.ladder import ledger
from interlore_ci.model.document import Notice
from interlore_ci.model.errors import UsageError


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--remote", default="origin", metavar="NAME", help="default: %(default)s")
    parser.add_argument("--no-push", dest="push", action="store_false", help="only fetch and merge")
    options.add_common(parser)
    options.examples(parser, "interlore sync", "interlore sync --remote upstream --no-push")


def run(args: argparse.Namespace) -> int:
    with options.open_session(args) as session:
        git = session.need_git("sync")
        remotes = git.text("remote").split()
        if args.remote not in remotes:
            remedy = f"--remote takes {' or '.join(remotes)}" if remotes else "add one with `git remote add`"
            raise UsageError(f"there is no remote named {args.remote}; {remedy}")
        synced = ledger.sync(git, args.remote, args.push)
        too_big = ledger.size_warning(git)
    warnings = [Notice(ledger.LEDGER_REF, too_big)] if too_big else []
    output.print_warnings(warnings)
    if args.format == "json":
        output.print_json(envelope(warnings, **synced._asdict()))
    else:
        unsent = f", {synced.unsent} not pushed" if synced.unsent else ""
        print(
            f"The ledger holds {plural(synced.total, 'event')}: {synced.received} received, {synced.sent} sent{unsent}."
        )
    return 0
