"""The lore commands that change the catalogue."""

import argparse
from collections.abc import Callable
from difflib import unified_diff

from interlore_ci.cli.lore_output import Output
from interlore_ci.formats.terminal import plural
from interlore_ci.lore.catalogue.lesson_writer import confidence_text
from interlore_ci.lore.curation import decisions
from interlore_ci.lore.messages import messages, undelivered
from interlore_ci.lore.output import json_fields as lore_json
from interlore_ci.lore.output import reports as lore_report
from interlore_ci.lore.store import UNDATED, Lore
from interlore_ci.lore.values import Catalogue
from interlore_ci.model.document import Notice
from interlore_ci.model.errors import UsageError
from interlore_ci.text.secrets import mask_secrets


def add_dry_run(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--dry-run", action="store_true", help="show what would change, and write nothing")


def configure_curate(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--journal", action="store_true", help="note the run in .agents/lore.md and .agents/PROJECT.md")


def synthesis(lore: Lore) -> Output:
    if not lore.workspace.git and any(sighting.unverified for sighting in lore.sightings):
        lore.workspace.warn(Notice("", f"there is no git history here, {UNDATED}"))
    harvest = (lore.sources, lore.sightings, lore.curation)
    audit = lore.audit(lore.curation.catalogue)
    return Output(
        lore_report.synthesis_lines(*harvest, audit), lore_json.synthesis_json(*harvest) | lore_json.audit_json(audit)
    )


def curate(lore: Lore, args: argparse.Namespace) -> Output:
    catalogue, report = lore.curation.catalogue, synthesis(lore)
    if due := undelivered(messages(catalogue, lore.settings.routing), lore.events):
        report.lines.extend(["", f"`interlore lore propagate` has {plural(len(due), 'message')} to send."])
    return _saved(lore, args, catalogue, report, args.journal)


def _saved(lore: Lore, args: argparse.Namespace, catalogue: Catalogue, report: Output, noted: bool = False) -> Output:
    """With nothing to catalogue, no file is made: the file is what turns the nightly updates on."""
    path, old = lore.file.path, lore.old_text
    new = lore.new_text(catalogue) if catalogue.lessons or lore.file.parts else old
    fields = report.fields | {"catalog": path, "changed": new != old}
    if new == old:
        return Output([*report.lines, "", f"{path} is up to date." if old else f"{path} was not written."], fields)
    if not args.dry_run:
        if noted:
            lore.write_own_notes()
        lore.save(new)
        return Output([*report.lines, "", f"Wrote {path}."], fields)
    diff = list(unified_diff(old.split("\n")[:-1], new.split("\n")[:-1], f"a/{path}", f"b/{path}", lineterm=""))
    return Output(diff, fields | {"diff": "\n".join([*diff, ""])})


def _decided(lore: Lore, args: argparse.Namespace, decision: Callable[[Catalogue], Catalogue]) -> Output:
    ids = [name.upper() for name in args.ids]
    catalogue = lore.decide(ids, decision)
    lessons = [lesson for lesson in catalogue.lessons if lesson.id in ids]
    lines = [
        f"{lesson.id}: lifecycle {lesson.stage}"
        + f", confidence {confidence_text(lesson)}, freshness {lesson.freshness}" * (not lesson.archived)
        for lesson in lessons
    ]
    return _saved(lore, args, catalogue, Output(lines, {"patterns": list(map(lore_json.lesson_json, lessons))}))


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
    first, second = (name.upper() for name in args.ids)
    if args.keep and args.keep.upper() not in (first, second):
        raise UsageError(f"--keep takes {first} or {second}")
    ids = (second, first) if args.keep and args.keep.upper() == second else (first, second)

    def decision(catalogue: Catalogue) -> Catalogue:
        if args.when:
            return decisions.resolve_by_context(catalogue, ids, args.when, args.reason, lore.settings, lore.today)
        resolve = decisions.resolve_by_superseding if args.keep else decisions.resolve_as_compatible
        return resolve(catalogue, ids, args.reason, lore.today)

    return _decided(lore, args, decision)


DECISIONS: dict[
    str, tuple[Callable[[Lore, argparse.Namespace], Output], str, Callable[[argparse.ArgumentParser], None]]
] = {
    "revalidate": (_revalidate, "say whether a lesson still holds", _configure_revalidate),
    "archive": (_archive, "move a lesson to the archive", _configure_archive),
    "restore": (_restore, "bring a lesson back from the archive", _add_id),
    "resolve": (_resolve, "settle a contradiction between two lessons", _configure_resolve),
}
