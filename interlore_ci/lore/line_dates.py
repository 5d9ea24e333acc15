"""When each line of a file was committed."""

from datetime import UTC, datetime

from interlore_ci.model.finding import TIME_FORMAT
from interlore_ci.repo.git import Git


def line_times(git: Git, path: str) -> dict[int, str]:
    """By line number in the work tree, in UTC. Lines that are not committed are left out."""
    # Someone's blame.ignoreRevsFile may not exist here, and must not move our dates if it does.
    blame = git.maybe("blame", "--incremental", "-w", "-M", "--no-textconv", "--ignore-revs-file=", "--", path)
    commits: dict[str, str] = {}
    hunks = []
    header = True
    for line in (blame or "").split("\n"):
        name, _, value = line.partition(" ")
        if header and line:
            _, start, count = map(int, value.split())
            hunks.append((name, range(start, start + count)))
        elif name == "author-time":
            commits[hunks[-1][0]] = datetime.fromtimestamp(min(int(value), 2**32), UTC).strftime(TIME_FORMAT)
        header = name == "filename"
    return {line: commits[commit] for commit, lines in hunks if commit.strip("0") for line in lines}
