"""`interlore principles`."""

import argparse

from interlore_ci.cli import options, output
from interlore_ci.engine.principles import ListedFile, list_principles, standing_records
from interlore_ci.formats.details import place_lines
from interlore_ci.formats.escaping import escape_terminal
from interlore_ci.formats.json_output import envelope
from interlore_ci.formats.terminal import plural
from interlore_ci.model.config import CONFIG_PATH
from interlore_ci.repo.snapshot import Snapshot


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_common(parser)
    options.examples(parser, "interlore principles", "interlore principles --format json")


def run(args: argparse.Namespace) -> int:
    with options.open_session(args) as session:
        snapshot = Snapshot(session, session.work_tree)
        files = list_principles(snapshot)
        records = standing_records(snapshot)
    output.print_warnings(session.warnings)
    if args.format == "json":
        listed = [_file_json(file) for file in files]
        output.print_json(envelope(session.warnings, files=listed, records=[place._asdict() for place in records]))
        return 0
    lines = [line for file in files for line in _file_lines(file)]
    lines += place_lines("Standing records:", records)
    principles = plural(sum(len(file.principles) for file in files), "principle")
    lines += ["", f"{principles} in {plural(len(files), 'file')}, and {plural(len(records), 'standing record')}."]
    if not files:
        lines.append(f"Write PHILOSOPHY.md, or name your file under `principles` in {CONFIG_PATH}.")
    output.print_lines(lines[1:])  # each part starts with an empty line
    return 0


def _file_lines(file: ListedFile) -> list[str]:
    scope = file.binding.scope
    governed = "the whole repository" if scope.is_everywhere else ", ".join(scope.paths)
    origin = f", brought in by {file.binding.imported_by}," if file.binding.imported_by else ""
    title = escape_terminal(f"{file.path}{origin} governs {governed}:")
    return place_lines(title, file.principles) or ["", title, "  Nothing in it binds without a judge."]


def _file_json(file: ListedFile) -> dict[str, object]:
    return {
        "path": file.path,
        "role": file.binding.role,
        "scope": file.binding.scope.paths,
        "imported_by": file.binding.imported_by or None,
        "principles": [place._asdict() for place in file.principles],
    }
