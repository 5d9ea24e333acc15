"""`interlore lore`: its arguments, and the commands that read."""

import argparse
from collections.abc import Callable
from contextlib import nullcontext

from interlore_ci.cli import lore_changes, options, output
from interlore_ci.cli.lore_output import Output, emit
from interlore_ci.documents.dates import parse_date
from interlore_ci.formats.terminal import plural
from interlore_ci.lore import delivery as lore_consumers
from interlore_ci.lore.graph import output as lore_graph
from interlore_ci.lore.output import json_fields as lore_json
from interlore_ci.lore.output import messages as lore_messages
from interlore_ci.lore.output import reports as lore_report
from interlore_ci.lore.store import Lore
from interlore_ci.repo.snapshot import Snapshot

Command = Callable[[Lore, argparse.Namespace], Output | None]
_READERS = ("extract", "decay", "query", "graph")


def configure(parser: argparse.ArgumentParser) -> None:
    """Without a subcommand it curates, so the parser itself takes curate's flags too."""
    _add_shared(parser)
    lore_changes.add_dry_run(parser)
    lore_changes.configure_curate(parser)
    parser.set_defaults(subcommand="curate", action=lore_changes.curate)
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")

    def add(name: str, action: Command, summary: str, *formats: str) -> argparse.ArgumentParser:
        command = commands.add_parser(
            name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.", allow_abbrev=False
        )
        command.set_defaults(subcommand=name, action=action)
        _add_shared(command, *formats)
        if name not in _READERS:
            lore_changes.add_dry_run(command)
        return command

    lore_changes.configure_curate(
        add("curate", lore_changes.curate, "file new lessons in METAPATTERNS.md (the default)")
    )
    add("extract", _extract, "show the lessons in journals and postmortems; writes nothing")
    add("decay", _decay, "report freshness, and propose what to revalidate or archive")
    _configure_propagate(add("propagate", _propagate, "send each consumer the lessons that it has not had"))
    asking = add("query", _query, "answer 'what have we learned about this?'")
    asking.add_argument("text", nargs="+", metavar="TEXT")
    asking.add_argument("--limit", type=_positive, default=5, metavar="N", help="default: %(default)s")
    add("graph", _graph, "show the advisory graph's proposals and the concept audit", "mermaid")
    for name, (action, summary, configure_decision) in lore_changes.DECISIONS.items():
        configure_decision(add(name, action, summary))
    # A subcommand's defaults would overwrite the flags given before its name.
    for command in commands.choices.values():
        for flag in command._actions:
            if flag.dest in ("format", "config", "cache_dir", "as_of", "dry_run", "journal"):
                flag.help, flag.default = (flag.help or "") % vars(flag), argparse.SUPPRESS
    options.examples(
        parser,
        "interlore lore --dry-run",
        "interlore lore query flaky uploads",
        "interlore lore decay --as-of 2027-01-01",
        "interlore lore propagate --output-dir .interlore/lore",
    )


def _add_shared(parser: argparse.ArgumentParser, *formats: str) -> None:
    options.add_common(parser, ("text", "json", *formats))
    parser.add_argument("--as-of", type=_day, metavar="DATE", help="work as if this were today (YYYY-MM-DD)")


def _configure_propagate(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--output-dir", metavar="DIR", help="add to DIR/<consumer>.md instead of printing")
    parser.add_argument("--consumer", metavar="NAME", help="only this consumer's messages")
    parser.add_argument("--size", choices=lore_messages.SIZES, default="summary", help="default: %(default)s")
    parser.add_argument("--again", action="store_true", help="include the messages that were already sent")


def _day(text: str) -> str:
    if parse_date(text) != text:
        raise argparse.ArgumentTypeError(f"'{text}' is not a date; write it as YYYY-MM-DD")
    return text


def _positive(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError(f"'{text}' is not a number of 1 or more")
    return int(text)


def run(args: argparse.Namespace) -> int:
    with options.open_session(args) as session:
        writes = args.subcommand not in _READERS and not args.dry_run
        with session.lock() if writes else nullcontext():
            lore = Lore(Snapshot(session, session.work_tree), args.as_of)
            if result := args.action(lore, args):
                emit(lore, args, result)
        output.print_warnings(session.warnings)
    return 0


def _extract(lore: Lore, args: argparse.Namespace) -> Output:
    return lore_changes.synthesis(lore)


def _decay(lore: Lore, args: argparse.Namespace) -> Output:
    lore.need_catalogue()
    audit = lore.audit(lore.audited)
    patterns = [lore_json.lesson_json(lesson) | {"age_days": audit.ages[lesson.id]} for lesson in audit.lessons]
    return Output(lore_report.decay_lines(audit), lore_json.audit_json(audit) | {"patterns": patterns})


def _propagate(lore: Lore, args: argparse.Namespace) -> None:
    letters = lore_consumers.due_letters(lore, args.size, args.consumer, args.again)
    lines = [("\n" if args.size == "headline" else "\n\n").join(letter.text for letter in letters)] if letters else []
    files = []
    if args.output_dir and not args.dry_run:
        files = lore_consumers.write_letters(args.output_dir, letters)
        lines = [f"Wrote {plural(len(letters), 'message')} to {plural(len(files), 'file')} in {args.output_dir}."]
    fields = {"messages": [lore_json.message_json(*letter) for letter in letters], "files": files}
    emit(lore, args, Output(lines if letters else ["No message is due."], fields))
    if not args.dry_run:
        lore_consumers.record_deliveries(lore, letters)


def _query(lore: Lore, args: argparse.Namespace) -> Output:
    found, degraded = lore_consumers.query(lore, " ".join(args.text), args.limit)
    patterns = [lore_json.lesson_json(lesson) | {"relevance": round(score, 3)} for lesson, score in found]
    lines = lore_messages.answer_lines([lesson for lesson, _ in found], degraded)
    return Output(lines, {"patterns": patterns, "degraded": degraded})


def _graph(lore: Lore, args: argparse.Namespace) -> Output:
    from interlore_ci.lore.graph.build import advisory_graph

    graph = advisory_graph(lore)
    lines = (
        lore_graph.graph_mermaid(graph) if args.format == "mermaid" else lore_graph.graph_lines(graph, lore.file.path)
    )
    return Output(lines, lore_graph.graph_json(graph))
