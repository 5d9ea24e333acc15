"""The hidden first line of each post. It says what the post is about, so GitHub itself remembers what we raised."""

import base64
import hashlib
import json
import re
import zlib
from collections.abc import Callable, Mapping, Sequence
from enum import StrEnum
from typing import Any, NamedTuple

from interlore_ci.bot.finding_json import finding_to_json, findings_from_json
from interlore_ci.formats.markdown import Links
from interlore_ci.model.finding import Finding
from interlore_ci.repo.schema import validator

MARKER_LIMIT = 38_000  # characters; with the text, a body stays under GitHub's 65,536
MOST_FINDINGS = 100
MOST_GONE = 30
MOST_BASELINE = 2000
MOST_ITEMS = 1000
_MOST_UNPACKED = 2_000_000
_MARKER = re.compile(r"<!-- interlore:(digest|issue|draft|reply) v1 ([A-Za-z0-9+/=]{0,65536}) -->")

Citation = tuple[str, int, str]  # a path, a number of lines (0: the whole file), and their hash
Rename = tuple[str, str]  # a document's old path and its new one
Draw = Callable[[Links], str]


class ClosedFor(StrEnum):
    """Why we closed a post, where no person's outcome is the cause. The values are stored in markers."""

    EMPTY = "empty"
    EXCUSED = "excused"
    CORRECTED = "corrected"
    OVERTAKEN = "overtaken"
    DUPLICATE = "duplicate"


class Marker(NamedTuple):
    kind: str  # digest, issue, draft or reply
    findings: Sequence[Finding] = ()
    gone: Sequence[Finding] = ()  # those that a digest listed earlier; a command may still name them
    unlisted: int = 0  # the findings that did not fit
    cited: Mapping[str, Sequence[Citation]] = {}  # by finding id
    baseline: Sequence[str] = ()
    from_fork: bool = False
    closed: ClosedFor | str = ""  # set when we close the post; for a person's outcome, its time
    reply_to: int = 0
    renamed: Sequence[Rename] = ()  # within a pull request, oldest first
    corrected: Sequence[str] = ()  # the ids of the findings that a pull request fixed
    items: Sequence[str] = ()  # a short hash of each thing in the digest issue, even those that did not fit
    dismissed: Sequence[str] = ()  # its items when someone last closed it
    # `compose` fills these in.
    commits: Sequence[str] = ("", "")  # those that the links lead to
    fingerprint: str = ""

    @property
    def ever_listed(self) -> list[Finding]:
        return [*self.findings, *self.gone]


def compose(marker: Marker, draw: Draw, links: Links) -> tuple[Marker, str]:
    """The finished marker and the body. A new commit alone is no change: the old links still hold."""
    marker = _keep(marker, MOST_FINDINGS, MOST_GONE)._replace(commits=("", ""), fingerprint="")
    while len(_pack(marker)) > MARKER_LIMIT and (marker.gone or marker.findings):
        if marker.gone:
            marker = _keep(marker, len(marker.findings), len(marker.gone) // 2)
        else:
            marker = _keep(marker, len(marker.findings) * 3 // 4, 0)
    fields = _fields(marker)
    for record in (*fields["findings"], *fields["gone"]):
        del record["confidence"]  # it moves a little with every document that is added
    content = json.dumps([fields, draw(Links(links.web_url))])
    fingerprint = hashlib.sha256(content.encode()).hexdigest()[:16]
    marker = marker._replace(commits=(links.commit, links.base), fingerprint=fingerprint)
    return marker, f"<!-- interlore:{marker.kind} v1 {_pack(marker)} -->\n{draw(links)}"


def read_marker(body: str) -> Marker | None:
    """The marker at the very start, where no quote or reply can put one. A damaged one keeps only its kind."""
    match = _MARKER.match(body)
    if not match:
        return None
    try:
        data = zlib.decompressobj().decompress(base64.b64decode(match[2]), _MOST_UNPACKED)
        return _from_fields(match[1], json.loads(data))
    except (ValueError, RecursionError, zlib.error):
        return Marker(match[1])


def no_longer_listed(old: Marker | None, findings: Sequence[Finding]) -> list[Finding]:
    if not old:
        return []
    listed = {finding.id for finding in findings}
    return [finding for finding in old.ever_listed if finding.id not in listed]


def _keep(marker: Marker, findings: int, gone: int) -> Marker:
    kept, dropped = marker.findings[:findings], marker.findings[findings:]
    return marker._replace(
        findings=kept,
        gone=marker.gone[:gone],
        unlisted=marker.unlisted + len([finding for finding in dropped if finding.rung != "silent"]),
        cited={finding.id: marker.cited[finding.id] for finding in kept if finding.id in marker.cited},
        baseline=marker.baseline[:MOST_BASELINE],
        items=marker.items[:MOST_ITEMS],
        dismissed=marker.dismissed[:MOST_ITEMS],
    )


def _fields(marker: Marker) -> dict[str, Any]:
    fields = marker._asdict()
    fields["findings"] = list(map(finding_to_json, marker.findings))
    fields["gone"] = list(map(finding_to_json, marker.gone))
    return fields


def _pack(marker: Marker) -> str:
    return base64.b64encode(zlib.compress(json.dumps(_fields(marker), separators=(",", ":")).encode(), 9)).decode()


def _from_fields(kind: str, fields: Any) -> Marker:
    validator("bot/marker")(fields)
    cited = {}
    for finding_id, citations in fields["cited"].items():
        cited[finding_id] = [(path, int(lines), checksum) for path, lines, checksum in citations]
    return Marker(
        kind=kind,
        findings=findings_from_json(fields["findings"]),
        gone=findings_from_json(fields["gone"]),
        unlisted=int(fields["unlisted"]),
        cited=cited,
        baseline=fields["baseline"],
        from_fork=fields["from_fork"],
        closed=fields["closed"],
        reply_to=fields["reply_to"],
        renamed=[(old, new) for old, new in fields.get("renamed", ())],
        corrected=fields.get("corrected", ()),
        items=fields.get("items", ()),
        dismissed=fields.get("dismissed", ()),
        commits=tuple(fields["commits"]),
        fingerprint=fields["fingerprint"],
    )
