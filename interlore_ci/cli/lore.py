"""`interlore lore`: its arguments, and the commands that read."""

import argparse
from contextlib import nullcontext

from interlore_ci.cli import lore_changes, options, output
from interlore_ci.cli.lore_changes import Command, Output, emit
from interlore_ci.documents.dates import parse_date
from interlore_ci.formats.escaping import printable
from interlore_ci.formats.terminal import plural
from interlore_ci.judge.backend import JudgeError
from interlore_ci.lore import delivery
from interlore_ci.lore.curation.audit import query_event
from interlore_ci.lore.curation.freshness import is_degraded
from interlore_ci.lore.graph.build import advisory_graph
from interlore_ci.lore.graph.judged import GraphJudge
from interlore_ci.lore.graph.output import graph_json, graph_lines, graph_mermaid
from interlore_ci.lore.judging.lessons import LessonJudge
from interlore_ci.lore.output.json_fields import audit_json, lesson_json, message_json
from interlore_ci.lore.output.messages import SIZES, answer_lines, message_text
from interlore_ci.lore.output.reports import decay_lines
from interlore_ci.lore.query import answers
from interlore_ci.lore.store import Lore
from interlore_ci.lore.values import short_hash
from interlore_ci.model.document import Notice
from interlore_ci.model.errors import BadFileError, UsageError
from interlore_ci.repo.snapshot import Snapshot

_READERS = ("extract", "decay", "query", "graph")
_JUDGED = ("curate", "extract", "graph")  # these may ask the judge; the others use only its stored answers
_BEFORE_THE_NAME = ("format", "config", "cache_dir", "as_of", "dry_run", "journal", "judge", "prompt", "reply")


def configure(parser: argparse.ArgumentParser) -> None:
    """Without a subcommand it curates, so the parser itself takes curate's flags too."""
    _add_flags(parser, "curate")
    parser.set_defaults(subcommand="curate", action=_curate, fail_on="never")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")

    def add(name: str, action: Command, summary: str) -> argparse.ArgumentParser:
        description = f"{summary[0].upper()}{summary[1:]}."
        command = commands.add_parser(name, help=summary, description=description, allow_abbrev=False)
        command.set_defaults(subcommand=name, action=action)
        _add_flags(command, name)
        # A subcommand's defaults would overwrite the flags given before its name.
        for flag in command._actions:
            if flag.dest in _BEFORE_THE_NAME:
                flag.help = (flag.help or "") % vars(flag)
                flag.default = argparse.SUPPRESS
        return command

    add("curate", _curate, "file new lessons in METAPATTERNS.md (the default)")
    add("extract", _extract, "show the lessons in journals and postmortems; writes nothing")
    add("decay", _decay, "report freshness, and propose what to revalidate or archive")
    _configure_propagate(add("propagate", _propagate, "send each consumer the lessons that it has not had"))
    _configure_query(add("query", _query, "answer 'what have we learned about this?'"))
    add("graph", _graph, "show the advisory graph's proposals and the concept audit")
    for name, action, summary, configure_decision in lore_changes.DECISIONS:
        configure_decision(add(name, action, summary))
    options.examples(
        parser,
        "interlore lore --dry-run",
        "interlore lore query flaky uploads",
        "interlore lore decay --as-of 2027-01-01",
        "interlore lore propagate --output-dir .interlore/lore",
    )


def _add_flags(parser: argparse.ArgumentParser, name: str) -> None:
    formats = ["text", "json"]
    if name == "graph":
        formats.append("mermaid")
    options.add_common(parser, formats)
    parser.add_argument("--as-of", type=_day, metavar="DATE", help="work as if this were today (YYYY-MM-DD)")
    if name not in _READERS:
        parser.add_argument("--dry-run", action="store_true", help="show what would change, and write nothing")
    if name == "curate":
        text = "note the run in .agents/lore.md and .agents/PROJECT.md"
        parser.add_argument("--journal", action="store_true", help=text)
    if name in _JUDGED:
        options.add_judge(parser)
        own = parser.add_mutually_exclusive_group()
        own.add_argument("--prompt", action="store_true", help="print the judge's request, for any model to answer")
        own.add_argument("--reply", metavar="FILE", help="verify and use the answer to it; - is standard input")
    elif name in _READERS:
        parser.add_argument("--no-judge", dest="judge", action="store_false", help="ignore the judge's stored answers")


