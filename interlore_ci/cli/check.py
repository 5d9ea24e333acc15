"""`interlore check`."""

import argparse

from interlore_ci.cli import options, output
from interlore_ci.engine.check import check_base, check_hook, check_paths, check_staged
from interlore_ci.engine.workspace import Workspace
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
    options.add_fail_on(parser)
    options.add_judge(parser)
    options.add_common(parser, options.CI_FORMATS)
    options.examples(
        parser,
        "interlore check",
        "interlore check --base origin/main --fail-on issue",
        "interlore check docs/plans/search.md --format json",
    )


def run(args: argparse.Namespace) -> int:
    with options.workspace_from(args, offline=not args.base) as workspace:
        options.start_judge(workspace, args, by_default=not args.hook)
        result = _check(workspace, args)
    output.print_warnings(result.warnings)
    if args.format == "json":
        from interlore_ci.formats.json_output import check_json

        output.print_json(check_json(result))
    elif args.format != "text":
        output.print_for_ci(result, args.format)
    elif args.hook:
        output.print_lines(digest_lines(result.findings, output.style(), DIGEST_SIZE))
    else:
        shown = sum(finding.rung != "silent" for finding in result.findings)
        verdict = plural(shown, "finding") if shown else "No findings"
        output.print_lines([*digest_lines(result.findings, output.style()), f"{verdict}. {counts_line(result.counts)}"])
    return options.exit_code(result.findings, args)


def _check(workspace: Workspace, args: argparse.Namespace) -> CheckResult:
    if args.base and (args.staged or args.hook):
        raise UsageError("--base does not go with --staged or --hook")
    if args.hook:
        return check_hook(workspace, args.paths)
    paths = options.named_documents(workspace, args.paths) if args.paths else None
    if args.base:
        return check_base(workspace, args.base, only=paths)
    return check_staged(workspace, paths) if args.staged or paths is None else check_paths(workspace, paths)
