"""`interlore init`."""

import argparse
import os
import sys

from interlore_ci.cli import options, output
from interlore_ci.cli.setup.agents import NAMES, choose_hosts, plan_agents
from interlore_ci.cli.setup.judge import choose_judge, disclosure, store_judge, try_judge
from interlore_ci.cli.setup.plain_hook import plan_python
from interlore_ci.cli.setup.plan import Found, choose_source, look, plan, plan_removal, plan_upgrade, start_principles
from interlore_ci.cli.setup.step import Step
from interlore_ci.engine.principles import principles_path
from interlore_ci.engine.status import files_not_in_english, named_judge
from interlore_ci.formats.escaping import escape_terminal, printable
from interlore_ci.formats.scan_text import NO_JUDGE, judge_line, language_lines, rules_advice
from interlore_ci.formats.terminal import plural
from interlore_ci.judge.naming import CHOICES, Naming, read_naming
from interlore_ci.model.config import CONFIG_PATH
from interlore_ci.model.errors import UsageError
from interlore_ci.repo.git import Git
from interlore_ci.repo.snapshot import Snapshot

FOLDERS_SHOWN = 8
_VERBS = {
    "add": "Added",
    "update": "Updated",
    "remove": "Removed",
    "present": "Already there:",
    "skipped": "Left out",
    "kept": "Left as it is:",
}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--dry-run", action="store_true", help="show the plan and change nothing")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument(
        "--agents",
        nargs="*",
        choices=NAMES,
        metavar="HOST",
        help=f"also add the hook and the skill for {', '.join(NAMES)}; default: those the repository shows signs of",
    )
    mode.add_argument("--upgrade", action="store_true", help="bring what init wrote up to date, and show the diff")
    mode.add_argument("--remove", action="store_true", help="take out what init wrote, the judge and its verdicts")
    parser.add_argument("--repo", metavar="URL", help="interlore's repository; default: where this copy came from")
    parser.add_argument("--rev", help="its commit or tag; default: the commit of this copy")
    parser.add_argument("--no-hook", dest="hook", action="store_false", help="leave out the commit hook")
    parser.add_argument("--no-workflows", dest="workflows", action="store_false", help="leave out the workflows")
    parser.add_argument(
        "--start-principles", action="store_true", help="if there is no principles file, start one without asking"
    )
    parser.add_argument("--judge", metavar="NAME", help=f"the model that reads documents in this clone: {CHOICES}")
    parser.add_argument("--judge-model", metavar="MODEL", help="its model; default: INTERLORE_JUDGE_MODEL")
    parser.add_argument(
        "--judge-at-commit",
        action=argparse.BooleanOptionalAction,
        help="whether commits wait for the judge; default: ask on a terminal, otherwise no",
    )
    options.add_common(parser, formats=())
    options.examples(
        parser,
        "interlore init --dry-run",
        "interlore init --agents claude codex",
        "interlore init --judge claude --judge-at-commit",
        "interlore init --no-workflows --start-principles",
    )


def run(args: argparse.Namespace) -> int:
    with options.open_session(args) as session:
        git = session.need_git("init")
        if args.upgrade or args.remove:
            _change_set_up(git, session.verdicts_dir, args)
            return 0
        stored = read_naming({}, git.settings())
        chosen = _chosen_judge(args, stored)
        steps = plan(git, choose_source(args.repo, args.rev), args.hook, args.workflows)
        if args.agents is not None:
            steps += plan_agents(git.root, choose_hosts(git.root, args.agents))
            steps += [step for step in plan_python(git) if step.subject not in {each.subject for each in steps}]
        snapshot = Snapshot(session, session.work_tree)
        found = look(session, snapshot)
        output.print_warnings(session.warnings)
        _say(*_found_lines(found), "")
        if chosen:
            _set_up_judge(git, chosen, stored, args)
        _carry_out(steps, args.dry_run)
        if not chosen:
            in_use = named_judge(session)
            _say("", judge_line(in_use) if in_use else NO_JUDGE)
        _say(*language_lines(files_not_in_english(snapshot)))
        if found.counts.documents:
            _say("", "`interlore replay` shows what the hook would have said on your last 100 commits.")
        if found.starters:
            _offer_principles(snapshot, found, args)
    return 0


def _change_set_up(git: Git, verdicts_dir: str, args: argparse.Namespace) -> None:
    if args.judge or args.judge_model or args.judge_at_commit is not None or args.start_principles:
        raise UsageError("--upgrade and --remove do not go with the flags for a judge or with --start-principles")
    if args.remove and not (args.hook and args.workflows):
        raise UsageError("--remove takes out everything, so it does not go with --no-hook or --no-workflows")
    if args.remove:
        steps = plan_removal(git, verdicts_dir)
    else:
        steps = plan_upgrade(git, choose_source(args.repo, args.rev), args.hook, args.workflows)
    _carry_out(steps, args.dry_run)
    if not steps:
        _say("Nothing that `interlore init` writes is in this repository.")
    elif args.remove:
        _say("The ledger, .interlore/ and METAPATTERNS.md hold your team's answers and settings, and stay.")


