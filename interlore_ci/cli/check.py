"""`interlore check`."""

from __future__ import annotations

from collections.abc import Sequence
from types import SimpleNamespace
from typing import TYPE_CHECKING, cast

from interlore_ci.cli import options, output
from interlore_ci.engine.check import check_base, check_hook, check_paths, check_staged
from interlore_ci.engine.session import Session
from interlore_ci.formats import render_shared
from interlore_ci.formats.escaping import printable
from interlore_ci.formats.terminal import DIGEST_SIZE, digest_lines, result_lines
from interlore_ci.model.errors import UsageError
from interlore_ci.model.result import CheckResult

if TYPE_CHECKING:
    import argparse

    from interlore_ci.engine.drafts import Draft


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "paths", nargs="*", metavar="PATH", help="files or folders, or one draft from elsewhere; - is standard input"
    )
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
    options.add_as(parser)
    options.add_fail_on(parser)
    options.add_judge(parser)
    options.add_common(parser, options.CI_FORMATS)
    options.examples(
        parser,
        "interlore check",
        "interlore check --base origin/main --fail-on issue",
        "interlore check docs/plans/search.md --format json",
        "interlore check - --as docs/plans/search.md < draft.md",
        "interlore check docs/plans/search.md --prompt",
        "interlore check docs/plans/search.md --reply reply.json",
    )


def hook_flags(fail_on: str) -> argparse.Namespace:
    """What the parser would make of `--hook --fail-on LEVEL`."""
    unset = dict.fromkeys(("base", "reply", "as_path", "judge", "config", "cache_dir"))
    off = dict.fromkeys(("staged", "prompt", "trust_judge"), False)
    flags = SimpleNamespace(hook=True, fail_on=fail_on, paths=[], format="text", **unset, **off)
    return cast("argparse.Namespace", flags)


def run(args: argparse.Namespace) -> int:
    with options.open_session(args, offline=not args.base) as session:
        draft = _draft(session, args)
        if args.prompt:
            return _print_prompts(session, draft or _reviewed_paths(session, args), args)
        options.use_judge(session, args, in_hook=args.hook)
        if args.reply:
            _hand_in(session, draft or _reviewed_paths(session, args), args)
        result = _check(session, draft, args)
        if args.hook and session.judge and not args.judge:
            from interlore_ci.engine.judging import pause_if_slow

            pause_if_slow(session)
            result = result._replace(warnings=session.warnings)
    _print_result(result, args, can_be_answered=not draft)
    return options.exit_code(result.findings, args)


def _draft(session: Session, args: argparse.Namespace) -> Draft | None:
    """The text to check, if it is not in the repository."""
    is_elsewhere = any(path == "-" or session.is_outside(path) for path in args.paths)
    if not is_elsewhere and not args.as_path:
        return None
    if len(args.paths) != 1 or args.base or args.staged or args.hook:
        raise UsageError("a draft from outside the repository is checked alone, without --base, --staged or --hook")
    if args.paths == ["-"] and args.reply == "-":
        raise UsageError("the draft and the reply cannot both come from standard input")
    from interlore_ci.cli.drafts import draft_from

    return draft_from(session, args.paths[0], args)


def _print_result(result: CheckResult, args: argparse.Namespace, can_be_answered: bool) -> None:
    output.print_warnings(result.warnings)
    style = output.style()
    if not can_be_answered:
        style.command = ""
    if args.format == "json":
        from interlore_ci.formats.json_output import check_json

        output.print_json(check_json(result))
    elif args.format != "text":
        print(render_shared(args.format, result))
    elif args.hook:
        output.print_lines(digest_lines(result.findings, style, DIGEST_SIZE))
    else:
        output.print_lines(result_lines(result, style))


def _print_prompts(session: Session, wanted: Sequence[str] | Draft, args: argparse.Namespace) -> int:
    from interlore_ci.engine.own_review import prompts
    from interlore_ci.formats.json_output import envelope

    found = prompts(session, wanted)
    output.print_warnings(session.warnings)
    if args.format == "json":
        requests = [{"path": prompt.path, "prompt": prompt.text} for prompt in found]
        output.print_json(envelope(session.warnings, requests=requests))
    elif found:
        output.print_lines(printable(prompt.text) for prompt in found)
    return 0


def _hand_in(session: Session, wanted: Sequence[str] | Draft, args: argparse.Namespace) -> None:
    from interlore_ci.engine.own_review import hand_in

    if args.judge is False:
        raise UsageError("--reply does not go with --no-judge, which would ignore it")
    hand_in(session, wanted, *options.read_input(args.reply))


def _reviewed_paths(session: Session, args: argparse.Namespace) -> list[str]:
    if not args.paths or args.base or args.staged or args.hook:
        raise UsageError("--prompt and --reply need a PATH, and do not go with --base, --staged or --hook")
    return options.named_documents(session, args.paths)


def _check(session: Session, draft: Draft | None, args: argparse.Namespace) -> CheckResult:
    if draft:
        from interlore_ci.engine.drafts import check_draft

        return check_draft(session, draft)
    if args.base and (args.staged or args.hook):
        raise UsageError("--base does not go with --staged or --hook")
    if args.hook:
        return check_hook(session, args.paths)
    paths = options.named_documents(session, args.paths) if args.paths else None
    if args.base:
        return check_base(session, args.base, only=paths)
    if args.staged or paths is None:
        return check_staged(session, paths)
    return check_paths(session, paths)
