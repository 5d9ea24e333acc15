"""`principles`: everything that binds."""

from typing import NamedTuple

from interlore_ci.detectors.reversals import record_log
from interlore_ci.engine.binding_files import BindingFile
from interlore_ci.engine.library import Library
from interlore_ci.model.place import Place


class ListedFile(NamedTuple):
    path: str
    binding: BindingFile
    principles: list[Place]  # those that bind without a judge


def list_principles(library: Library) -> list[ListedFile]:
    listed = {path: ListedFile(path, file, []) for path, file in library.binding_files.items()}
    for principle in library.baseline.principles:
        listed[principle.place.path].principles.append(principle.place)
    return list(listed.values())


def standing_records(library: Library) -> list[Place]:
    """The main decision of each."""
    log = record_log(library)
    return [record.place for record in log.standing] if log else []
