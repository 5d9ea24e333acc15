"""`interlore decisions`."""

import argparse

from interlore_ci.cli import options, output
from interlore_ci.engine.decisions import below_successors, list_decisions, search, search_index, touched_principles
from interlore_ci.formats.details import document_lines, place_lines
from interlore_ci.formats.json_output import document_json, envelope
from interlore_ci.formats.terminal import plural
from interlore_ci.model.result import Listed
from interlore_ci.repo.snapshot import Snapshot


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="*", metavar="PATH", help="files or folders; default: all that are found")
    parser.add_argument("--search", metavar="TEXT", help="only the decisions nearest to TEXT, the best first")
    parser.add_argument("--limit", type=int, default=10, metavar="N", help="of a search; default: %(default)s")
    options.add_common(parser)
    options.examples(parser, "interlore decisions docs/adr", 'interlore decisions --search "retry failed uploads"')


def run(args: argparse.Namespace) -> int:
    with options.open_session(args) as session:
        snapshot = Snapshot(session, session.work_tree)
        paths = options.named_documents(session, args.paths) if args.paths else list(snapshot.sources)
        if args.search is None:
            documents = below_successors(list_decisions(snapshot, paths), (), snapshot)
            touches = []
            summary = _totals(_decisions_in(documents), len(documents))
        else:
            index = search_index(snapshot, paths)
            documents = search(index, args.search, max(args.limit, 1), snapshot)
            touches = [principle.place for principle in touched_principles(snapshot, args.search)]
            totals = _totals(len(index.decisions.texts), len(index.work_items))
            summary = f"{_decisions_in(documents) or 'None'} of {totals} matched"
    output.print_warnings(session.warnings)
    if args.format == "json":
        listed = [document_json(each) for each in documents]
        output.print_json(envelope(session.warnings, documents=listed, touches=[p._asdict() for p in touches]))
    else:
        style = output.style()
        lines = [line for each in documents for line in document_lines(each, style)]
        output.print_lines([*lines, *place_lines("Principles on this topic:", touches), f"{summary}."])
    return 0


def _decisions_in(documents: list[Listed]) -> int:
    return sum(len(listed.decisions) for listed in documents)


def _totals(decisions: int, documents: int) -> str:
    return f"{plural(decisions, 'decision')} in {plural(documents, 'document')}"