def _carry_out(steps: list[Step], dry_run: bool) -> None:
    for step in steps:
        if step.apply and not dry_run:
            step.apply()
        _say(_step_line(step, dry_run))
        output.print_lines(f"    {printable(line)}" for line in step.diff)


def _chosen_judge(args: argparse.Namespace, stored: Naming | None) -> Naming | None:
    """The judge that the flags name, or whose setting for commits they change."""
    if args.judge is not None:
        return choose_judge(args.judge, args.judge_model)
    if args.judge_model:
        raise UsageError("--judge-model needs --judge NAME")
    if args.judge_at_commit and not stored:
        raise UsageError("--judge-at-commit needs a judge that is stored in this clone; add --judge NAME")
    return None if args.judge_at_commit is None else stored


def _set_up_judge(git: Git, chosen: Naming, stored: Naming | None, args: argparse.Namespace) -> None:
    if args.judge:
        _say(*disclosure(chosen))
    if args.judge and not args.dry_run:
        _say("Trying it with one request, which holds nothing from the repository.")
        sys.stdout.flush()
        try_judge(chosen)
    chosen = chosen._replace(at_commit=_commits_wait(chosen, stored, args))
    if not args.dry_run:
        store_judge(git, chosen)
    verb = "Would store" if args.dry_run else "Stored"
    commits = "commits wait for it" if chosen.at_commit else "commits stay offline (`--judge-at-commit` changes that)"
    _say(f"{verb} the judge {chosen.label} in this clone's git config: {commits}")
    overriding = read_naming(os.environ, {})
    if overriding:
        _say(f"  {overriding.source} is set, and wins over it.")


def _commits_wait(chosen: Naming, stored: Naming | None, args: argparse.Namespace) -> bool:
    if args.judge_at_commit is not None:
        return bool(args.judge_at_commit)
    if stored and stored.judge == chosen.judge:
        return stored.at_commit
    return not args.dry_run and _agrees("May a commit that changes a document wait for the judge, up to 45 s? [y/N] ")


def _found_lines(found: Found) -> list[str]:
    counts = found.counts
    lines = [f"Found {plural(counts.documents, 'document')} with {plural(counts.decisions, 'decision')}."]
    lines += [f"{count:>7} in {folder}/" for folder, count in found.folders[:FOLDERS_SHOWN]]
    if rest := found.folders[FOLDERS_SHOWN:]:
        lines.append(f"{sum(count for _, count in rest):>7} in {plural(len(rest), 'other folder')}")
    if not counts.documents:
        lines.append(f"If your plans or decision records lie elsewhere, list them under `sources` in {CONFIG_PATH}.")
    if counts.records:
        lines.append(f"Found {plural(counts.records, 'standing decision record')}.")
    if found.principle_files:
        where = ", ".join(found.principle_files)
        lines.append(f"Found {plural(counts.principles, 'principle')} in {where}, and {plural(counts.rules, 'rule')}.")
    else:
        lines.append(
            f"Found no principles. Write PHILOSOPHY.md, or name your file under `principles` in {CONFIG_PATH}."
        )
    return lines + rules_advice(counts)


def _step_line(step: Step, dry_run: bool) -> str:
    verb = _VERBS[step.state]
    if dry_run and step.apply:
        verb = f"Would {step.state}"
    line = f"{verb} {step.subject}"
    return f"{line}: {step.detail}" if step.detail else line


def _offer_principles(snapshot: Snapshot, found: Found, args: argparse.Namespace) -> None:
    path = principles_path(snapshot)
    _say("", f"These established patterns could start {path}:")
    _say(*(f"  - {p.proposed_text} ({plural(p.unique_decisions, 'work item')})" for p in found.starters))
    if not args.dry_run and (args.start_principles or _agrees(f"Write {path}? [y/N] ")):
        start_principles(snapshot, found.starters)
        _say(f"Added {path}. Edit it into your own words; `interlore rules prompt` then gets rules for it.")
    else:
        _say("`interlore init --start-principles` writes them; `interlore scan` and `interlore review` go one by one.")


def _agrees(question: str) -> bool:
    try:
        return sys.stdin.isatty() and sys.stdout.isatty() and input(question).strip().lower() in ("y", "yes")
    except EOFError:
        return False


def _say(*lines: str) -> None:
    """Lines hold paths and words from the repository. Only their indentation is surely ours."""
    output.print_lines(" " * (len(line) - len(line.lstrip(" "))) + escape_terminal(line) for line in lines)
