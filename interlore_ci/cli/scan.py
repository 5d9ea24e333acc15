"""`interlore scan`."""

import argparse

from interlore_ci.cli import options, output
from interlore_ci.engine.scan import ScanResult, scan
from interlore_ci.engine.scan_json import scan_json
from interlore_ci.engine.session import Session
from interlore_ci.engine.survey import tradeoff_reader
from interlore_ci.formats import render_shared
from interlore_ci.formats.escaping import printable
from interlore_ci.formats.json_output import envelope
from interlore_ci.formats.scan_text import pending_lines, scan_lines
from interlore_ci.formats.terminal import plural
from interlore_ci.model.document import Notice
from interlore_ci.model.errors import UsageError
from interlore_ci.model.result import CheckResult


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--dry-run", action="store_true", help="do not write .interlore/proposals.yaml")
    own = parser.add_mutually_exclusive_group()
    own.add_argument(
        "--prompt", action="store_true", help="print the judge's next request about patterns, for any model to answer"
    )
    own.add_argument("--reply", metavar="FILE", help="verify and store the answer to that request; - is standard input")
    options.add_fail_on(parser)
    options.add_judge(parser)
    options.add_common(parser, options.CI_FORMATS)
    options.examples(
        parser,
        "interlore scan",
        "interlore scan --dry-run --format json > scan.json",
        "interlore scan --prompt",
        "interlore scan --reply reply.json",
    )


def run(args: argparse.Namespace) -> int:
    with options.open_session(args) as session:
        if args.judge is False and (args.prompt or args.reply):
            raise UsageError("--prompt and --reply do not go with --no-judge, which ignores the answers")
        if args.prompt:
            return _print_prompt(session, args.format)
        if args.reply:
            _hand_in(session, args.reply)
        if args.judge or not args.reply:
            options.use_judge(session, args)
        result = scan(session, write=not args.dry_run)
    found = result.survey
    output.print_warnings(found.warnings)
    if args.format == "json":
        output.print_json(scan_json(result))
    elif args.format != "text":
        print(render_shared(args.format, CheckResult(found.findings, found.counts, found.parsed, found.warnings)))
    else:
        output.print_lines([result.stopped] if result.stopped else _summary(result))
    return options.exit_code(found.findings, args)


def _print_prompt(session: Session, form: str) -> int:
    reader = tradeoff_reader(session)
    request = reader.next_request()
    if not request:
        session.warn(Notice("", "there is no request: every decision is read, and every pattern reviewed"))
    elif needed := reader.requests_before_review():
        session.warn(Notice("", f"the new statements take {plural(needed, 'request')}, and a review follows them"))
    output.print_warnings(session.warnings)
    if form == "json":
        requests = [{"prompt": request.prompt}] if request else []
        output.print_json(envelope(session.warnings, requests=requests))
    elif request:
        output.print_lines([printable(request.prompt)])
    return 0


def _hand_in(session: Session, file: str) -> None:
    name, reply = options.read_input(file)
    reader = tradeoff_reader(session)
    reader.hand_in(name, reply)
    if reader.next_request():
        session.warn(Notice("", "there is more to read: `interlore scan --prompt` prints the next request"))


def _summary(result: ScanResult) -> list[str]:
    lines = [result.notice] if result.notice else []
    lines += scan_lines(result.stats, result.wrote, result.changed) + pending_lines(result.pending)
    if older := sum(finding.candidate.predates for finding in result.survey.findings):
        lines += ["", f"Not proposed: {plural(older, 'decision')} made before the principle concerned."]
    return [*lines, "", "Next: interlore review"] if result.pending and result.wrote else lines
