"""The layouts of `scan`, `review` and `status`."""

import re
from collections.abc import Sequence

from interlore_ci.formats.escaping import escape_terminal
from interlore_ci.formats.terminal import DIGEST_SIZE, plural, quote
from interlore_ci.model.config import PROPOSALS_PATH
from interlore_ci.model.document import shorten
from interlore_ci.model.result import Counts, Proposal, ScanStats, live_evidence
from interlore_ci.model.status import JudgeRecord, LadderRecord, ProposalRecord, Status

NO_STATE = "No interlore state found. Run interlore scan first."
NO_PENDING = "No pending proposals. Run interlore scan first."
NO_JUDGE = (
    "No judge is named, so only conflicts that the words make plain are found, and most real ones are missed. "
    "Add one with `interlore init --judge NAME`, or in a workflow with the `judge` input."
)
EVIDENCE_SHOWN = 8


def scan_lines(stats: ScanStats, wrote: bool, changed: bool) -> list[str]:
    written = PROPOSALS_PATH if changed else f"{PROPOSALS_PATH} (unchanged)"
    classes = f"{stats.established} established, {stats.emerging} emerging, {stats.nascent} nascent"
    types = _types(stats.new_emerging, stats.new_drift, stats.new_reversal)
    return [
        "Scan complete:",
        f"  Artifacts scanned: {stats.artifacts_scanned}",
        f"  Patterns detected: {stats.patterns_detected} ({classes})",
        f"  Conforming: {stats.conforming_patterns} (match existing philosophy)",
        f"  New proposals: {stats.proposals_generated} ({types})",
        f"  Skipped: {stats.skipped} (previously rejected)",
        f"  Wrote: {written if wrote else 'nothing (dry run)'}",
    ]


def pending_lines(pending: Sequence[Proposal]) -> list[str]:
    """The first few, so that a first scan is not a wall."""
    if not pending:
        return []
    lines = ["", f"Pending, the surest first ({min(len(pending), DIGEST_SIZE)} of {len(pending)}):"]
    for proposal in pending[:DIGEST_SIZE]:
        title, evidence = f"{proposal['id']} {proposal.get('type')}", live_evidence(proposal)
        if proposal.get("against") and evidence:
            lines.append(f"  {escape_terminal(title)}: {_place(evidence[0])} {quote(evidence[0].get('excerpt'), 160)}")
            lines.append(f"      against {escape_terminal(shorten(str(proposal.get('philosophy_match')), 220))}")
            if (items := proposal.get("unique_decisions") or 0) > 1:
                lines.append(f"      in {items} work items")
        else:
            count = plural(proposal.get("unique_decisions") or 0, "work item")
            lines.append("  " + escape_terminal(f"{title}: {proposal.get('tradeoff_axis')} ({count})"))
            lines.append(f"      {quote(proposal.get('proposed_text') or '')}")
    return lines


def proposal_lines(proposal: Proposal, principles_path: str) -> list[str]:
    span = proposal.get("time_span") or {}
    if isinstance(span, dict):
        span = " to ".join(dict.fromkeys(str(span[end]) for end in ("earliest", "latest") if span.get(end)))
    count = proposal.get("unique_decisions")
    evidence = sorted(proposal.get("evidence") or (), key=lambda entry: bool(entry.get("stale")))
    # A conflict's axis is the text that it goes against, which is quoted below.
    subject = _place(proposal["against"]) if proposal.get("against") else proposal.get("tradeoff_axis")
    lines = [
        escape_terminal(f"Proposal {proposal['id']}: {proposal.get('type')} — {subject}"),
        escape_terminal(f"Classification: {proposal.get('classification')} ({count} decisions, {span or 'undated'})"),
        escape_terminal(f"Chosen pole: {proposal.get('chosen_pole')}"),
        "",
        "Evidence:",
    ]
    for number, entry in enumerate(evidence[:EVIDENCE_SHOWN], 1):
        lines.append(f"  {number}. {_evidence_line(entry)}")
    if len(evidence) > EVIDENCE_SHOWN:
        lines.append(f"  … and {len(evidence) - EVIDENCE_SHOWN} more in {PROPOSALS_PATH}")
    label = "Standing decision" if proposal.get("type") == "reversal" else "Philosophy match"
    lines += ["", escape_terminal(f"{label}: {proposal.get('philosophy_match') or 'none — novel pattern'}"), ""]
    if not proposal.get("proposed_text"):
        return [*lines, escape_terminal(_summary(proposal))]
    heading = f"Proposed addition to {principles_path} §{proposal.get('proposed_section') or 'New Section'}:"
    return [*lines, escape_terminal(heading), f"> {escape_terminal(proposal['proposed_text'])}"]


