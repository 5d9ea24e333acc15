"""Fills the index from several processes. Whatever they fail to do, the run then does itself."""

import gc
import os
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from interlore_ci.repo.cache import Cache
from interlore_ci.repo.workspace import Workspace

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

DOCUMENTS_A_WORKER = 50  # fewer are read sooner than a process starts and warms up
MOST_WORKERS = 4
BATCH = 20


def read_ahead(workspace: Workspace, paths: Sequence[str], read: Callable[[Sequence[str]], object]) -> None:
    """Call `read` for each batch of paths, and keep what it puts into the index."""
    # Workers inherit the run by fork, which is safe only on Linux and without threads.
    if sys.platform != "linux" or threading.active_count() > 1:
        return
    count = min(len(os.sched_getaffinity(0)), len(paths) // DOCUMENTS_A_WORKER, MOST_WORKERS)
    if count < 2:
        return
    import multiprocessing

    workspace.close()  # a child must not share the connection to the index, or the pipe to git
    context = multiprocessing.get_context("fork")
    receivers: list[Connection] = []
    with suppress(OSError):
        for number in range(count):
            receiver, sender = context.Pipe(duplex=False)
            receivers.append(receiver)
            with sender:
                share = (workspace, paths[number::count], read, sender, receivers)
                context.Process(target=_work, args=share, daemon=True).start()
    for _ in zip(workspace.progress(paths), _collect(workspace, receivers), strict=False):
        pass


def _work(
    workspace: Workspace,
    paths: Sequence[str],
    read: Callable[[Sequence[str]], object],
    sender: "Connection",
    receivers: Sequence["Connection"],
) -> None:
    for receiver in receivers:
        receiver.close()  # so that a send fails once the parent is gone
    gc.freeze()  # collecting the parent's objects would copy their pages
    workspace.cache = Cache(None)
    with suppress(Exception, KeyboardInterrupt):  # the parent meets the same fault, and reports it
        for start in range(0, len(paths), BATCH):
            batch = paths[start : start + BATCH]
            read(batch)
            sender.send((workspace.cache.take(), workspace.parsed.intersection(batch), len(batch)))
    workspace.close()


def _collect(workspace: Workspace, receivers: list["Connection"]) -> Iterator[int]:
    from multiprocessing.connection import wait

    while receivers:
        ready = wait(receivers)
        for receiver in [each for each in receivers if each in ready]:
            try:
                entries, parsed, count = receiver.recv()
            except (EOFError, OSError):
                receivers.remove(receiver)
                continue
            workspace.cache.absorb(entries)
            workspace.parsed |= parsed
            yield from range(count)
