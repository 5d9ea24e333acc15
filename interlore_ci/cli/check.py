"""`interlore check`."""

import argparse

from interlore_ci.cli import options, output
from interlore_ci.engine.check import check_base, check_hook, check_paths, check_staged
from interlore_ci.engine.session import Session
from interlore_ci.formats import render_shared
from interlore_ci.formats.escaping import printable
from interlore_ci.formats.terminal import DIGEST_SIZE, counts_line, digest_lines, plural
from interlore_ci.model.errors import UsageError
from interlore_ci.model.result import CheckResult


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="*", metavar="PATH", help="check every decision in these files or folders")
    parser.add_argument("--base", metavar="REF", help="check what this branch adds to REF, by REF's principles")
    parser.add_argument("--staged", action="store_true", help="check what is staged (the default)")
    parser.add_argument(
        "--hook", action="store_true", help="run as a commit hook: brief, and exit 0 unless --fail-on is given"
    )
    own = parser.add_mutually_exclusive_group()
    own.add_argument(
        "--prompt", action="store_true", help="print the judge's request for PATH, for any model to answer"
    )
    own.add_argument("--reply", metavar="FILE", help="verify and store the answer to that request; - is standard input")
    options.add_fail_on(parser)
    options.add_judge(parser)
    options.add_common(parser, options.CI_FORMATS)
    options.examples(
        parser,
        "interlore check",
        "interlore check --base origin/main --fail-on issue",
        "interlore check docs/plans/search.md --format json",
        "interlore check docs/plans/search.md --prompt",
        "interlore check docs/plans/search.md --reply reply.json",
    )


def run(args: argparse.Namespace) -> int:
    with options.open_session(args, offline=not args.base) as session:
        if args.prompt:
            return _print_prompts(session, args)
        options.use_judge(session, args, in_hook=args.hook)
        if args.reply:
            _hand_in(session, args)
        result = _check(session, args)
        if args.hook and session.judge and not args.judge:
            from interlore_ci.engine.judging import pause_if_slow

            pause_if_slow(session)
            result = result._replace(warnings=session.warnings)
    output.print_warnings(result.warnings)
    if args.format == "json":
        from interlore_ci.formats.json_output import check_json

        output.print_json(check_json(result))
    elif args.format != "text":
        print(render_shared(args.format, result))
    elif args.hook:
        output.print_lines(digest_lines(result.findings, output.style(), DIGEST_SIZE))
    else:
        shown = sum(finding.rung != "silent" for finding in result.findings)
        verdict = plural(shown, "finding") if shown else "No findings"
        output.print_lines([*digest_lines(result.findings, output.style()), f"{verdict}. {counts_line(result.counts)}"])
    return options.exit_code(result.findings, args)


def _print_prompts(session: Session, args: argparse.Namespace) -> int:
    from interlore_ci.engine.own_review import prompts
    from interlore_ci.formats.json_output import envelope

    found = prompts(session, _reviewed_paths(session, args))
    output.print_warnings(session.warnings)
    if args.format == "json":
        requests = [{"path": prompt.path, "prompt": prompt.text} for prompt in found]
        output.print_json(envelope(session.warnings, requests=requests))
    elif found:
        output.print_lines(printable(prompt.text) for prompt in found)
    return 0


def _hand_in(session: Session, args: argparse.Namespace) -> None:
    from interlore_ci.engine.own_review import hand_in

    if args.judge is False:
        raise UsageError("--reply does not go with --no-judge, which would ignore it")
    paths = _reviewed_paths(session, args)
    hand_in(session, paths, *options.read_input(args.reply))


def _reviewed_paths(session: Session, args: argparse.Namespace) -> list[str]:
    if not args.paths or args.base or args.staged or args.hook:
        raise UsageError("--prompt and --reply need a PATH, and do not go with --base, --staged or --hook")
    return options.named_documents(session, args.paths)


def _check(session: Session, args: argparse.Namespace) -> CheckResult:
    if args.base and (args.staged or args.hook):
        raise UsageError("--base does not go with --staged or --hook")
    if args.hook:
        return check_hook(session, args.paths)
    paths = options.named_documents(session, args.paths) if args.paths else None
    if args.base:
        return check_base(session, args.base, only=paths)
    return check_staged(session, paths) if args.staged or paths is None else check_paths(session, paths)
