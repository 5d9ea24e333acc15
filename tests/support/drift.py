"""Baselines and drift findings from small texts."""

from interlore_ci.detectors.baseline import build_baseline
from interlore_ci.detectors.drift import find_drift
from interlore_ci.documents.decisions import extract_facts
from interlore_ci.documents.reader import read_document
from interlore_ci.model.finding import MODERATE
from interlore_ci.model.principle import Rule, Scope

PLAN = "docs/plans/2026-03-01-sync.md"


def baseline_of(principles, rules=(), path="PHILOSOPHY.md", scope=""):
    return build_baseline([read_document(path, principles.encode())], {path: Scope(scope)}, rules)


def rule_for(quote, *triggers, **fields):
    return Rule("PHILOSOPHY.md", (quote,), triggers, **fields)


def drift_in(body, baseline, path=PLAN):
    facts = extract_facts(read_document(path, f"# Plan\n\n{body}\n".encode()))
    assert facts.decisions or facts.commitments, "the text must be read as a decision, or the test shows nothing"
    return find_drift(facts.document, facts.decisions, facts.commitments, baseline)


def shown(decision, baseline, path=PLAN):
    """The findings that a person would see for one decision."""
    findings = drift_in(f"## Key Decisions\n\n{decision}", baseline, path)
    return [finding for finding in findings if finding.confidence >= MODERATE]
