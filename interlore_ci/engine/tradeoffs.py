"""The judge's part in finding patterns: what it may be sent, asking it, and the file that keeps its answers."""

import os
from collections.abc import Sequence
from functools import partial
from math import ceil

from interlore_ci.detectors.principles import baseline_of
from interlore_ci.engine.pattern_inputs import (
    ANSWERS_FILE,
    MINIMUM_ARTIFACTS,
    earlier_patterns,
    instructions_of,
    stored_answers,
)
from interlore_ci.engine.session import Session
from interlore_ci.formats.terminal import plural
from interlore_ci.judge.backend import JudgeError, read_limits
from interlore_ci.judge.reply import find_object
from interlore_ci.judge.session import JudgeSession, Question
from interlore_ci.model.config import matches
from interlore_ci.model.document import Notice
from interlore_ci.model.errors import BadFileError, InterloreError
from interlore_ci.model.principle import Principle
from interlore_ci.patterns import ScannedDocument, TradeoffCatalogue
from interlore_ci.patterns.answers import dump_answers
from interlore_ci.patterns.earlier import EarlierPattern
from interlore_ci.patterns.judged.entries import Entry, read_reply
from interlore_ci.patterns.judged.plan import Material, Plan, Request
from interlore_ci.patterns.judged.review import ReviewRequest
from interlore_ci.patterns.written import RULED_OUT
from interlore_ci.repo.files import write_atomic
from interlore_ci.repo.snapshot import Snapshot

BATCHES_A_REVIEW = 5  # an estimate, for saying beforehand what a scan will cost


class TradeoffReader:
    """Brings `answers` up to date. Nothing under `judge_exclude` is put into a request."""

    def __init__(
        self, session: Session, snapshot: Snapshot, documents: Sequence[ScannedDocument], catalogue: TradeoffCatalogue
    ) -> None:
        self._session = session
        self._excluded = (*snapshot.config.judge_exclude, *session.also_judge_exclude)
        written = (*baseline_of(snapshot).principles, *instructions_of(snapshot))
        material = Material(
            documents=[one for one in documents if self._may_send(one.document.path)],
            rules=[_as_rule(one) for one in written if self._may_send(one.place.path)],
            earlier=[one for one in earlier_patterns(snapshot) if self._may_show(one)],
            catalogue=catalogue,
        )
        self._has_too_few = len(documents) < MINIMUM_ARTIFACTS
        self.answers = stored_answers(session)
        self._plan = Plan(material, self.answers, read_limits(os.environ))

    def ask(self, judge: JudgeSession) -> None:
        """The naming, then all batches at once, then the reviews. Each step needs the whole of the one before."""
        if self._has_too_few:
            return
        naming, batches, calls = self._plan.naming(), self._plan.batches(), judge.limits.calls
        if batches:
            needed = len(naming) + len(batches) + ceil(len(batches) / BATCHES_A_REVIEW)
            statements = plural(sum(map(len, batches)), "new statement")
            purpose = f"finding patterns in {statements} takes about {needed} requests"
            if not judge.allows(min(needed, calls), purpose):
                return
        if not self._send(judge, naming, calls):
            return
        calls -= len(naming)
        if self._send(judge, self._plan.assigning(batches), calls):
            self._send(judge, self._plan.reviews(), calls - len(batches))

    def next_request(self) -> Request | None:
        plan = self._plan
        requests: Sequence[Request] = plan.naming() or plan.assigning(plan.batches()[:1]) or plan.reviews()
        return requests[0] if requests else None

    def requests_before_review(self) -> int:
        return len(self._plan.naming()) + len(self._plan.batches())

    def hand_in(self, name: str, text: str) -> None:
        """Keep a reply to the next request. `name` says where it came from."""
        request = self.next_request()
        try:
            answered = find_object(text, "request")["request"]
            if not request or answered != request.name:
                raise JudgeError("it does not answer the request that `interlore scan --prompt` prints now")
            reply = read_reply(text, request.key)
        except JudgeError as error:
            raise BadFileError(name, None, str(error)) from None
        if dropped := self._keep([(request, reply)]):
            cause = "each needs the form that the request shows, and a quote that stands word for word in it"
            self._session.warn(Notice(name, f"{dropped} of its answers do not count: {cause}"))

    def _send(self, judge: JudgeSession, requests: Sequence[Request], calls: int) -> bool:
        """False unless all were answered. Replies are kept in the order of the requests, however they arrive."""
        replies: dict[Request, Entry] = {}

        def on_reply(request: Request, reply: str) -> Sequence[Question]:
            replies[request] = read_reply(reply, request.key)
            return ()

        judge.ask_all(Question(one.prompt, one.schema, partial(on_reply, one)) for one in requests[:calls])
        if len(requests) > calls:
            limit = f"{judge.limits.calls} requests about patterns a run (INTERLORE_JUDGE_MAX_CALLS)"
            self._session.warn(Notice("", f"the judge gets {limit}; the rest wait for the next run"))
        if replies:
            try:
                self._keep([(request, replies[request]) for request in requests if request in replies])
            except InterloreError as error:
                self._session.warn(Notice("", f"the judge's answers about patterns could not be stored: {error}"))
        return len(replies) == len(requests)

    def _keep(self, replies: Sequence[tuple[Request, Entry]]) -> int:
        """Returns how many entries did not count."""
        dropped = 0
        for request, reply in replies:
            dropped += request.keep(reply, self.answers)
        self._plan.settle([request for request, _ in replies if isinstance(request, ReviewRequest)])
        write_atomic(self._session.verdicts_dir, ANSWERS_FILE, dump_answers(self.answers))
        return dropped

    def _may_send(self, path: str) -> bool:
        return not matches(path, self._excluded)

    def _may_show(self, pattern: EarlierPattern) -> bool:
        """Its name may be made of a document's words."""
        return all(self._may_send(place.path) for place in pattern.places)


def _as_rule(principle: Principle) -> str:
    return RULED_OUT + principle.text if principle.negative else principle.text
