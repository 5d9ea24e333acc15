"""What git's history says about the sources: when each line was committed, and who has committed."""

from datetime import UTC, datetime

from interlore_ci.model.finding import TIME_FORMAT
from interlore_ci.repo.git import Git


def line_times(git: Git, path: str) -> dict[int, str]:
    """When each line of the work tree's file was committed, in UTC. Lines that are not committed are left out."""
    # Someone's blame.ignoreRevsFile may not exist here, and must not move our dates if it does.
    blame = git.maybe("blame", "--incremental", "-w", "-M", "--no-textconv", "--ignore-revs-file=", "--", path) or ""
    commit_times: dict[str, str] = {}
    line_commits: dict[int, str] = {}
    commit = ""  # of the hunk that is being read
    for line in blame.split("\n"):
        name, _, value = line.partition(" ")
        if not commit and line:
            commit = name
            _, start, count = map(int, value.split())
            line_commits |= dict.fromkeys(range(start, start + count), commit)
        elif name == "author-time":
            commit_times[commit] = datetime.fromtimestamp(min(int(value), 2**32), UTC).strftime(TIME_FORMAT)
        elif name == "filename":
            commit = ""
    times = {}
    for number, commit in line_commits.items():
        if commit.strip("0"):  # git gives lines that are not committed an id of zeros
            times[number] = commit_times[commit]
    return times


def authors(git: Git) -> set[str]:
    """The name of every author, committer and co-author."""
    names = "%an%n%aN%n%cn%n%(trailers:key=Co-authored-by,valueonly)"
    log = git.maybe("log", "--no-show-signature", f"--format={names}", "HEAD", "--") or ""
    return {line.partition("<")[0].strip() for line in set(log.split("\n"))} - {""}
