"""`rules check`: each rule against its own examples, and against the repository's past decisions."""

from interlore_ci.detectors.principles import baseline_of, unruled_principles
from interlore_ci.detectors.rule_matching import rule_hits
from interlore_ci.detectors.rules.binding import build_matcher, fires, locate
from interlore_ci.detectors.statement import opening_of
from interlore_ci.documents.changes import in_force
from interlore_ci.documents.metadata import join_work_items
from interlore_ci.model.document import Place
from interlore_ci.model.finding import MODERATE
from interlore_ci.model.principle import Rule
from interlore_ci.repo.snapshot import Snapshot
from interlore_ci.rules.values import RuleReport, RulesReport

# Real drift is rare: about one work item in 70, over all principles together.
NOISY_ITEMS = 3
NOISY_SHARE = 0.01


def check_rules(snapshot: Snapshot) -> RulesReport:
    baseline = baseline_of(snapshot)
    files = snapshot.binding_documents()
    located = []
    for rule, quoted in locate(baseline.rules, files, baseline.principles, snapshot.principle_scopes):
        if quoted:
            located.append((rule, quoted))
    matcher = build_matcher(located)
    snapshot.read_outlines(list(snapshot.sources))
    documents = []
    for path in snapshot.sources:
        if facts := snapshot.outline(path):
            documents.append(in_force(facts))
    items = join_work_items(facts.document for facts in documents)
    hits: dict[Rule, dict[Place, None]] = {rule: {} for rule, _ in located}
    by_path = {facts.document.path: facts for facts in documents}
    for path in snapshot.workspace.progress(list(by_path) if located else []):
        for decision in by_path[path].decisions:
            statement = opening_of(decision)
            for hit in rule_hits(statement, matcher, path):
                if hit.rule and hit.confidence >= MODERATE:
                    hits[hit.rule.rule][decision.place] = None
    most = max(NOISY_ITEMS, NOISY_SHARE * len(set(items.values())))
    reports = []
    for rule, quoted in located:
        missed = [text for text in rule.violations if not fires(rule, text)]
        false_alarms = [text for text in rule.allowed if fires(rule, text)]
        items_hit = {items[place.path] for place in hits[rule]}
        reports.append(RuleReport(rule, quoted[0].place, missed, false_alarms, list(hits[rule]), len(items_hit) > most))
    stale = [rule.quotes[0] for rule in baseline.stale]
    decisions = sum(len(facts.decisions) for facts in documents)
    return RulesReport(reports, stale, [principle.place for principle in unruled_principles(snapshot)], decisions)
