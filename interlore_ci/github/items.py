"""What we use of GitHub's comments, issues and pull requests."""

from datetime import datetime
from typing import NamedTuple

from github.Issue import Issue
from github.IssueComment import IssueComment
from github.NamedUser import NamedUser
from github.Organization import Organization
from github.PullRequest import PullRequest

from interlore_ci.model.finding import format_time


class Account(NamedTuple):
    login: str  # empty for a deleted account
    is_bot: bool = False


class Comment(NamedTuple):
    id: int
    thread: int  # the number of its issue or pull request
    author: Account
    body: str
    created: str
    edited: bool
    insider: bool = False  # GitHub's hint that the author belongs to the project; it proves no permission


class Thread(NamedTuple):
    """An issue or a pull request."""

    number: int
    is_pull: bool
    author: Account
    body: str
    created: str
    updated: str
    closed: str = ""  # when; empty while it is open
    state_reason: str = ""


class Closing(NamedTuple):
    by: Account
    merged: bool


def account(user: NamedUser | Organization | None) -> Account:
    if not user:
        return Account("")
    return Account(user.login, user.type == "Bot")


def comment_from(comment: IssueComment) -> Comment:
    return Comment(
        id=comment.id,
        thread=int(comment.issue_url.rpartition("/")[2]),
        author=account(comment.user),
        body=_listed(comment, "body"),
        created=_time(comment.created_at),
        edited=comment.updated_at != comment.created_at,
        insider=_listed(comment, "author_association") in ("OWNER", "MEMBER", "COLLABORATOR"),
    )


def thread_from(item: Issue | PullRequest) -> Thread:
    closed = ""
    if item.state == "closed":
        closed = _time(item.closed_at or item.updated_at)
    return Thread(
        number=item.number,
        is_pull=item.html_url.split("/")[-2] == "pull",
        author=account(item.user),
        body=_listed(item, "body"),
        created=_time(item.created_at),
        updated=_time(item.updated_at),
        closed=closed,
        state_reason=_listed(item, "state_reason"),
    )


def _listed(item: Issue | PullRequest | IssueComment, name: str) -> str:
    """A field that a listing may leave out. PyGithub's public ways to read one then fetch the whole item."""
    return str(item._rawData.get(name) or "")


def _time(moment: datetime | None) -> str:
    if not moment:
        return ""
    return format_time(moment)
