"""Our issues and drafts on GitHub. Their markers are the truth about what was raised."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from interlore_ci.bot.markers import Draw, Marker, compose, no_longer_listed, read_marker
from interlore_ci.bot.run import Run
from interlore_ci.bot.texts import closed_text
from interlore_ci.formats.markdown import Links
from interlore_ci.github.authors import ACTIONS_LOGIN
from interlore_ci.github.client import LABEL
from interlore_ci.github.failures import GitHubError
from interlore_ci.github.items import Thread
from interlore_ci.ladder.events import event_about
from interlore_ci.ladder.identity import identify
from interlore_ci.ladder.state import ledger_state
from interlore_ci.model.finding import DUPLICATE, Event

DIGEST = "digest"  # the subject of the standing digest issue
NEWEST = 1000  # how many of anyone's issues we read when we do not know our own login


class Post(NamedTuple):
    thread: Thread
    marker: Marker

    @property
    def subject(self) -> str:
        return DIGEST if self.marker.kind == "digest" else self.marker.findings[0].id

    @property
    def where(self) -> str:
        return f"{'pull' if self.thread.is_pull else 'issue'}/{self.thread.number}"


class Posts:
    """Making one lists them."""

    def __init__(self, run: Run, links: Links, events: Sequence[Event], expect_any: bool) -> None:
        self._run, self._links = run, links
        self._known = list(ledger_state(events).known)
        self.all: list[Post] = []  # oldest first
        self.adopt(self._list(events, expect_any))

    def current(self) -> dict[str, Post]:
        """For each subject its oldest open post, else its latest closed one."""
        closed = {post.subject: post for post in self.all if post.thread.closed and post.marker.closed != DUPLICATE}
        return closed | {post.subject: post for post in reversed(self.all) if not post.thread.closed}

    def open_numbers(self) -> dict[str, int]:
        """The findings that have an open issue or draft, with its number."""
        posts = self.current().items()
        return {subject: post.thread.number for subject, post in posts if subject != DIGEST and not post.thread.closed}

    def interventions(self) -> list[Event]:
        return [
            event_about(f, "intervention", post.thread.created, post.marker.kind, post.where, post.thread.author.login)
            for post in self.all
            for f in no_longer_listed(post.marker, ())
        ]

    def adopt(self, threads: Sequence[Thread]) -> None:
        """Take in those of the threads that are ours."""
        for thread in sorted(set(threads)):
            marker = read_marker(thread.body)
            if not marker or not (marker.findings or marker.kind == "digest"):
                continue
            if all(post.thread.number != thread.number for post in self.all) and self._run.authors.is_us(thread.author):
                self.all.append(Post(thread, marker if marker.kind == "digest" else self._with_oldest_id(marker)))

    def create(
        self, marker: Marker, draw: Draw, send: Callable[[str], Thread], look: Callable[[], list[Thread]] | None = None
    ) -> None:
        """Sends it once. GitHub can do the work and still answer 502, so then `look` lists where it would be."""
        marker, body = compose(marker, draw, self._links)
        try:
            self.all.append(Post(send(body), marker))
        except GitHubError as error:
            if error.may_have_succeeded:
                self.adopt(look() if look else self._run.github.threads(limit=100))
            if all(post.marker.fingerprint != marker.fingerprint for post in self.all):
                raise

    def create_issue(self, title: str, marker: Marker, draw: Draw) -> None:
        if all(post.thread.is_pull for post in self.all):
            self._run.github.create_label()
        self.create(marker, draw, partial(self._run.github.create_issue, title))

    def edit(self, post: Post, marker: Marker, draw: Draw, state: str = "", state_reason: str = "") -> bool:
        """Writes only if the text, the marker or the state differs. False if that failed."""
        marker, body = compose(marker, draw, self._links)
        if marker.fingerprint == post.marker.fingerprint and not state:
            return True
        verb = {"": "update", "open": "reopen", "closed": "close"}[state]
        send = partial(self._run.github.edit_thread, post.thread, body, state, state_reason)
        if done := self._run.write(f"{verb} #{post.thread.number}", send):
            closed = {"": post.thread.closed, "open": "", "closed": self._run.session.now()}[state]
            self.all[self.all.index(post)] = Post(post.thread._replace(closed=closed), marker)
        return done

    def close(self, post: Post, cause: str, because: str, state_reason: str) -> bool:
        """The marker takes `cause` in the same call, which tells our closings from a person's."""
        text = closed_text(because, post.thread.body.partition("-->")[2])
        return self.edit(post, post.marker._replace(closed=cause), lambda _: text, "closed", state_reason)

    def close_duplicates(self) -> None:
        """Two runs can race past the duplicate check. The older post stays."""
        current = self.current()
        for post in [post for post in self.all if not post.thread.closed and post != current[post.subject]]:
            self.close(post, DUPLICATE, f"it repeats #{current[post.subject].thread.number}", "not_planned")

    def _list(self, events: Sequence[Event], expect_any: bool) -> list[Thread]:
        github, authors = self._run.github, self._run.authors
        if authors.stated_login:
            return github.threads(creator=authors.stated_login)
        # An App's login can only be learned from its posts: by the ledger, by our label, or by reading the newest.
        logins = {ACTIONS_LOGIN, authors.token_login, *(e.actor for e in events if e.kind == "intervention")}
        threads = [thread for login in sorted(filter(None, logins)) for thread in github.threads(creator=login)]
        threads += github.threads(limit=NEWEST, labels=[LABEL])
        if expect_any and not authors.token_login and not self._authors_of(threads):
            threads += github.threads(limit=NEWEST)
        learned = sorted(self._authors_of(threads) - logins)
        return threads + [thread for login in learned for thread in github.threads(creator=login)]

    def _authors_of(self, threads: Sequence[Thread]) -> set[str]:
        return {t.author.login for t in threads if read_marker(t.body) and self._run.authors.is_us(t.author)}

    def _with_oldest_id(self, marker: Marker) -> Marker:
        """Racing runs on two wordings of one finding give it two ids."""
        first = marker.findings[0]
        oldest = identify(first.candidate.signature, self._known, first.id)
        self._known.append((oldest, first.candidate.signature))
        findings = [finding._replace(id=oldest) for finding in marker.findings]
        return marker._replace(findings=findings, cited={oldest: marker.cited.get(first.id, ())})
