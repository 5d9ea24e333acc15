"""Results go to stdout; warnings and progress go to stderr."""

import os
import sys
from collections.abc import Iterable, Iterator, Sequence

from interlore_ci.formats.terminal import Style, warning_line
from interlore_ci.model.document import Notice
from interlore_ci.model.result import CheckResult

PROGRESS_FROM = 200  # documents


def style() -> Style:
    colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    return Style(colour, _command())


def _command() -> str:
    """Under pre-commit or a git hook, `interlore` need not be on the reader's PATH."""
    if "PRE_COMMIT" not in os.environ and "GIT_INDEX_FILE" not in os.environ:
        return "interlore"
    script = os.path.join(os.path.dirname(sys.executable), "interlore.exe" if os.name == "nt" else "interlore")
    program, module = (script, "") if os.path.exists(script) else (sys.executable, " -m interlore_ci")
    return (f'"{program}"' if " " in program else program) + module


def print_lines(lines: Iterable[str]) -> None:
    sys.stdout.write("".join(f"{line}\n" for line in lines))


def print_json(value: object) -> None:
    import json

    text = json.dumps(value, indent=2 if sys.stdout.isatty() else None, default=str)
    print(text.replace("##[", "#\\u0023["))  # the same JSON, but the Actions runner sees no command in it


def print_warnings(warnings: Iterable[Notice]) -> None:
    for notice in warnings:
        print(warning_line(notice), file=sys.stderr)


def print_for_ci(result: CheckResult, format_name: str) -> None:
    if format_name == "sarif":
        from interlore_ci.formats.sarif import findings_sarif

        print_json(findings_sarif(result.findings, result.warnings))
    else:
        from interlore_ci.formats.markdown import findings_markdown

        print(findings_markdown(result))


def progress_bar(paths: Sequence[str]) -> Iterator[str]:
    if len(paths) < PROGRESS_FROM:
        yield from paths
        return
    from rich.console import Console
    from rich.progress import track

    yield from track(paths, "Reading documents", console=Console(stderr=True), transient=True)
