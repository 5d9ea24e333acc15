"""A snapshot's principles and rules, made ready for matching. The hook nearly always finds them in the cache."""

from typing import TYPE_CHECKING

from interlore_ci.model.config import matches
from interlore_ci.model.principle import CompiledPrinciples, Principle

if TYPE_CHECKING:
    from interlore_ci.model.detector import SnapshotView


def baseline_of(snapshot: "SnapshotView") -> CompiledPrinciples:
    return snapshot.once(_load)


def unruled_principles(snapshot: "SnapshotView") -> list[Principle]:
    """The principles that a model could be asked about: they have no rule, and were not found to need none."""
    return snapshot.once(_find_unruled)


def _load(snapshot: "SnapshotView") -> CompiledPrinciples:
    def build() -> CompiledPrinciples:
        from interlore_ci.detectors.baseline import build_baseline

        files = snapshot.binding_documents()
        return build_baseline(files, snapshot.principle_scopes, snapshot.rules.rules, snapshot.imported_files)

    def is_whole(baseline: CompiledPrinciples) -> bool:
        """While a file cannot be read, each run must try again, and warn again."""
        return len(baseline.sections) == len(snapshot.principle_scopes)

    baseline = snapshot.memo("baseline", "", snapshot.baseline_inputs, build, is_whole)
    for notice in baseline.warnings:
        snapshot.warn(notice)
    return baseline


def _find_unruled(snapshot: "SnapshotView") -> list[Principle]:
    skipped = {" ".join(text.split()) for text in snapshot.rules.skipped}
    unruled = []
    for principle in principles_without_rule(baseline_of(snapshot)):
        is_skipped = " ".join(principle.text.split()) in skipped
        if not is_skipped and not matches(principle.place.path, snapshot.config.judge_exclude):
            unruled.append(principle)
    return unruled


def principles_without_rule(baseline: CompiledPrinciples) -> list[Principle]:
    """Those that no rule of the rules file quotes, in any of their restatements. Each is given once."""
    ruled = set()
    for ready in baseline.matcher.rules:
        if ready.rule.name:  # a built-in rule
            continue
        for passage in ready.passages:
            ruled.add(passage.principle.restates or passage.principle.text)
    return [principle for principle in baseline.principles if not principle.restates and principle.text not in ruled]
