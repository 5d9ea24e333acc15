"""Where a repository can be read on the web."""

import re
from typing import NamedTuple
from urllib.parse import quote, urlsplit

_SCP_STYLE = re.compile(r"(?:[^/]{1,200}@)?([^/:@]{2,253}):(?!//)/?(.{1,1000})")
_HOST = re.compile(r"[a-z0-9-]{1,63}(?:\.[a-z0-9-]{1,63}){1,10}")
_COMMIT = re.compile(r"[0-9a-f]{40}(?:[0-9a-f]{24})?")


class Layout(NamedTuple):
    """How a forge links to lines. Each asks for the source view, since rendered Markdown has no line anchors."""

    folder: str
    anchor: str


_GITHUB = Layout("blob", "?plain=1#L{line}-L{end}")
_GITEA = Layout("src/commit", "?display=source#L{line}-L{end}")
_BY_HOST_WORD = {
    "gitlab": Layout("-/blob", "?plain=1#L{line}-{end}"),
    "bitbucket": Layout("src", "?fileviewer=file-view-default#lines-{line}:{end}"),
    "codeberg": _GITEA,
    "gitea": _GITEA,
    "forgejo": _GITEA,
}


class FileLinks(NamedTuple):
    """A link is the prefix, the quoted path, and the anchor with its lines filled in."""

    prefix: str
    anchor: str = "#L{line}"

    def to_file(self, path: str) -> str:
        return self.prefix + quote(path, errors="surrogateescape")

    def to_lines(self, path: str, line: int, end_line: int) -> str:
        return self.to_file(path) + self.anchor.format(line=line, end=end_line)


def web_url(remote: str) -> str | None:
    """The page of a git remote, without any user, password or query. None for a folder or an SSH alias."""
    if scp := _SCP_STYLE.fullmatch(remote):
        remote = f"ssh://{scp[1]}/{scp[2]}"
    try:
        parts = urlsplit(remote)
        host, port = parts.hostname or "", parts.port
    except ValueError:
        return None
    path = parts.path.strip("/").removesuffix(".git")
    # An @ in the path is the end of a password that holds a slash.
    if parts.scheme not in ("http", "https", "ssh", "git") or not _HOST.fullmatch(host) or not path or "@" in path:
        return None
    on_web = parts.scheme.startswith("http")
    site = f"{parts.scheme}://{host}{f':{port}' if port else ''}" if on_web else f"https://{host.removeprefix('ssh.')}"
    return f"{site}/{quote(path, safe='/%~', errors='replace')}"


def forge_links(remote: str | None, commit: str | None) -> FileLinks | None:
    """Links to the files of a commit. An unknown host is taken for GitHub Enterprise."""
    url = web_url(remote or "")
    if not url or not commit or not _COMMIT.fullmatch(commit) or "/_git/" in url or "dev.azure.com/" in url:
        return None
    words = re.split(r"[.-]", urlsplit(url).hostname or "")
    layout = next((_BY_HOST_WORD[word] for word in words if word in _BY_HOST_WORD), _GITHUB)
    return FileLinks(f"{url}/{layout.folder}/{commit}/", layout.anchor)
