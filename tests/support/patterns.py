"""Small repositories for the pattern tests, read by the real readers."""

from datetime import date, timedelta

from interlore_ci.detectors.baseline import build_baseline
from interlore_ci.documents.decisions import extract_facts
from interlore_ci.documents.reader import read_document
from interlore_ci.model.finding import MODERATE
from interlore_ci.model.principle import Scope
from interlore_ci.patterns import ScannedDocument, find_patterns, load_catalogue, read_choices

CATALOGUE = load_catalogue()
# Long enough that the document is no brief note, all of whose sentences would count as its point.
BACKGROUND = "## Background\n\n" + "The export job runs each night and its readers are waiting by morning. " * 15


def decided(*statements):
    return [f"**Decision:** {statement}" for statement in statements]


def surveyed(body, number=0, days_apart=15, work_item=None, catalogue=CATALOGUE, path=None):
    text = body if body.startswith("# ") else f"# Feature {number}\n\n{body}\n"
    parsed = read_document(path or f"docs/plans/feature-{number}.md", text.encode())
    facts = extract_facts(parsed)
    day = date(2026, 1, 1) + timedelta(days_apart * number)
    choices, item = read_choices(parsed, facts, catalogue), work_item or f"item-{number}"
    return ScannedDocument(facts.document, len(facts.decisions), choices, item, day.isoformat(), lambda: facts)


def baseline_of(principles, path="PHILOSOPHY.md", scope=""):
    files = [read_document(path, f"# Philosophy\n\n{principles}\n".encode())] if principles else []
    return build_baseline(files, {path: Scope(scope)} if principles else {}, [])


def patterns_of(bodies, principles="", catalogue=CATALOGUE, **options):
    documents = [surveyed(body, number, catalogue=catalogue, **options) for number, body in enumerate(bodies)]
    return find_patterns(documents, baseline_of(principles), catalogue)


def proposals_of(bodies, principles="", **options):
    patterns = patterns_of(bodies, principles, **options)
    return [pattern for pattern in patterns if pattern.type == "emerging" and pattern.confidence >= MODERATE]
