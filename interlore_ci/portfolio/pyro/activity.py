"""A project's size and pace, from the git history at its path."""

import os

from interlore_ci.portfolio.pyro.history import Activity
from interlore_ci.repo.git import Git

DAY = 24 * 60 * 60


def git_activity(path: str) -> Activity:
    """Unknown where the folder has gone, is no repository, or is a shallow clone."""
    folder = os.path.expanduser(path)
    if not os.path.isabs(folder) or not os.path.isdir(folder):
        return Activity()
    git = Git(folder)
    shallow, _, prefix = (git.maybe("rev-parse", "--is-shallow-repository", "--show-prefix") or "").partition("\n")
    if shallow != "false":
        return Activity()
    # A project in a folder of a larger repository has only that folder's commits.
    paths = ["."] if prefix else []
    log = git.maybe("log", "--no-show-signature", "--format=%at", "--", *paths) or ""
    times = sorted(map(int, log.split()))
    if not times:
        return Activity()
    first_week = [time for time in times if time < times[0] + 7 * DAY]
    return Activity(len(times), (times[-1] - times[0]) // DAY, len(first_week))
