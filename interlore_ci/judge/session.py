"""One run's requests to the judge: in parallel, under one deadline, and never paid for twice."""

import os
import time
from collections import deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import suppress
from typing import Any, NamedTuple, Protocol, TypeVar

from interlore_ci.judge.backend import Backend, JudgeError, JudgeUnavailableError, Limits
from interlore_ci.judge.reply_cache import ReplyCache
from interlore_ci.model.document import Notice

T = TypeVar("T")
FAILURES_IN_A_ROW = 3


class Question(NamedTuple):
    prompt: str
    schema: Mapping[str, Any]
    # Takes the reply, and returns the questions that follow from it. Raises JudgeError if the reply is of no use.
    on_reply: Callable[[str], Sequence["Question"]]


class Observer(Protocol):
    """Whoever waits for the run."""

    def allows(self, requests: int, purpose: str = "") -> bool:
        """Asked before a batch of requests is sent. `purpose` is a sentence to show, however few they are."""

    def progress(self, answered: int, total: int) -> None: ...

    def finished(self) -> None: ...


class JudgeSession:
    def __init__(
        self, backend: Backend, limits: Limits, folder: str, warn: Callable[[Notice], None], observer: Observer | None
    ) -> None:
        self.limits = limits
        self.complete = True  # every question was answered
        self.out_of_time = False
        self._backend, self._warn, self._observer = backend, warn, observer
        self._cache = ReplyCache(os.path.join(folder, "replies"), backend.name)
        self._deadline: float | None = None
        self._failures = 0  # in a row
        self._allowed = 0  # requests that were allowed, and are not sent yet
        self._stopped = self._has_warned = False

    def has_reply(self, prompt: str) -> bool:
        return self._cache.get(prompt) is not None

    def has_read(self, key: str) -> bool:
        """Whether this judge answered every request for the material that `key` names."""
        return self.has_reply(f"read {key}")

    def mark_read(self, key: str) -> None:
        self._cache.put(f"read {key}", "{}")

    def ask(self, prompt: str, schema: Mapping[str, Any], read: Callable[[str], T]) -> T | None:
        """The reply as `read` makes of it. None, with a warning, where there is none."""
        values = []

        def keep(reply: str) -> Sequence[Question]:
            values.append(read(reply))
            return ()

        self.ask_all([Question(prompt, schema, keep)])
        return values[0] if values else None

    def allows(self, requests: int, purpose: str = "") -> bool:
        """Whether this many requests may be sent, at once or in steps. Whoever waits for the run may say no."""
        if not self._stopped and self._observer and not self._observer.allows(requests, purpose):
            self._stop("the judge was not asked, so the offline result stands")
        self._allowed = requests
        return not self._stopped

    def ask_all(self, questions: Iterable[Question]) -> None:
        """Each `on_reply` is called in this thread. The questions that it returns go before the rest."""
        waiting = deque(self._unanswered(questions))
        if not waiting or self._stopped:
            return
        if len(waiting) > self._allowed and not self.allows(len(waiting)):
            return
        self._allowed -= len(waiting)
        self._deadline = self._deadline or time.monotonic() + self.limits.deadline
        with ThreadPoolExecutor(self.limits.parallel) as pool:
            try:
                self._send(waiting, pool, self._deadline)
            except BaseException:
                self._backend.cancel()
                raise
            finally:
                if self._observer:
                    self._observer.finished()

    def incomplete(self, message: str) -> None:
        self.complete = False
        self._warn(Notice("", message))

    def _send(self, waiting: deque[Question], pool: ThreadPoolExecutor, deadline: float) -> None:
        running: dict[Future[str], Question] = {}
        answered = 0
        while True:
            while waiting and len(running) < self.limits.parallel and self._may_send(deadline):
                question = waiting.popleft()
                seconds = min(self.limits.seconds, deadline - time.monotonic())
                running[pool.submit(self._backend.ask, question.prompt, question.schema, seconds)] = question
            if not running:
                return
            if self._observer:
                self._observer.progress(answered, answered + len(running) + len(waiting))
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                follow_ups = self._receive(running.pop(future), future, deadline)
                waiting.extendleft(self._unanswered(follow_ups))
                answered += 1

    def _may_send(self, deadline: float) -> bool:
        if time.monotonic() >= deadline:
            self._time_is_up()
        return not self._stopped

    def _receive(self, question: Question, future: Future[str], deadline: float) -> Sequence[Question]:
        try:
            reply = future.result()
            follow_ups = question.on_reply(reply)
        except JudgeError as error:
            if time.monotonic() >= deadline:
                self._time_is_up()
            else:
                self._failed(error)
            return ()
        self._failures = 0
        self._cache.put(question.prompt, reply)
        return follow_ups

    def _unanswered(self, questions: Iterable[Question]) -> list[Question]:
        """Those that need a request, once the stored replies have been handed to the others."""
        unanswered = []
        for question in questions:
            follow_ups = None
            if (reply := self._cache.get(question.prompt)) is not None:
                with suppress(JudgeError):
                    follow_ups = question.on_reply(reply)
            unanswered += [question] if follow_ups is None else self._unanswered(follow_ups)
        return unanswered

    def _failed(self, error: JudgeError) -> None:
        self._failures += 1
        self._warn_once(f"the judge failed, so the offline result stands: {error}")
        if isinstance(error, JudgeUnavailableError) or self._failures >= FAILURES_IN_A_ROW:
            self._stopped = True

    def _time_is_up(self) -> None:
        self.out_of_time = True
        self._stop(f"the judge was not done in {self.limits.deadline} s, so the offline result stands for the rest")

    def _stop(self, message: str) -> None:
        self._stopped = True
        self._warn_once(message)

    def _warn_once(self, message: str) -> None:
        """Parallel requests mostly fail for one cause, and one line is enough to say it."""
        if not self._has_warned:
            self._has_warned = True
            self.incomplete(message)
