"""Our issues and drafts on GitHub. Their markers are the truth about what was raised."""

from collections.abc import Callable, Sequence
from datetime import datetime, timedelta
from functools import partial
from typing import Any, NamedTuple, Self

from interlore_ci.bot.markers import ClosedFor, Draw, Marker, compose, read_marker
from interlore_ci.bot.run import Run
from interlore_ci.bot.texts import closed_text
from interlore_ci.formats.markdown import Links
from interlore_ci.github.authors import ACTIONS_LOGIN
from interlore_ci.github.client import LABEL
from interlore_ci.github.failures import GitHubError
from interlore_ci.github.items import Thread
from interlore_ci.ladder.events import event_about
from interlore_ci.ladder.identity import oldest_id
from interlore_ci.ladder.state import ledger_state
from interlore_ci.model.finding import Event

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
    """Our posts, kept up to date with what this run writes."""

    def __init__(self, run: Run, links: Links, events: Sequence[Event]) -> None:
        self._run, self._links = run, links
        self._state = ledger_state(events)
        self._known = list(self._state.known)
        self._period = _since_first_run(events)
        self.all: list[Post] = []  # oldest first

    @classmethod
    def fetch(cls, run: Run, links: Links, events: Sequence[Event], expect_any: bool) -> Self:
        """List our posts on GitHub. With `expect_any`, look harder before believing that there are none."""
        posts = cls(run, links, events)
        posts.adopt(posts._list(events, expect_any))
        return posts

    def current(self) -> dict[str, Post]:
        """For each subject its oldest open post, else its latest closed one."""
        current = {}
        for post in self.all:
            if post.thread.closed and post.marker.closed != ClosedFor.DUPLICATE:
                current[post.subject] = post
        for post in reversed(self.all):
            if not post.thread.closed:
                current[post.subject] = post
        return current

    def open_numbers(self) -> dict[str, int]:
        """The findings that have an open issue or draft, with its number."""
        numbers = {}
        for subject, post in self.current().items():
            if subject != DIGEST and not post.thread.closed:
                numbers[subject] = post.thread.number
        return numbers

    def interventions(self) -> list[Event]:
        """An event for each finding that a post has listed."""
        events = []
        for post in self.all:
            time, author = post.thread.created, post.thread.author.login
            for finding in post.marker.ever_listed:
                events.append(event_about(finding, "intervention", time, post.marker.kind, post.where, author))
        return events

    def adopt(self, threads: Sequence[Thread]) -> None:
        """Take in those of the threads that are ours."""
        for thread in sorted(set(threads)):
            marker = read_marker(thread.body)
            if not marker or not (marker.findings or marker.kind == "digest"):
                continue
            is_known = any(post.thread.number == thread.number for post in self.all)
            if is_known or not self._run.authors.is_us(thread.author):
                continue
            if marker.kind != "digest":
                marker = self._with_oldest_id(marker)
            self.all.append(Post(thread, marker))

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
        done = self._run.write(f"{verb} #{post.thread.number}", send)
        if done:
            closed = {"": post.thread.closed, "open": "", "closed": self._run.session.now()}[state]
            self.all[self.all.index(post)] = Post(post.thread._replace(closed=closed), marker)
        return done

    def close(self, post: Post, cause: ClosedFor | str, because: ClosedFor | str, state_reason: str) -> bool:
        """The marker takes `cause` in the same call, which tells our closings from a person's."""
        text = closed_text(because, post.thread.body.partition("-->")[2])
        return self.edit(post, post.marker._replace(closed=cause), lambda _: text, "closed", state_reason)

    def close_duplicates(self) -> None:
        """Close all but the oldest open post of each subject. Two runs can race past the duplicate check."""
        current = self.current()
        for post in list(self.all):
            if not post.thread.closed and post != current[post.subject]:
                because = f"it repeats #{current[post.subject].thread.number}"
                self.close(post, ClosedFor.DUPLICATE, because, "not_planned")

    def _list(self, events: Sequence[Event], expect_any: bool) -> list[Thread]:
        github, authors = self._run.github, self._run.authors
        if authors.stated_login:
            return github.threads(creator=authors.stated_login, **self._period)
        # An App's login can only be learned from its posts: by the ledger, by our label, or by reading the newest.
        logins = {event.actor for event in events if event.kind == "intervention"}
        logins |= {ACTIONS_LOGIN, authors.token_login or ""}
        threads = self._threads_by(logins)
        threads += github.threads(limit=NEWEST, labels=[LABEL])
        if expect_any and not authors.token_login and not self._authors_of(threads):
            threads += github.threads(limit=NEWEST)
        return threads + self._threads_by(self._authors_of(threads) - logins)

    def _threads_by(self, logins: set[str]) -> list[Thread]:
        threads = []
        for login in sorted(logins - {""}):
            threads += self._run.github.threads(creator=login, **self._period)
        return threads

    def _authors_of(self, threads: Sequence[Thread]) -> set[str]:
        """The logins under which we posted these threads."""
        logins = set()
        for thread in threads:
            if read_marker(thread.body) and self._run.authors.is_us(thread.author):
                logins.add(thread.author.login)
        return logins

    def _with_oldest_id(self, marker: Marker) -> Marker:
        """The marker under its finding's oldest id: racing runs on two wordings of one finding give it two."""
        first = marker.findings[0]
        oldest = oldest_id(first, self._known, self._state)
        self._known.append((oldest, first.candidate.signature))
        findings = [finding._replace(id=oldest) for finding in marker.findings]
        return marker._replace(findings=findings, cited={oldest: marker.cited.get(first.id, ())})


def _since_first_run(events: Sequence[Event]) -> dict[str, Any]:
    """A filter for listings. Other workflows post under the same login, and may have done so for years before us."""
    times = [event.time for event in events if event.kind == "baseline"]
    if not times:
        return {}
    return {"since": datetime.fromisoformat(min(times)) - timedelta(days=1)}
