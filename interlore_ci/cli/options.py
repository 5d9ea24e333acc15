"""The flags that commands share."""

import argparse
import os
import sys
from collections.abc import Iterable, Sequence

from interlore_ci.cli.output import progress_bar
from interlore_ci.engine.library import Library
from interlore_ci.engine.workspace import Workspace, open_workspace
from interlore_ci.ladder.steps import fails
from interlore_ci.model.errors import UsageError
from interlore_ci.model.finding import Finding
from interlore_ci.model.place import Notice

CI_FORMATS = ("text", "json", "markdown", "sarif")


def add_common(parser: argparse.ArgumentParser, formats: Sequence[str] = ("text", "json")) -> None:
    if formats:
        parser.add_argument("--format", choices=formats, default=formats[0], help="default: %(default)s")
    parser.add_argument("--config", metavar="FILE", help="default: .interlore/config.yaml")
    parser.add_argument("--cache-dir", metavar="DIR", help="where the index is kept; default: in the git directory")


def add_fail_on(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--fail-on",
        choices=("digest", "issue", "draft", "human", "never"),
        default="never",
        metavar="LEVEL",
        help="exit 1 on a finding at or above this level: digest, issue, draft, human or never (the default)",
    )


def add_judge(parser: argparse.ArgumentParser) -> None:
    text = "ask the judge that INTERLORE_JUDGE_* names; the default where one is named, except in the hook"
    parser.add_argument("--judge", action=argparse.BooleanOptionalAction, help=text)


def start_judge(workspace: Workspace, args: argparse.Namespace, by_default: bool = True) -> None:
    named = any(os.environ.get(f"INTERLORE_JUDGE_{kind}", "").strip() for kind in ("URL", "COMMAND"))
    if args.judge and not named:
        workspace.warn(Notice("", "no judge was asked: neither INTERLORE_JUDGE_URL nor _COMMAND is set"))
    if named and (by_default if args.judge is None else args.judge):
        from interlore_ci.engine.judge_session import use_judge

        use_judge(workspace, args.fail_on)


def add_reference(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("reference", metavar="FINDING", help="a finding id, p-NNN or path:line")


def examples(parser: argparse.ArgumentParser, *lines: str) -> None:
    parser.epilog = "\n  ".join(("examples:", *lines))


def exit_code(findings: Iterable[Finding], args: argparse.Namespace) -> int:
    return int(args.fail_on != "never" and any(fails(finding, args.fail_on) for finding in findings))


def workspace_from(args: argparse.Namespace, offline: bool = False) -> Workspace:
    workspace = open_workspace(".", args.cache_dir, args.config, offline)
    if sys.stderr.isatty():
        workspace.progress = progress_bar
    return workspace


def named_documents(workspace: Workspace, arguments: Sequence[str]) -> list[str]:
    """A file is taken as it is; a folder stands for the decision documents in it."""
    paths = []
    for argument in arguments:
        path = workspace.relative(argument)
        if path == ".." or path.startswith("../"):
            raise UsageError(f"{argument}: it is outside {workspace.root}")
        if os.path.isdir(argument):
            paths += _in_folder(workspace, "" if path == "." else f"{path}/")
        elif workspace.work_tree.blob(path) is None:
            raise UsageError(f"{argument}: no such file")
        else:
            paths.append(path)
    return list(dict.fromkeys(paths))


def _in_folder(workspace: Workspace, folder: str) -> list[str]:
    sources = [path for path in Library(workspace, workspace.work_tree).sources if path.startswith(folder)]
    return sources or [path for path in workspace.work_tree.documents() if folder and path.startswith(folder)]