def _configure_propagate(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--output-dir", metavar="DIR", help="add to DIR/<consumer>.md instead of printing")
    parser.add_argument("--consumer", metavar="NAME", help="only this consumer's messages")
    parser.add_argument("--size", choices=SIZES, default="summary", help="default: %(default)s")
    parser.add_argument("--again", action="store_true", help="include the messages that were already sent")


def _configure_query(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("text", nargs="+", metavar="TEXT")
    parser.add_argument("--limit", type=_positive, default=5, metavar="N", help="default: %(default)s")


def _day(text: str) -> str:
    if parse_date(text) != text:
        raise argparse.ArgumentTypeError(f"'{text}' is not a date; write it as YYYY-MM-DD")
    return text


def _positive(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError(f"'{text}' is not a number of 1 or more")
    return int(text)


def run(args: argparse.Namespace) -> int:
    if (args.prompt or args.reply) and args.subcommand not in _JUDGED:
        raise UsageError("--prompt and --reply go with curate, extract and graph")
    if args.reply and args.judge is False:
        raise UsageError("--reply does not go with --no-judge, which would ignore it")
    with options.open_session(args) as session:
        if args.subcommand in _JUDGED or args.judge is False:
            options.use_judge(session, args)
        writes = args.subcommand not in _READERS and not args.dry_run and not args.prompt
        with session.lock() if writes else nullcontext():
            lore = Lore(Snapshot(session, session.work_tree), args.as_of, session)
            result = args.action(lore, args)
            if result:
                emit(lore, args, result)
        output.print_warnings(session.warnings)
    return 0


def _with_judge(lore: Lore, args: argparse.Namespace, judge: LessonJudge | GraphJudge) -> None:
    """Gives `judge` the reply that was handed in, or else asks the named one."""
    if args.reply:
        name, reply = options.read_input(args.reply)
        try:
            judge.hand_in(reply)
        except JudgeError as error:
            raise BadFileError(name, None, str(error)) from None
    elif lore.run and lore.run.judge:
        judge.ask(lore.run.judge)


def _prompt(lore: Lore, judge: LessonJudge | GraphJudge) -> Output:
    text = judge.prompt()
    if not text:
        lore.workspace.warn(Notice("", "there is no request: nothing that may be sent lacks an answer"))
        return Output([], {"requests": []})
    return Output([printable(text)], {"requests": [{"path": lore.file.path, "prompt": text}]})


def _extract(lore: Lore, args: argparse.Namespace) -> Output:
    if args.prompt:
        return _prompt(lore, lore.judge)
    _with_judge(lore, args, lore.judge)
    return lore_changes.synthesis(lore)


def _curate(lore: Lore, args: argparse.Namespace) -> Output:
    report = _extract(lore, args)
    if args.prompt:
        return report
    return lore_changes.curate(lore, args, report)


def _decay(lore: Lore, args: argparse.Namespace) -> Output:
    lore.need_catalogue()
    audit = lore.audit(lore.audited)
    patterns = [lesson_json(lesson) | {"age_days": audit.ages[lesson.id]} for lesson in audit.lessons]
    return Output(decay_lines(audit), audit_json(audit) | {"patterns": patterns})


def _propagate(lore: Lore, args: argparse.Namespace) -> None:
    due = delivery.due_messages(lore, args.consumer, args.again)
    degraded = is_degraded(lore.filed)
    texts = [message_text(message, args.size, lore.file.path, degraded) for message in due]
    files = []
    if not due:
        lines = ["No message is due."]
    elif args.output_dir and not args.dry_run:
        files = delivery.write_messages(args.output_dir, due, texts)
        lines = [f"Wrote {plural(len(due), 'message')} to {plural(len(files), 'file')} in {args.output_dir}."]
    elif args.size == "headline":
        lines = texts
    else:
        lines = ["\n\n".join(texts)]
    emit(lore, args, Output(lines, {"messages": list(map(message_json, due, texts)), "files": files}))
    if not args.dry_run:
        delivery.record_deliveries(lore, due)


def _query(lore: Lore, args: argparse.Namespace) -> Output:
    """Where the catalogue has no answer, the entries that are not filed yet may have one."""
    question = " ".join(args.text)
    if not question.strip():
        raise UsageError("the question is empty")
    catalogue = lore.filed
    found = answers(catalogue.active, lore.entries, question, args.limit)
    if not found:
        catalogue = lore.curation.catalogue
        found = answers(catalogue.active, lore.entries, question, args.limit)
    lessons = [lesson for lesson, _ in found]
    if lore.file.parts and not lore.as_of:  # a look at another day is no real retrieval
        event = query_event(lore.workspace.now(), short_hash(question), lessons)
        delivery.record(lore, [event], "this query does not count towards the stale retrieval rate")
    patterns = [lesson_json(lesson) | {"relevance": round(score, 3)} for lesson, score in found]
    degraded = is_degraded(catalogue)
    return Output(answer_lines(lessons, degraded), {"patterns": patterns, "degraded": degraded})


def _graph(lore: Lore, args: argparse.Namespace) -> Output:
    assert lore.run
    judge = GraphJudge(lore.run, lore)
    if args.prompt:
        return _prompt(lore, judge)
    _with_judge(lore, args, judge)
    graph = advisory_graph(lore, judge.edges())
    if args.format == "mermaid":
        return Output(graph_mermaid(graph), {})
    return Output(graph_lines(graph, lore.file.path), graph_json(graph))
