"""A snapshot's principles and rules, made ready for matching. The hook nearly always finds them in the cache."""

from interlore_ci.model.detector import SnapshotView
from interlore_ci.model.globs import matches
from interlore_ci.model.principle import CompiledPrinciples, Principle


def baseline_of(snapshot: SnapshotView) -> CompiledPrinciples:
    return snapshot.once(_load)


def unruled_principles(snapshot: SnapshotView) -> list[Principle]:
    """The principles that a model could be asked about: they have no rule, and were not found to need none."""
    return snapshot.once(_find_unruled)


def _load(snapshot: SnapshotView) -> CompiledPrinciples:
    def build() -> CompiledPrinciples:
        from interlore_ci.detectors.baseline import build_baseline

        files = snapshot.binding_documents()
        return build_baseline(files, snapshot.principle_scopes, snapshot.rules.rules, snapshot.imported_files)

    def is_whole(baseline: CompiledPrinciples) -> bool:
        """While a file cannot be read, each run must try again, and warn again."""
        return len(baseline.sections) == len(snapshot.principle_scopes)

    baseline = snapshot.memo("baseline", "", snapshot.baseline_version, build, is_whole)
    for notice in baseline.warnings:
        snapshot.warn(notice)
    return baseline


def _find_unruled(snapshot: SnapshotView) -> list[Principle]:
    from interlore_ci.detectors.rules.binding import principles_without_rule

    skipped = {" ".join(text.split()) for text in snapshot.rules.skipped}
    unruled = [p for p in principles_without_rule(baseline_of(snapshot)) if " ".join(p.text.split()) not in skipped]
    return [principle for principle in unruled if not matches(principle.place.path, snapshot.config.judge_exclude)]
