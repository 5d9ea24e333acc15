"""Small decision records, and what a log of them says to a new document."""

from interlore_ci.detectors.reversals.log import RecordLog
from interlore_ci.detectors.reversals.profile import record_profile
from interlore_ci.documents.facts import extract_facts
from interlore_ci.documents.reader import read_document
from interlore_ci.model.config import Config
from interlore_ci.model.finding import MODERATE

OLD = "docs/adr/0001-old.md"
NEW = "docs/adr/0099-new.md"


def record(title, decision=None, context="We have to settle this.", status="Accepted"):
    decision = decision or f"We will {title[0].lower()}{title[1:]}."
    return f"# {title}\n\n## Status\n\n{status}\n\n## Context\n\n{context}\n\n## Decision\n\n{decision}\n"


def read(path, text):
    parsed = read_document(path, text.encode())
    facts = extract_facts(parsed)
    return record_profile(parsed, facts), facts.decisions


def log_of(files, standing=Config().standing):  # noqa: B008
    profiles = [read(path, text)[0] for path, text in files.items()]
    return RecordLog([profile for profile in profiles if profile.document.kind == "adr"], standing)


def findings(files, text, path=NEW):
    return log_of(files | {path: text}).reversals(*read(path, text), lambda other: True)


def shown(files, text, path=NEW):
    return [finding for finding in findings(files, text, path) if finding.confidence >= MODERATE]
