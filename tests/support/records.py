"""Small decision records, and what a log of them says to a new document."""

from types import SimpleNamespace

from interlore_ci.detectors.reversals.log import RecordLog, find_reversals, index_records
from interlore_ci.detectors.reversals.profile import record_profiles
from interlore_ci.documents.decisions import extract_facts
from interlore_ci.documents.reader import read_document
from interlore_ci.model.config import Config

OLD = "docs/adr/0001-old.md"
NEW = "docs/adr/0099-new.md"


def record(title, decision=None, context="We have to settle this.", status="Accepted"):
    decision = decision or f"We will {title[0].lower()}{title[1:]}."
    return f"# {title}\n\n## Status\n\n{status}\n\n## Context\n\n{context}\n\n## Decision\n\n{decision}\n"


def profiles(path, text):
    parsed = read_document(path, text.encode())
    return record_profiles(parsed, extract_facts(parsed))


def log_of(files, standing=Config().standing):  # noqa: B008
    found = [profile for path, text in files.items() for profile in profiles(path, text)]
    by_path = {}
    for profile in found:
        if profile.document.kind == "adr":
            by_path.setdefault(profile.document.path, []).append(profile)
    return RecordLog(by_path, by_path.get, list(map(index_records, by_path.values())), standing)


def subject(path, text, follows=lambda other: True):
    """A whole document, which by default is newer than every record."""
    facts = extract_facts(read_document(path, text.encode()))
    return SimpleNamespace(path=path, facts=facts, before=None, follows=follows)


def shown(files, text, path=NEW, follows=lambda other: True):
    log, checked = log_of(files | {path: text}), subject(path, text, follows)
    return find_reversals(checked, profiles(path, text), log)
