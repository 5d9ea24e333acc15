"""What we post: the digest, an issue, a draft, and the reply to a command."""

from collections.abc import Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple

from interlore_ci.formats.escaping import code_span, escape_title
from interlore_ci.formats.markdown import Links, render_to_fit
from interlore_ci.ladder.identity import as_one, shown_groups
from interlore_ci.ladder.state import CALIBRATION_WINDOW
from interlore_ci.model.config import RULES_PATH
from interlore_ci.model.document import shorten
from interlore_ci.model.finding import Finding, for_public
from interlore_ci.model.result import Counts

TEXT_LIMIT = 25_000  # of the 65,536 characters that GitHub takes; the marker gets the rest
TOP = 5
MOST_EVIDENCE = 30
DIGEST_TITLE = "interlore digest: decisions worth a second look"


class Digest(NamedTuple):
    findings: Sequence[Finding]  # placed on the ladder; silent ones count as answered
    on_pull: bool = True
    unlisted: int = 0  # further findings, of which only the number is known
    tracked: Mapping[str, int] = {}  # finding id to the number of its own issue or draft
    notes: Sequence[str] = ()
    from_fork: bool = False
    complete: bool = True  # False if the judge did not answer for every document


class CommandProblem(StrEnum):
    USAGE = "usage"
    UNKNOWN_ID = "unknown"


class CommandResult(NamedTuple):
    verb: str
    finding: str
    problem: CommandProblem | None = None


def digest_text(digest: Digest, links: Links) -> str:
    shown = [for_public(finding) for finding in digest.findings if finding.rung != "silent"]
    tracked, waived, own = set(), [], []
    for finding in shown:
        if finding.id in digest.tracked:
            tracked.add(digest.tracked[finding.id])
        elif finding.candidate.waived_by_change:
            waived.append(finding)
        else:
            own.append(finding)
    distinct = map(as_one, shown_groups(own))
    # A large repository has dozens of sure patterns, which would bury its few conflicts.
    ranked = sorted(distinct, key=lambda finding: (finding.rung != "human", finding.type == "emerging"))
    return render_to_fit(
        "bot/templates/findings_digest",
        TEXT_LIMIT,
        TOP,
        digest=digest,
        findings=ranked,
        waived=waived,
        tracked=sorted(tracked),
        answered=len(digest.findings) - len(shown),
        links=links,
    )


def title(finding: Finding) -> str:
    text = for_public(finding).candidate.summary
    if finding.against and not finding.candidate.addition:
        file_name = finding.place.path.rpartition("/")[2]
        text = f"{file_name}: {text}"
    return f"interlore: {escape_title(shorten(text, 120))}"[:250]


def finding_text(finding: Finding, links: Links, draft: bool = False) -> str:
    """The body of a finding's own issue or draft."""
    return render_to_fit(
        "bot/templates/findings_issue",
        TEXT_LIMIT,
        MOST_EVIDENCE,
        finding=for_public(finding),
        links=links,
        draft=draft,
    )


def closed_text(because: str, text: str) -> str:
    """A post's `text` as it stood, under the reason for closing it."""
    return f"**Closed by interlore:** {because}.\n\n{text.strip()[:TEXT_LIMIT]}\n"


def standing_notes(counts: Counts, demoted: Mapping[str, int]) -> list[str]:
    """What limits the checks on this repository, and what would lift it."""
    notes = []
    if counts.stale_rules:
        notes.append(
            f"**Stale rules: {counts.stale_rules}.** The principle that each quotes has changed, so it is off. "
            f"`interlore rules check` names them; update their quotes in `{RULES_PATH}`."
        )
    if counts.unruled_principles:
        notes.append(
            f"Principles without a rule: {counts.unruled_principles} of {counts.principles}. Only explicit conflicts "
            "with them are found. `interlore rules prompt` prints a request that any chat model can answer with rules."
        )
    for detector, rejections in sorted(demoted.items()):
        notes.append(
            f"The {code_span(detector)} detector stops at digest: "
            f"{rejections} of its last {CALIBRATION_WINDOW} outcomes were rejections."
        )
    return notes


def reply_text(answers: Sequence[CommandResult], shared: bool) -> str:
    """The reply to a comment's commands. `shared` says that their outcomes reached the remote's ledger."""
    return render_to_fit("bot/templates/findings_reply", TEXT_LIMIT, len(answers), answers=answers, shared=shared)
