"""The branch and the draft pull request for a fix that only adds text."""

from contextlib import suppress
from functools import partial

from interlore_ci.bot.markers import Draw, Marker
from interlore_ci.bot.posts import Post, Posts
from interlore_ci.bot.run import Run
from interlore_ci.bot.texts import title
from interlore_ci.documents.edit import add_to_section
from interlore_ci.github.failures import GitHubError
from interlore_ci.model.errors import InterloreError
from interlore_ci.model.finding import Addition, Finding
from interlore_ci.repo.commits import build_commit
from interlore_ci.repo.snapshot import Snapshot

BRANCH_PREFIX = "interlore/"


class DraftBranch:
    def __init__(self, run: Run, snapshot: Snapshot, finding_id: str) -> None:
        self._run, self._snapshot = run, snapshot
        self._branch = BRANCH_PREFIX + finding_id
        self._ref = f"refs/heads/{self._branch}"

    def open(self, posts: Posts, finding: Finding, addition: Addition, marker: Marker, draw: Draw) -> None:
        run = self._run
        look = partial(run.github.open_pulls, run.job.repository, self._branch)
        posts.adopt(look())
        if finding.id in posts.open_numbers():
            return
        base, tip = run.default_branch, run.remote.tip(self._ref)
        if tip and not run.remote.is_ours(tip):
            raise InterloreError(f"the branch {self._branch} has someone's commits; delete it to get a new draft")
        self._push(finding, addition, tip)
        try:
            posts.create(
                marker, draw, lambda body: run.github.create_draft(title(finding), body, self._branch, base), look
            )
        except GitHubError as error:
            # Deleting the branch would close a pull request that did open, here or in a racing run.
            if not error.may_have_succeeded and not error.already_exists:
                self.delete()
            raise

    def is_untouched(self) -> bool:
        tip = self._run.remote.tip(self._ref)
        return bool(tip and self._run.remote.is_ours(tip))

    def refresh(self, post: Post, finding: Finding, addition: Addition) -> bool:
        """Follow the base and the evidence. False if the draft is no longer ours to change."""
        run, remote = self._run, self._run.remote
        tip = remote.tip(self._ref)
        if not tip or not remote.is_ours(tip):
            return False
        if remote.git.blob(f"{tip}:{addition.path}") == self._content(addition):
            return True
        return run.write(f"update the branch of #{post.thread.number}", lambda: self._push(finding, addition, tip))

    def delete(self) -> None:
        """Delete the branch, if it holds nothing but our commit. A branch that stays behind does no harm."""
        with suppress(InterloreError):
            tip = self._run.remote.tip(self._ref)
            if tip and self._run.remote.is_ours(tip):
                self._run.remote.move(self._ref, tip, None)

    def _content(self, addition: Addition) -> bytes:
        if addition.section is None:
            return addition.text.encode()
        old = self._snapshot.tree.read(addition.path) or b""
        return add_to_section(old, addition.section, addition.text, addition.path)

    def _push(self, finding: Finding, addition: Addition, tip: str | None) -> None:
        remote, files = self._run.remote, {addition.path: self._content(addition)}
        remote.move(self._ref, tip, build_commit(remote.git, self._run.head, files, f"{title(finding)}\n"))
