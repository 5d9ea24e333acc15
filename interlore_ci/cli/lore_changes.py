"""The lore commands that change the catalogue, and what every lore command prints."""

import argparse
import sys
from collections.abc import Callable
from difflib import unified_diff
from typing import Any, NamedTuple

from interlore_ci.cli import output
from interlore_ci.formats.json_output import envelope
from interlore_ci.formats.terminal import plural
from interlore_ci.lore.catalogue.lesson_writer import confidence_text
from interlore_ci.lore.curation import decisions
from interlore_ci.lore.delivery import messages, undelivered
from interlore_ci.lore.output.json_fields import audit_json, lesson_json, synthesis_json
from interlore_ci.lore.output.reports import synthesis_lines
from interlore_ci.lore.store import UNDATED, Lore
from interlore_ci.lore.values import Catalogue
from interlore_ci.model.document import Notice
from interlore_ci.model.errors import UsageError
from interlore_ci.text.secrets import mask_secrets


class Output(NamedTuple):
    lines: list[str]
    fields: dict[str, Any]  # of the JSON


Command = Callable[[Lore, argparse.Namespace], Output | None]


def emit(lore: Lore, args: argparse.Namespace, result: Output) -> None:
    if args.format == "json":
        output.print_json(envelope(lore.workspace.warnings, **result.fields))
    elif result.lines:
        output.print_lines(result.lines)
    # A message counts as delivered only once it has left this process.
    sys.stdout.flush()


def synthesis(lore: Lore) -> Output:
    if not lore.workspace.git and any(dated.unverified for dated in lore.instances):
        lore.workspace.warn(Notice("", f"there is no git history here, {UNDATED}"))
    audit = lore.audit(lore.curation.catalogue)
    lines = synthesis_lines(lore.sources, lore.instances, lore.curation, audit)
    return Output(lines, synthesis_json(lore.sources, lore.instances, lore.curation) | audit_json(audit))


def curate(lore: Lore, args: argparse.Namespace, report: Output) -> Output:
    catalogue = lore.curation.catalogue
    due = undelivered(messages(catalogue, lore.settings), lore.events)
    if due:
        report.lines.extend(["", f"`interlore lore propagate` has {plural(len(due), 'message')} to send."])
    return _saved(lore, args, catalogue, report, args.journal)


def _saved(lore: Lore, args: argparse.Namespace, catalogue: Catalogue, report: Output, noted: bool = False) -> Output:
    """Writes the catalogue, or with --dry-run shows the diff. With `noted`, lore also notes the run in its journal."""
    path, old = lore.file.path, lore.old_text
    fields = report.fields | {"catalog": path, "changed": False}
    # With nothing to catalogue, no file is made: the file is what turns the nightly updates on.
    if not catalogue.lessons and not lore.file.parts:
        return Output([*report.lines, "", f"{path} was not written."], fields)
    new = lore.new_text(catalogue)
    if new == old:
        return Output([*report.lines, "", f"{path} is up to date."], fields)
    fields["changed"] = True
    if args.dry_run:
        diff = list(unified_diff(old.split("\n")[:-1], new.split("\n")[:-1], f"a/{path}", f"b/{path}", lineterm=""))
        diff = list(map(mask_secrets, diff))
        return Output(diff, fields | {"diff": "\n".join([*diff, ""])})
    if noted:
        lore.write_own_notes()
    lore.save(new)
    return Output([*report.lines, "", f"Wrote {path}."], fields)


def _decided(lore: Lore, args: argparse.Namespace, decision: Callable[[Catalogue], Catalogue]) -> Output:
    ids = list(map(str.upper, args.ids))
    catalogue = lore.decide(ids, decision)
    lessons = [lesson for lesson in catalogue.lessons if lesson.id in ids]
    lines = []
    for lesson in lessons:
        line = f"{lesson.id}: lifecycle {lesson.stage}"
        if not lesson.archived:
            line += f", confidence {confidence_text(lesson)}, freshness {lesson.freshness}"
        lines.append(line)
    return _saved(lore, args, catalogue, Output(lines, {"patterns": list(map(lesson_json, lessons))}))


