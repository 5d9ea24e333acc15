"""The standing digest issue of the default branch."""

import zlib
from collections.abc import Sequence
from functools import partial

from interlore_ci.bot.citations import cite
from interlore_ci.bot.markers import MOST_FINDINGS, MOST_ITEMS, ClosedFor, Marker, no_longer_listed
from interlore_ci.bot.posts import DIGEST, Post, Posts
from interlore_ci.bot.run import Run
from interlore_ci.bot.texts import DIGEST_TITLE, Digest, digest_text, standing_notes
from interlore_ci.ladder.state import LedgerState
from interlore_ci.model.finding import Finding
from interlore_ci.model.result import Counts
from interlore_ci.repo.snapshot import Snapshot


def redraw_digest_issue(
    run: Run, snapshot: Snapshot, posts: Posts, findings: Sequence[Finding], state: LedgerState, counts: Counts
) -> None:
    """Keep the issue open while there is something to say. If someone closed it, only news opens it again."""
    post, tracked = posts.current().get(DIGEST), posts.open_numbers()
    dismissed = _dismissed(post) if post else set()
    shown = [finding for finding in findings if finding.rung != "silent"]
    shown.sort(key=lambda finding: _item(finding) in dismissed)
    # By rung too, since a dry run opens nothing.
    listed = [finding for finding in shown if finding.id not in tracked and finding.rung not in ("issue", "draft")]
    # A rule that went stale is off without anyone having chosen that, which is worth an issue by itself.
    needed = bool(listed or counts.stale_rules)
    if not post and not needed:
        return
    items = {_item(finding) for finding in listed}
    items.update(f"rule {number}" for number in range(counts.stale_rules))
    kept = sorted(items)[:MOST_ITEMS]
    notes = standing_notes(counts, state.demoted) if needed else []
    draw = partial(digest_text, Digest(shown, on_pull=False, tracked=tracked, notes=notes))
    marker = Marker(
        "digest",
        listed,
        no_longer_listed(post.marker if post else None, listed),
        cited={finding.id: cite(snapshot, finding) for finding in reversed(listed[:MOST_FINDINGS])},
        baseline=sorted(state.baseline),
        items=kept,
        dismissed=sorted(dismissed & items),
    )
    if not post:
        run.write("open the digest issue", partial(posts.create_issue, DIGEST_TITLE, marker, draw))
    elif post.thread.closed and not post.marker.closed and dismissed.issuperset(kept):
        posts.edit(post, marker, draw)
    elif needed and post.thread.closed:
        posts.edit(post, marker, draw, "open")
    elif needed:
        posts.edit(post, marker, draw)
    elif post.marker.closed:
        posts.edit(post, marker._replace(closed=ClosedFor.EMPTY), draw)
    else:
        posts.edit(post, marker._replace(closed=ClosedFor.EMPTY), draw, "closed", "completed")


def _dismissed(post: Post) -> set[str]:
    """The items that were in the issue when someone else last closed it."""
    marker = post.marker
    if post.thread.closed and not marker.closed:
        return {*marker.items, *map(_item, marker.findings)}
    return set(marker.dismissed)


def _item(finding: Finding) -> str:
    """The same conflict in another document is news."""
    return f"{zlib.crc32(ascii((finding.id, finding.place.path)).encode()):08x}"
