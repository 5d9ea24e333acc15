"""Fills the cache from several processes. Whatever they fail to do, the run then does itself."""

import gc
import os
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import chain

from interlore_ci.repo.cache import Cache, Entries
from interlore_ci.repo.workspace import Workspace

DOCUMENTS_A_WORKER = 50  # fewer are read sooner than a process starts and warms up
MOST_WORKERS = 4
BATCH = 20

Read = Callable[[Sequence[str]], object]
_job: tuple[Workspace, Read]  # set in each worker


def read_ahead(workspace: Workspace, paths: Sequence[str], read: Read) -> None:
    """Call `read` for each batch of paths, with progress, and keep what it puts into the cache.

    `read` may be pickled, for a worker.
    """
    batches = [paths[start : start + BATCH] for start in range(0, len(paths), BATCH)]
    workers = _workers_for(paths)
    if workers > 1:
        with suppress(Exception):  # the run meets a worker's fault again, and reports it then
            _read_in_workers(workspace, batches, read, workers)
            return
    for batch in _with_progress(workspace, batches):
        read(batch)


def _workers_for(paths: Sequence[str]) -> int:
    processors = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    return min(processors, len(paths) // DOCUMENTS_A_WORKER, MOST_WORKERS)


def _start_method() -> str:
    """A forked worker is ready at once, but forking is safe only on Linux and without threads."""
    return "fork" if sys.platform == "linux" and threading.active_count() == 1 else "spawn"


def _with_progress(workspace: Workspace, batches: Sequence[Sequence[str]]) -> Iterator[Sequence[str]]:
    for number, _ in enumerate(workspace.progress(list(chain.from_iterable(batches)))):
        if number % BATCH == 0:
            yield batches[number // BATCH]


def _read_in_workers(workspace: Workspace, batches: Sequence[Sequence[str]], read: Read, workers: int) -> None:
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    workspace.close()  # a child must not share the connection to the cache, or the pipe to git
    with ProcessPoolExecutor(workers, get_context(_start_method()), _start_worker, (workspace, read)) as pool:
        results = pool.map(_read_batch, batches)
        for _ in _with_progress(workspace, batches):
            entries, parsed = next(results)
            workspace.cache.absorb(entries)
            workspace.parsed |= parsed


def _start_worker(workspace: Workspace, read: Read) -> None:
    import signal

    global _job
    _job = (workspace, read)
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends a worker without a traceback
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    gc.freeze()  # collecting the parent's objects would copy their pages
    workspace.cache = Cache(None)


def _exit_with_parent() -> None:
    """The workers of a pool would otherwise outlive a run that is killed."""
    from multiprocessing import parent_process

    parent = parent_process()
    if parent:
        parent.join()
        os._exit(1)


def _read_batch(paths: Sequence[str]) -> tuple[Entries, set[str]]:
    """The new cache entries, and the paths that were parsed for them."""
    workspace, read = _job
    read(paths)
    return workspace.cache.take(), workspace.parsed.intersection(paths)
