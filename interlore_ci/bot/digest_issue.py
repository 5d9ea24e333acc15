"""The standing digest issue of the default branch."""

from collections.abc import Sequence
from functools import partial

from interlore_ci.bot.citations import cite
from interlore_ci.bot.markers import MOST_FINDINGS, ClosedFor, Marker, no_longer_listed
from interlore_ci.bot.posts import DIGEST, Posts
from interlore_ci.bot.run import Run
from interlore_ci.bot.texts import DIGEST_TITLE, Digest, digest_text, standing_notes
from interlore_ci.ladder.state import LedgerState
from interlore_ci.model.finding import Finding
from interlore_ci.model.result import Counts
from interlore_ci.repo.snapshot import Snapshot


def redraw_digest_issue(
    run: Run, snapshot: Snapshot, posts: Posts, findings: Sequence[Finding], state: LedgerState, counts: Counts
) -> None:
    """Keep the issue open while there is something to say. If a person closed it, it is updated but stays closed."""
    post, tracked = posts.current().get(DIGEST), posts.open_numbers()
    shown = [finding for finding in findings if finding.rung != "silent"]
    # By rung too, since a dry run opens nothing.
    listed = [finding for finding in shown if finding.id not in tracked and finding.rung not in ("issue", "draft")]
    # A rule that went stale is off without anyone having chosen that, which is worth an issue by itself.
    needed = bool(listed or counts.stale_rules)
    if not post and not needed:
        return
    notes = standing_notes(counts, state.demoted) if needed else []
    draw = partial(digest_text, Digest(shown, on_pull=False, tracked=tracked, notes=notes))
    marker = Marker(
        "digest",
        listed,
        no_longer_listed(post.marker if post else None, listed),
        cited={finding.id: cite(snapshot, finding) for finding in reversed(listed[:MOST_FINDINGS])},
        baseline=sorted(state.baseline),
    )
    if not post:
        run.write("open the digest issue", partial(posts.create_issue, DIGEST_TITLE, marker, draw))
    elif post.thread.closed and not post.marker.closed:
        posts.edit(post, marker, draw)
    elif needed and post.thread.closed:
        posts.edit(post, marker, draw, "open")
    elif needed:
        posts.edit(post, marker, draw)
    elif post.marker.closed:
        posts.edit(post, marker._replace(closed=ClosedFor.EMPTY), draw)
    else:
        posts.edit(post, marker._replace(closed=ClosedFor.EMPTY), draw, "closed", "completed")
