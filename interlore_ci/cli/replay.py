"""`interlore replay`."""

import argparse
from functools import partial

from interlore_ci.cli import options, output
from interlore_ci.engine.replay import ReplayedCommit, replay
from interlore_ci.formats.escaping import escape_terminal
from interlore_ci.formats.json_output import envelope, finding_json
from interlore_ci.formats.terminal import Style, digest_lines, plural
from interlore_ci.model.document import shorten
from interlore_ci.model.errors import UsageError

MOST_COMMITS = 100_000


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--commits", type=int, default=100, metavar="N", help="default: %(default)s")
    options.add_common(parser)
    options.examples(parser, "interlore replay", "interlore replay --commits 500 --format json")


def run(args: argparse.Namespace) -> int:
    if not 1 <= args.commits <= MOST_COMMITS:
        raise UsageError(f"--commits takes a number from 1 to {MOST_COMMITS}")
    with options.open_session(args) as session:
        replayed = replay(session, args.commits, partial(output.progress_bar, label="Replaying commits", least=10))
    output.print_warnings(session.warnings)
    with_documents = sum(1 for each in replayed if each.documents)
    spoken = [each for each in replayed if each.findings]
    if args.format == "json":
        counts = {"commits": len(replayed), "with_documents": with_documents, "with_findings": len(spoken)}
        output.print_json(envelope(session.warnings, counts=counts, commits=list(map(_commit_json, spoken))))
        return 0
    style = Style(output.style().colour, command="")
    for each in spoken:
        title = escape_terminal(f"{each.commit.id[:10]} {each.commit.date} {shorten(each.commit.subject, 100)}")
        output.print_lines([style.paint("bold", title), *digest_lines(each.findings, style)])
    print(f"Replayed {plural(len(replayed), 'commit')}; {with_documents} changed a document.")
    print(f"The hook would have spoken on {len(spoken) or 'none'} of them, with no judge asked.")
    return 0


def _commit_json(replayed: ReplayedCommit) -> dict[str, object]:
    commit = replayed.commit
    findings = [finding_json(finding) for finding in replayed.findings]
    return {"commit": commit.id, "date": commit.date, "subject": commit.subject, "findings": findings}
