"""What we use of GitHub's comments, issues and pull requests."""

from datetime import datetime, timedelta
from typing import NamedTuple

from github.Issue import Issue
from github.IssueComment import IssueComment
from github.NamedUser import NamedUser
from github.Organization import Organization
from github.PullRequest import PullRequest

from interlore_ci.model.finding import format_time

_SAME_MOMENT = timedelta(seconds=2)  # GitHub can stamp a new comment as updated just after it was created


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
        body=comment.body or "",
        created=_time(comment.created_at),
        edited=comment.updated_at - comment.created_at > _SAME_MOMENT,
        insider=comment.author_association in ("OWNER", "MEMBER", "COLLABORATOR"),
    )


def thread_from(item: Issue | PullRequest) -> Thread:
    is_pull = item.html_url.split("/")[-2] == "pull"
    closed = state_reason = ""
    if item.state == "closed":
        closed = _time(item.closed_at or item.updated_at)
    # Asking for a field that the listing left out would fetch the whole item.
    if closed and not is_pull and isinstance(item, Issue):
        state_reason = item.state_reason or ""
    return Thread(
        number=item.number,
        is_pull=is_pull,
        author=account(item.user),
        body=item.body or "",
        created=_time(item.created_at),
        updated=_time(item.updated_at),
        closed=closed,
        state_reason=state_reason,
    )


def _time(moment: datetime | None) -> str:
    if not moment:
        return ""
    return format_time(moment)