def _summary(proposal: Proposal) -> str:
    """A drift's summary ends in a quote of its principle, which is left out."""
    summary = str(proposal.get("summary") or "")
    if proposal.get("type") == "drift":
        return re.sub(r': ".*"$', ".", summary)
    return summary


def status_lines(status: Status, set_up: Sequence[str]) -> list[str]:
    """`set_up` says which hooks are live."""
    lines = _proposal_record_lines(status.proposals) if status.proposals else [NO_STATE]
    ladder = status.ladder
    if ladder.raised or ladder.duplicates or ladder.acceptance is not None:
        lines += ["", *_ladder_lines(ladder)]
    lines += ["", *set_up, _binding_line(status), judge_line(status.judge) if status.judge else NO_JUDGE]
    return lines + language_lines(status.not_english) + rules_advice(status.counts)


def _binding_line(status: Status) -> str:
    files = _some_of(status.binding_files) or "no principles file"
    return f"What binds: {files}, and {plural(status.counts.records, 'standing record')}."


def language_lines(not_english: Sequence[str]) -> list[str]:
    if not not_english:
        return []
    return ["", f"Not in English, so only a judge can check them: {_some_of(not_english)}."]


def _some_of(paths: Sequence[str]) -> str:
    named = escape_terminal(", ".join(paths[:DIGEST_SIZE]))
    return f"{named} and {len(paths) - DIGEST_SIZE} more" if len(paths) > DIGEST_SIZE else named


def judge_line(judge: JudgeRecord) -> str:
    model = f" ({judge.model})" if judge.model else ""
    commits = "Commits wait for it." if judge.at_commit else "Commits do not wait for it."
    return escape_terminal(f"Judge: {judge.name}{model}, named by {judge.source}. {commits}")


def rules_advice(counts: Counts) -> list[str]:
    lines = []
    if counts.unruled_principles:
        lines.append(f"Principles with no rule: {counts.unruled_principles} of {counts.principles}.")
    if counts.stale_rules:
        lines.append(f"Stale rules, which are off: {counts.stale_rules}.")
    return ["", *lines, "Rules find much more drift; `interlore rules prompt` gets them."] if lines else []


def _proposal_record_lines(record: ProposalRecord) -> list[str]:
    types = _types(record.pending_emerging, record.pending_drift, record.pending_reversal)
    return [
        "interlore status:",
        f"  Last scan: {escape_terminal(record.last_scan)}",
        f"  Artifacts scanned: {record.artifacts_scanned}",
        "",
        "  Proposals:",
        f"    Pending:  {record.pending} ({types})",
        f"    Accepted: {record.accepted}",
        f"    Rejected: {record.rejected}",
        *([f"    Stale:    {record.stale} (their evidence has gone)"] if record.stale else []),
        "",
        "  Classification breakdown:",
        f"    Established: {record.established}",
        f"    Emerging: {record.emerging}",
        "",
        f"  Rejected patterns: {record.rejected_patterns}",
    ]


def _ladder_lines(record: LadderRecord) -> list[str]:
    answers = f"{record.accepted} accepted, {record.rejected} rejected, {record.waived} waived"
    return [
        "  Ladder:",
        f"    Raised on GitHub: {record.raised}",
        f"    Acceptance: {'no answers yet' if record.acceptance is None else f'{record.acceptance:.0%} ({answers})'}",
        f"    Duplicates: {record.duplicates}",
        f"    Issue budget: {record.issues_this_week} of {record.issues_per_week} used this week",
        *(
            f"    Held at digest: {escape_terminal(name)} ({count} recent rejections)"
            for name, count in record.demoted.items()
        ),
    ]


def _types(emerging: int, drift: int, reversal: int) -> str:
    text = f"{emerging} emerging, {drift} drift"
    return f"{text}, {reversal} reversal" if reversal else text


def _evidence_line(entry: dict[str, object]) -> str:
    line = _place(entry)
    if entry.get("bead"):
        line += f" (bead: {escape_terminal(str(entry['bead']))})"
    line += f" — {quote(entry.get('excerpt') or '')}"
    if entry.get("stale"):
        line += " (stale)"
    return line


def _place(entry: dict[str, object]) -> str:
    return escape_terminal(f"{entry['path']}:{entry['line']}" if entry.get("line") else str(entry["path"]))
