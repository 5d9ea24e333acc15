"""The flags that commands share."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from typing import TYPE_CHECKING

from interlore_ci.cli.output import progress_bar
from interlore_ci.documents.reader import MAX_DOCUMENT_BYTES, document_text
from interlore_ci.engine.session import Session
from interlore_ci.formats import SHARED_FORMATS
from interlore_ci.model.document import Notice
from interlore_ci.model.errors import BadFileError, UnreadableDocumentError, UsageError
from interlore_ci.model.finding import Finding
from interlore_ci.repo.snapshot import Snapshot

if TYPE_CHECKING:
    import argparse

CI_FORMATS = ("text", "json", *SHARED_FORMATS)


def add_common(parser: argparse.ArgumentParser, formats: Sequence[str] = ("text", "json")) -> None:
    if formats:
        parser.add_argument("--format", choices=formats, default=formats[0], help="default: %(default)s")
    parser.add_argument("--config", metavar="FILE", help="default: .interlore/config.yaml")
    parser.add_argument("--cache-dir", metavar="DIR", help="where the cache is kept; default: in the git directory")


def add_fail_on(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--fail-on",
        choices=("digest", "issue", "draft", "human", "never"),
        default="never",
        metavar="LEVEL",
        help="exit 1 on a finding at or above this level: digest, issue, draft, human or never (the default)",
    )
    text = "for --fail-on, count what only the judge sees at its own level, and not as digest"
    parser.add_argument("--trust-judge", action="store_true", help=text)


def add_judge(parser: argparse.ArgumentParser) -> None:
    from argparse import BooleanOptionalAction

    text = "ask the named judge; the default, except in the hook. --no-judge also ignores its stored verdicts"
    parser.add_argument("--judge", action=BooleanOptionalAction, help=text)


def use_judge(session: Session, args: argparse.Namespace, in_hook: bool = False) -> None:
    session.fail_on = args.fail_on
    if args.judge is False:
        session.shows_verdicts = False
        return
    if session.may_have_judge():
        from interlore_ci.cli.judge_progress import JudgeProgress
        from interlore_ci.engine.judging import start_judge

        start_judge(session, JudgeProgress(in_hook), at_commit=in_hook and not args.judge)
    if args.judge and not session.judge:
        session.warn(Notice("", "no judge was asked: name one with `interlore init --judge NAME`"))


def add_as(parser: argparse.ArgumentParser) -> None:
    text = "where the draft would lie in the repository, which decides what binds it"
    parser.add_argument("--as", dest="as_path", metavar="PATH", help=text)


def add_reference(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("reference", metavar="FINDING", help="a finding id, p-NNN or path:line")


def examples(parser: argparse.ArgumentParser, *lines: str) -> None:
    parser.epilog = "\n  ".join(("examples:", *lines))


def exit_code(findings: Iterable[Finding], args: argparse.Namespace) -> int:
    if args.fail_on == "never":
        return 0
    from interlore_ci.ladder.triage import fails

    failed = any(fails(finding, args.fail_on, args.trust_judge) for finding in findings)
    return 1 if failed else 0


def open_session(args: argparse.Namespace, offline: bool = False) -> Session:
    session = Session.open(".", args.cache_dir, args.config, offline)
    session.progress = progress_bar
    return session


def read_input(argument: str) -> tuple[str, str]:
    """The name and the text of a file, or of standard input for "-"."""
    name = "standard input" if argument == "-" else argument
    if argument == "-" and sys.stdin is None:
        raise UsageError("standard input is closed")
    try:
        with nullcontext(sys.stdin.buffer) if argument == "-" else open(argument, "rb") as file:
            return name, document_text(file.read(MAX_DOCUMENT_BYTES + 1))
    except FileNotFoundError:
        raise UsageError(f"{name}: no such file") from None
    except OSError as error:
        raise BadFileError(name, None, f"cannot be read: {error.strerror}") from None
    except UnreadableDocumentError as error:
        raise BadFileError(name, None, str(error)) from None


def named_documents(session: Session, arguments: Sequence[str]) -> list[str]:
    """A file is taken as it is; a folder stands for the decision documents in it."""
    paths = []
    for argument in arguments:
        path = session.relative(argument)
        if session.is_outside(argument):
            raise UsageError(f"{argument}: it is outside {session.root}")
        if os.path.isdir(argument):
            paths += _in_folder(session, "" if path == "." else f"{path}/")
        elif session.work_tree.blob(path) is None:
            raise UsageError(f"{argument}: no such file")
        else:
            paths.append(path)
    return list(dict.fromkeys(paths))


def _in_folder(session: Session, folder: str) -> list[str]:
    sources = [path for path in Snapshot(session, session.work_tree).sources if path.startswith(folder)]
    return sources or [path for path in session.work_tree.documents() if folder and path.startswith(folder)]