def _text(value: str) -> str:
    if not value.strip():
        raise argparse.ArgumentTypeError("it must not be empty")
    return " ".join(mask_secrets(value).split())


def _add_id(parser: argparse.ArgumentParser, count: int = 1) -> None:
    parser.add_argument("ids", nargs=count, metavar="ID", help="such as APP-ANTI-001")


def _configure_revalidate(parser: argparse.ArgumentParser) -> None:
    _add_id(parser)
    answer = parser.add_mutually_exclusive_group()
    answer.add_argument("--evidence", type=_text, metavar="TEXT", help="what shows that it holds; makes it FRESH")
    answer.add_argument("--irrelevant", type=_text, metavar="REASON", help="it no longer holds; archives it")
    answer.add_argument("--unsure", type=_text, metavar="QUESTION", help="leaves the question for a person to decide")


def _revalidate(lore: Lore, args: argparse.Namespace) -> Output:
    def decision(catalogue: Catalogue) -> Catalogue:
        if args.irrelevant:
            return decisions.archive(catalogue, args.ids[0], args.irrelevant, None, lore.today)
        if args.unsure:
            return decisions.doubt(catalogue, args.ids[0], args.unsure)
        return decisions.revalidate(catalogue, args.ids[0], args.evidence or "", lore.settings, lore.today)

    return _decided(lore, args, decision)


def _configure_archive(parser: argparse.ArgumentParser) -> None:
    _add_id(parser)
    parser.add_argument("--reason", type=_text, default="Archived by a person's decision.", metavar="TEXT")
    parser.add_argument("--superseded-by", metavar="ID", help="the broader or newer lesson")


def _archive(lore: Lore, args: argparse.Namespace) -> Output:
    return _decided(
        lore, args, lambda old: decisions.archive(old, args.ids[0], args.reason, args.superseded_by, lore.today)
    )


def _restore(lore: Lore, args: argparse.Namespace) -> Output:
    return _decided(lore, args, lambda old: decisions.restore(old, args.ids[0], lore.today))


def _configure_resolve(parser: argparse.ArgumentParser) -> None:
    _add_id(parser, 2)
    parser.add_argument(
        "--reason", type=_text, required=True, metavar="TEXT", help="why; with --when, the deciding factor"
    )
    answer = parser.add_mutually_exclusive_group(required=True)
    answer.add_argument("--keep", metavar="ID", help="this one holds; the other is archived")
    answer.add_argument("--when", type=_text, nargs=2, metavar="CONTEXT", help="where the first holds, and the second")
    answer.add_argument("--both", action="store_true", help="they do not conflict")


def _resolve(lore: Lore, args: argparse.Namespace) -> Output:
    first, second = map(str.upper, args.ids)
    if args.keep and args.keep.upper() not in (first, second):
        raise UsageError(f"--keep takes {first} or {second}")
    ids = (first, second)
    if args.keep and args.keep.upper() == second:
        ids = (second, first)

    def decision(catalogue: Catalogue) -> Catalogue:
        if args.when:
            return decisions.resolve_by_context(catalogue, ids, args.when, args.reason, lore.settings, lore.today)
        if args.keep:
            return decisions.resolve_by_superseding(catalogue, ids, args.reason, lore.today)
        return decisions.resolve_as_compatible(catalogue, ids, args.reason, lore.today)

    return _decided(lore, args, decision)


# Each command's name, action, summary and arguments.
DECISIONS: tuple[tuple[str, Command, str, Callable[[argparse.ArgumentParser], None]], ...] = (
    ("revalidate", _revalidate, "say whether a lesson still holds", _configure_revalidate),
    ("archive", _archive, "move a lesson to the archive", _configure_archive),
    ("restore", _restore, "bring a lesson back from the archive", _add_id),
    ("resolve", _resolve, "settle a contradiction between two lessons", _configure_resolve),
)
