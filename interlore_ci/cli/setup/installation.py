"""This copy of interlore: the files that it ships, and where it came from."""

import json
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from interlore_ci.repo.git import Git

_PACKAGE = Path(__file__).resolve().parents[2]


class Source(NamedTuple):
    """A git repository that holds this project, and a revision in it."""

    url: str
    rev: str


def shipped(path: str) -> str:
    """A file of ci/, hooks/ or skills/. A wheel holds them inside the package; a checkout, beside it."""
    in_wheel = _PACKAGE / "shipped"
    return ((in_wheel if in_wheel.is_dir() else _PACKAGE.parent) / path).read_text(encoding="utf-8")


def installed_from() -> Source | None:
    """None where the installer recorded no repository, as for a wheel."""
    from importlib import metadata  # slow to import, and `status` needs only `shipped`
    from urllib.request import url2pathname

    try:
        record = json.loads(metadata.distribution("interlore-ci").read_text("direct_url.json") or "{}")
    except metadata.PackageNotFoundError:
        record = {}
    url, commit = record.get("url", _PACKAGE.parent.as_uri()), record.get("vcs_info", {}).get("commit_id")
    if url.startswith("file:"):
        return checkout_source(Path(url2pathname(urlsplit(url).path)), commit or "HEAD")
    return Source(without_credentials(url), commit) if commit else None


def checkout_source(folder: Path, revision: str) -> Source | None:
    """A remote of that checkout that has the commit, since others can reach it; else the checkout itself."""
    git = Git(folder)
    commit = git.commit(revision) if folder.is_dir() else None
    # The folder may be a site-packages inside somebody else's repository.
    if not commit or git.maybe("rev-parse", "--show-prefix") or not git.maybe("ls-tree", commit, _PACKAGE.name):
        return None
    for remote in sorted(git.text("remote").split(), key=lambda name: name != "origin"):
        if git.text("for-each-ref", "--count=1", "--contains", commit, f"refs/remotes/{remote}/"):
            return Source(without_credentials(git.text("config", f"remote.{remote}.url")), commit)
    return Source(folder.as_uri(), commit)


def without_credentials(url: str) -> str:
    parts = urlsplit(url)
    return parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl() if parts.scheme.startswith("http") else url
