"""The REST calls of the fake GitHub, with the refusals that the real one is known for."""

import re

from tests.support.fake_github_state import ACTIONS, Repository

ROUTES = []
LONGEST_BODY = 65_536


class RefusalError(Exception):
    def __init__(self, status, message):
        self.status, self.reply = status, {"message": message}


def route(method, path):
    def register(handler):
        prefix = "" if path == "/user" else f"/repos/{Repository.name}"
        ROUTES.append((method, re.compile(prefix + path), handler))
        return handler

    return register


class Api(Repository):
    """Each handler takes the query or the body, then what its path captured."""

    def __init__(self):
        super().__init__()
        self.login = ACTIONS  # whose token it is
        self.scopes = {"issues", "pull-requests"}  # what the token may write
        self.has_issues = self.may_create_pulls = self.has_drafts = self.keeps_labels = True
        self.branch_tip = lambda branch: "0" * 40

    def dispatch(self, method, path, values):
        for verb, pattern, handler in ROUTES:
            if verb == method and (match := pattern.fullmatch(path)):
                if len(values.get("body") or "") > LONGEST_BODY:
                    raise RefusalError(422, "Body is too long (maximum is 65536 characters)")
                return handler(self, values, *(int(part) if part.isdigit() else part for part in match.groups()))
        raise RefusalError(404, "Not Found")

    def need(self, scope):
        if scope not in self.scopes:
            raise RefusalError(403, "Resource not accessible by integration")

    def issue(self, number, write=False):
        if number not in self.issues:
            raise RefusalError(404, "Not Found")
        if write:
            self.need("pull-requests" if "pull_request" in self.issues[number] else "issues")
        return self.issues[number]

    def own_comment(self, comment_id):
        comment = next((comment for comment in self.comments if comment["id"] == comment_id), None)
        self.issue(int(comment["issue_url"].rpartition("/")[2]) if comment else 0, write=True)
        return comment

    def pull(self, issue):
        merged_at = issue["pull_request"]["merged_at"]
        merged = {"merged_at": merged_at, "merged": bool(merged_at), "merged_by": merged_at and issue["closed_by"]}
        return issue | merged | {"url": issue["url"].replace("/issues/", "/pulls/")}

    @route("GET", "/user")
    def get_user(self, _):
        if self.login.endswith("[bot]"):
            raise RefusalError(403, "Resource not accessible by integration")
        return 200, self.user(self.login) | {"user_view_type": "public"}

    @route("GET", "")
    def get_repository(self, _):
        return 200, {"url": f"{self.url}/repos/{self.name}", "default_branch": "main", "has_issues": self.has_issues}

    @route("GET", "/collaborators/([^/]+)/permission")
    def get_permission(self, _, login):
        permission = self.permissions.get(login, "read")
        return 200, {"permission": permission, "role_name": permission, "user": None}

    @route("POST", "/labels")
    def create_label(self, body):
        self.need("issues")
        if body["name"] in self.labels:
            raise RefusalError(422, "Validation Failed")
        self.labels.add(body["name"])
        return 201, body

    @route("GET", "/issues")
    def list_issues(self, query):
        return 200, [
            issue
            for issue in reversed(self.issues.values())
            if query.get("state", "open") in ("all", issue["state"])
            and issue["updated_at"] >= query.get("since", "")
            and query.get("creator") in (None, issue["user"]["login"])
            and ("labels" not in query or {"name": query["labels"]} in issue["labels"])
        ]

    @route("POST", "/issues")
    def create_issue(self, body):
        if not self.has_issues:
            raise RefusalError(410, "Issues has been disabled in this repository.")
        self.need("issues")
        labels = body.get("labels", ()) if self.keeps_labels else ()
        return 201, self.open_issue(body["title"], body["body"], self.login, labels)

    @route("GET", r"/issues/(\d+)")
    def get_issue(self, _, number):
        return 200, self.issue(number)

    @route("PATCH", r"/issues/(\d+)")
    def edit_issue(self, body, number):
        issue = self.issue(number, write=True)
        issue.update({name: body[name] for name in ("title", "body") if name in body}, updated_at=self.tick())
        if (issue["state"], body.get("state")) == ("open", "closed"):
            self.close(number, body.get("state_reason", "completed"), self.login)
        elif (issue["state"], body.get("state")) == ("closed", "open"):
            self.reopen(number)
        return 200, issue

    @route("GET", r"/issues/(\d+)/comments")
    def list_comments(self, _, number):
        return 200, self.comments_on(self.issue(number)["number"])

    @route("GET", "/issues/comments")
    def list_all_comments(self, query):
        found = [comment for comment in self.comments if comment["updated_at"] >= query.get("since", "")]
        return 200, found[:: -1 if "sort" in query and query.get("direction") == "desc" else 1]

    @route("POST", r"/issues/(\d+)/comments")
    def create_comment(self, body, number):
        self.issue(number, write=True)
        return 201, self.comment(number, body["body"], self.login)

    @route("PATCH", r"/issues/comments/(\d+)")
    def edit_comment(self, body, comment_id):
        self.edit(comment := self.own_comment(comment_id), body["body"])
        return 200, comment

    @route("DELETE", r"/issues/comments/(\d+)")
    def delete_comment(self, _, comment_id):
        self.comments.remove(self.own_comment(comment_id))
        return 204, None

    @route("GET", "/pulls")
    def list_pulls(self, query):
        return 200, [
            self.pull(issue)
            for issue in reversed(self.issues.values())
            if "pull_request" in issue
            and query.get("state", "open") in ("all", issue["state"])
            and query.get("head") in (None, issue["head"]["label"])
        ]

    @route("POST", "/pulls")
    def create_pull(self, body):
        self.need("pull-requests")
        if not self.may_create_pulls:
            raise RefusalError(403, "GitHub Actions is not permitted to create or approve pull requests.")
        if body.get("draft") and not self.has_drafts:
            raise RefusalError(422, "Draft pull requests are not supported in this repository.")
        if self.list_pulls({"head": f"o:{body['head']}"})[1]:
            raise RefusalError(422, "A pull request already exists.")
        if not (sha := self.branch_tip(body["head"])):
            raise RefusalError(422, "Validation Failed")
        details = {name: body[name] for name in ("title", "body", "draft")}
        return 201, self.pull(self.open_pull(body["head"], sha, by=self.login, **details))

    @route("GET", r"/pulls/(\d+)")
    def get_pull(self, _, number):
        return 200, self.pull(self.issue(number))

    @route("PATCH", r"/pulls/(\d+)")
    def edit_pull(self, body, number):
        return 200, self.pull(self.edit_issue(body, number)[1])
