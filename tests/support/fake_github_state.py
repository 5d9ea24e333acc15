"""One repository on the fake GitHub: what it holds, and what people do in it."""

from datetime import UTC, datetime, timedelta
from itertools import count

ACTIONS = "github-actions[bot]"


class Repository:
    name = "o/r"

    def __init__(self):
        self.url = ""
        self.issues = {}  # by number; as on GitHub, pull requests are issues too
        self.comments = []
        self.labels = set()
        self.permissions = {"maintainer": "write", "owner": "admin"}  # anyone else can read
        self._comment_ids = count(1000)
        self._latest = datetime.min.replace(tzinfo=UTC)

    def tick(self, seconds=1):
        """GitHub's times are in seconds, so each change gets a second of its own."""
        self._latest = max(self._latest + timedelta(seconds=seconds), datetime.now(UTC).replace(microsecond=0))
        return self._latest.strftime("%Y-%m-%dT%H:%M:%SZ")

    def user(self, login):
        return {"login": login, "id": sum(login.encode()), "type": "Bot" if login.endswith("[bot]") else "User"}

    def open_issue(self, title="A bug", body="", by="visitor", labels=()):
        number, now = len(self.issues) + 1, self.tick()
        self.issues[number] = {
            "id": number,
            "number": number,
            "url": f"{self.url}/repos/{self.name}/issues/{number}",
            "html_url": f"{self.url}/web/{self.name}/issues/{number}",
            "title": title,
            "body": body,
            "user": self.user(by),
            "labels": [{"name": label} for label in labels],
            "state": "open",
            "state_reason": None,
            "created_at": now,
            "updated_at": now,
            "closed_at": None,
            "closed_by": None,
        }
        return self.issues[number]

    def open_pull(self, branch, sha="0" * 40, repository=name, title="A change", body="", by="visitor", draft=False):
        pull = self.open_issue(title, body, by)
        pull["html_url"] = pull["html_url"].replace("/issues/", "/pull/")
        head = {"ref": branch, "sha": sha, "label": f"{repository.partition('/')[0]}:{branch}"}
        pull.update(pull_request={"merged_at": None}, draft=draft, head=head | {"repo": {"full_name": repository}})
        return pull

    def close(self, number, reason="completed", by="maintainer"):
        issue, now = self.issues[number], self.tick()
        issue.update(state="closed", closed_at=now, updated_at=now, closed_by=self.user(by))
        issue["state_reason"] = None if "pull_request" in issue else reason

    def reopen(self, number):
        self.issues[number].update(state="open", state_reason="reopened", closed_at=None, updated_at=self.tick())

    def merge(self, number, by="maintainer"):
        self.close(number, by=by)
        self.issues[number]["pull_request"]["merged_at"] = self.issues[number]["closed_at"]

    def comment(self, number, body, by="maintainer"):
        comment_id, now = next(self._comment_ids), self.tick()
        self.comments.append(
            {
                "id": comment_id,
                "url": f"{self.url}/repos/{self.name}/issues/comments/{comment_id}",
                "issue_url": self.issues[number]["url"],
                "body": body,
                "user": self.user(by),
                "author_association": "MEMBER" if by in self.permissions else "NONE",
                "created_at": now,
                "updated_at": self.tick() if comment_id % 2 else now,  # the two can differ from the start
            }
        )
        return self.comments[-1]

    def edit(self, comment, body):
        comment.update(body=body, updated_at=self.tick(5))

    def comments_on(self, number):
        return [comment for comment in self.comments if comment["issue_url"] == self.issues[number]["url"]]
