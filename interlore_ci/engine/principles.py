"""`principles`: everything that binds."""

from typing import NamedTuple

from interlore_ci.detectors.principles import baseline_of
from interlore_ci.detectors.reversals import record_log
from interlore_ci.documents import selection
from interlore_ci.documents.discovery import stem
from interlore_ci.documents.selection import is_rules_text
from interlore_ci.model.config import DEFAULT_PRINCIPLES_PATH
from interlore_ci.model.document import Place
from interlore_ci.repo.binding_files import BindingFile
from interlore_ci.repo.snapshot import Snapshot


class ListedFile(NamedTuple):
    path: str
    binding: BindingFile
    principles: list[Place]  # those that bind without a judge


def list_principles(snapshot: Snapshot) -> list[ListedFile]:
    listed = {path: ListedFile(path, file, []) for path, file in snapshot.binding_files.items()}
    for principle in baseline_of(snapshot).principles:
        listed[principle.place.path].principles.append(principle.place)
    return list(listed.values())


def standing_records(snapshot: Snapshot) -> list[Place]:
    """The main decision of each."""
    log = record_log(snapshot)
    return [record.place for record in log.standing] if log else []


def home_of_principles(snapshot: Snapshot) -> tuple[str, str]:
    """The file that an accepted principle goes in, which need not exist; and its section, if only that one binds."""
    configured = snapshot.config.principles
    homes = []
    for path, file in snapshot.binding_files.items():
        if file.scope.is_everywhere and not file.imported_by and not path.endswith((".yaml", ".yml")):
            is_main_agent_file = file.role == "instructions" and stem(path) in ("agents", "claude")
            if configured is not None or file.role == "principles" or is_main_agent_file:
                homes.append((path, "".join(file.sections[:1])))
    stating = {principle.place.path for principle in baseline_of(snapshot).principles} if len(homes) > 1 else ()
    homes.sort(key=lambda home: home[0] not in stating)  # an unfilled template comes last
    named = map(selection.split_section, configured or ())
    homes += [(path, title) for path, title in named if is_rules_text(path) and not set(path) & set("*?[")]
    return homes[0] if homes else (DEFAULT_PRINCIPLES_PATH, "")


def principles_path(snapshot: Snapshot) -> str:
    return home_of_principles(snapshot)[0]
