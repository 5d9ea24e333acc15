"""`patterns`: one developer's habits, or what several repositories have in common. No work tree is written to."""

import os
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

from interlore_ci.engine.scan import scan
from interlore_ci.engine.scan_json import scan_json
from interlore_ci.engine.session import Session
from interlore_ci.model.document import Notice
from interlore_ci.model.errors import BadFileError, InterloreError, UsageError
from interlore_ci.portfolio.comparison import ProjectComparison, compare
from interlore_ci.portfolio.pyro.folder import read_history
from interlore_ci.portfolio.pyro.habits import Habits, analyse
from interlore_ci.portfolio.scans import Scan, parse_scan, read_scan

Prepare = Callable[[Session], None]  # called before a folder is scanned


def habits(folder: Path) -> Habits:
    if folder.exists() and not folder.is_dir():
        raise UsageError(f"{folder}: --pyro takes the folder that holds Pyro Kit's files")
    history = read_history(folder)
    if not folder.exists():
        hint = Notice(str(folder), "no such folder; to compare repositories instead, run `interlore patterns REPO...`")
        history = history._replace(warnings=(hint,))
    return analyse(history, Session.now()[:10])


def compare_projects(sources: Sequence[str], prepare: Prepare | None = None) -> ProjectComparison:
    """A source is a repository, a folder or a saved scan. One that cannot be read is named, and stops nothing."""
    scans: dict[str, Scan] = {}
    failed = []
    for source in dict.fromkeys(sources):
        try:
            found = _scan_folder(source, prepare) if os.path.isdir(source) else _saved_scan(source)
        except (InterloreError, OSError) as error:
            failed.append(Notice(source, _cause(source, error)))
            continue
        # Two clones of one repository would agree on everything.
        twins = [earlier for earlier, other in scans.items() if _same_repository(found, other)]
        if twins:
            failed.append(Notice(source, f"it is the same repository as {twins[0]}"))
        else:
            scans[source] = found
    names = Counter(found.name for found in scans.values())
    named = []
    for source, found in scans.items():
        if names[found.name] > 1:
            found = found._replace(name=source)
        named.append(found)
    return compare(named, failed, Session.now()[:10])


def _scan_folder(folder: str, prepare: Prepare | None) -> Scan:
    session = Session.open(folder)
    if not os.path.samefile(session.root, folder):  # one project of a monorepo
        session = Session(os.path.abspath(folder), None, None, None)
    with session:
        if prepare:
            prepare(session)
        return read_scan(folder, scan_json(scan(session, write=False)), folder)


def _saved_scan(file: str) -> Scan:
    return parse_scan(file, Path(file).read_bytes(), Path(file).stem)


def _same_repository(a: Scan, b: Scan) -> bool:
    return a == b or bool(a.remote and a.remote == b.remote) or bool(a.commit and a.commit == b.commit)


def _cause(source: str, error: InterloreError | OSError) -> str:
    if isinstance(error, FileNotFoundError) and error.filename == str(Path(source)):
        if source.endswith(".json"):
            return "no such file: its scan failed, or the name is wrong"
        return "no such folder"
    if isinstance(error, BadFileError) and error.path == source:
        return f"line {error.line}: {error.cause}" if error.line else error.cause
    return str(error)
