"""`interlore rules`."""

import argparse
import sys

from interlore_ci.cli import options, output
from interlore_ci.cli.judge_progress import JudgeProgress
from interlore_ci.detectors.principles import unruled_principles
from interlore_ci.engine.judging import start_judge
from interlore_ci.engine.session import Session
from interlore_ci.formats.escaping import escape_terminal
from interlore_ci.formats.json_output import envelope
from interlore_ci.formats.terminal import plural
from interlore_ci.model.config import RULES_PATH
from interlore_ci.model.errors import UsageError
from interlore_ci.repo.snapshot import Snapshot
from interlore_ci.rules.check import check_rules
from interlore_ci.rules.importing import Imported, compile_rules, import_rules, prompt_for, read_reply
from interlore_ci.rules.request import mend_prompt
from interlore_ci.rules.text import report_json, report_lines

PRINCIPLES_A_PASTE = 50


def configure(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(metavar="ACTION", required=True)
    for name, action, summary in (
        ("compile", _compile, "ask the judge for rules for new and changed principles"),
        ("prompt", _prompt, "print that request, for any chat or coding agent"),
        ("import", _import, "check a reply, and add its rules"),
        ("check", _check, "test the rules; exit 1 if one is failing, noisy or stale"),
    ):
        sub = actions.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        sub.set_defaults(action=action)
        if name == "import":
            sub.add_argument("reply", nargs="?", default="-", metavar="FILE", help="default: standard input")
        if name == "prompt":
            limit = "principles asked about; default: %(default)s"
            sub.add_argument("--limit", type=int, default=PRINCIPLES_A_PASTE, metavar="N", help=limit)
            sub.add_argument("--mend", action="store_true", help="ask instead about the failing and noisy rules")
        if name in ("import", "compile"):
            sub.add_argument("--prune", action="store_true", help="also remove the stale rules")
        options.add_common(sub)
    options.examples(
        parser, "interlore rules prompt > request.txt", "interlore rules import reply.txt", "interlore rules check"
    )


def run(args: argparse.Namespace) -> int:
    with options.open_session(args) as session:
        code: int = args.action(session, Snapshot(session, session.work_tree), args)
    output.print_warnings(session.warnings)
    return code


def _prompt(session: Session, snapshot: Snapshot, args: argparse.Namespace) -> int:
    limit = max(args.limit, 1)
    if args.mend:
        faulty = [rule for rule in check_rules(snapshot).rules if rule.failing or rule.noisy]
        prompt, count, subject = mend_prompt(faulty[:limit]), len(faulty), "failing or noisy rules"
    else:
        prompt, count = prompt_for(snapshot, unruled_principles(snapshot)[:limit]), len(unruled_principles(snapshot))
        subject = "principles that need a rule"
    if args.format == "json":
        output.print_json(envelope(snapshot.workspace.warnings, prompt=prompt if count else None))
    elif count:
        print(prompt, end="")
        scope = f"{min(count, limit)} of {count} {subject}"
        print(f"This asks about {scope}. Give the reply to `interlore rules import`.", file=sys.stderr)
    else:
        print(f"There are no {subject}.", file=sys.stderr)
    return 0


def _import(session: Session, snapshot: Snapshot, args: argparse.Namespace) -> int:
    reply = read_reply(*options.read_input(args.reply))
    imported = import_rules(snapshot, [reply], args.prune)
    _show(imported, snapshot, args)
    return 2 if imported.refused and not (imported.added or imported.skipped) else 0


def _compile(session: Session, snapshot: Snapshot, args: argparse.Namespace) -> int:
    start_judge(session, JudgeProgress())
    judge = session.judge
    if not judge:
        raise UsageError(
            "rules compile needs a judge (`interlore init --judge NAME`, or INTERLORE_JUDGE_URL); "
            "without one, paste the output of `interlore rules prompt` into any chat"
        )
    _show(compile_rules(snapshot, judge, args.prune), snapshot, args)
    return 0 if judge.complete else 3


def _show(imported: Imported, snapshot: Snapshot, args: argparse.Namespace) -> None:
    if args.format == "json":
        output.print_json(envelope(snapshot.workspace.warnings, **imported._asdict()))
        return
    lines = [escape_terminal(f"Not added: {cause}") for cause in imported.refused]
    pruned = f"; removed {imported.removed} stale or replaced" if imported.removed else ""
    lines.append(f"Added {plural(imported.added, 'rule')} to {RULES_PATH}; {imported.skipped} need none{pruned}.")
    if imported.remaining:
        lines.append(
            f"Still with no rule: {plural(imported.remaining, 'principle')}; the next request asks about those."
        )
    output.print_lines([*lines, *(["Next: interlore rules check, then commit the file."] if imported.added else [])])


def _check(session: Session, snapshot: Snapshot, args: argparse.Namespace) -> int:
    report = check_rules(snapshot)
    if args.format == "json":
        output.print_json(envelope(snapshot.workspace.warnings, **report_json(report)))
    else:
        output.print_lines(report_lines(report))
    return 0 if report.passes else 1
