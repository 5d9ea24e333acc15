"""Has the judge read documents, and stores what it says."""

from collections.abc import Sequence
from functools import partial

from interlore_ci.judge.detector import Judge, changed_passages, is_about
from interlore_ci.judge.first_request import Request, first_requests
from interlore_ci.judge.passages import Passage, digest, passage_at, read_passages
from interlore_ci.judge.prompts import fill
from interlore_ci.judge.rulebook import Rulebook
from interlore_ci.judge.second_request import Claim, SecondRequest
from interlore_ci.judge.session import JudgeSession, Question
from interlore_ci.judge.store import BY_JUDGE, BY_OFFLINE, BY_REPLY, StoredVerdict, VerdictStore
from interlore_ci.judge.verdicts import SCHEMA, Verdict, read_entries, verified
from interlore_ci.model.config import matches
from interlore_ci.model.detector import SnapshotView, Subject
from interlore_ci.model.document import Notice
from interlore_ci.model.errors import InterloreError
from interlore_ci.model.finding import MODERATE, Candidate

NOT_UPHELD = "it did not uphold the conflict when it argued the other side"


class Reader:
    """Nothing under the globs of `excluded` is put into a request."""

    def __init__(self, authority: SnapshotView, store: VerdictStore, excluded: tuple[str, ...]) -> None:
        self._authority, self._store, self._excluded = authority, store, excluded
        self._rulebook = authority.once(Rulebook)
        self._judge = Judge(store)
        self._asked: set[tuple[str, ...]] = set()
        self._is_saved = True

    def may_send(self, path: str) -> bool:
        return not matches(path, self._excluded)

    def requests(self, subject: Subject, characters: int) -> list[Request]:
        changed = changed_passages(subject) if self.may_send(subject.path) else []
        return first_requests(subject, changed, self._rulebook, self.may_send, characters) if changed else []

    def ask(self, session: JudgeSession, subjects: Sequence[Subject], offline: Sequence[Candidate]) -> None:
        """Have the judge read what it has not read, and argue the other side of each conflict, offline ones too."""
        subjects = [subject for subject in subjects if self.may_send(subject.path)]
        for subject in subjects:
            self._note_offline(subject, offline)
        questions = [question for subject in subjects for question in self._second_questions(subject)]
        keys = [(subject, self._unread_key(session, subject)) for subject in subjects]
        unread = [(subject, key) for subject, key in keys if key]
        documents = 0
        for position, (subject, key) in enumerate(unread):
            if documents >= session.limits.calls:
                rest = f"{len(unread) - position} more wait for the next run"
                session.incomplete(f"the judge reads {documents} documents a run (INTERLORE_JUDGE_MAX_CALLS); {rest}")
                break
            requests = self.requests(subject, session.limits.characters)
            questions += self._first_questions(session, subject, key, requests)
            if not all(session.has_reply(request.prompt) for request in requests):
                documents += 1
        session.ask_all(questions)

    def hand_in(self, subject: Subject, entry: object, characters: int) -> bool:
        """Store a conflict from a reply that is not the named judge's. False if the verdict does not count.

        Its author can open the files, so it may quote any rule that binds, shown in the request or not.
        """
        requests = self.requests(subject, characters)
        changed = [passage for request in requests for passage in request.changed]
        shown = [passage for request in requests for passage in request.rules]
        verdicts = verified([entry], changed, shown) or verified([entry], changed, self._all_rules(subject))
        for verdict in verdicts:
            if verdict.conflict:
                self._add(subject, verdict, BY_REPLY)
        return bool(verdicts)

    def _all_rules(self, subject: Subject) -> list[Passage]:
        rules = []
        for path in self._rulebook.principle_files(subject):
            rules += self._rulebook.principles(path)
        for record in self._rulebook.records(subject):
            rules += self._rulebook.record_passages(record)
        return rules

    def _unread_key(self, session: JudgeSession, subject: Subject) -> str:
        """Names the document's changes and all that binds it. Empty if the judge has read those."""
        authority = self._authority
        files = [*authority.principle_scopes, *(record.document.path for record in self._rulebook.records(subject))]
        rules = [f"{path} {authority.blob(path)}" for path in files if self.may_send(path)]
        whole = digest(
            fill("judge/prompts/first"),
            subject.snapshot.blob(subject.path) or "",
            subject.path.rpartition("/")[0],
            *rules,
        )
        if not rules or session.has_read(whole):
            return ""
        if not subject.earlier_versions():
            return whole
        part = digest(whole, *(passage.key for passage in changed_passages(subject)))
        return "" if session.has_read(part) else part

    def _first_questions(
        self, session: JudgeSession, subject: Subject, key: str, requests: list[Request]
    ) -> list[Question]:
        open_requests = {request.prompt for request in requests}
        if not requests:
            session.mark_read(key)

        def on_reply(request: Request, reply: str) -> list[Question]:
            for verdict in verified(read_entries(reply), request.changed, request.rules):
                if verdict.conflict:
                    self._add(subject, verdict, BY_JUDGE)
            open_requests.discard(request.prompt)
            if not open_requests and self._is_saved:
                session.mark_read(key)
            return self._second_questions(subject)

        return [Question(request.prompt, SCHEMA, partial(on_reply, request)) for request in requests]

    def _second_questions(self, subject: Subject) -> list[Question]:
        """For each claim that was not argued yet, or about which its two files now say something else."""
        questions = []
        for claim, stored in list(self._judge.standing(subject, self._authority)):
            name = (subject.path, claim.passage.key, stored.rule_path, stored.rule_key)
            if stored.is_handed_in or name in self._asked or not self.may_send(stored.rule_path):
                continue
            self._asked.add(name)
            request = SecondRequest(claim, self._rulebook)
            if request.basis != stored.basis:
                on_reply = partial(self._on_second_reply, claim, request, stored)
                questions.append(Question(request.prompt(stored.reason, self.may_send), SCHEMA, on_reply))
        return questions

    def _on_second_reply(
        self, claim: Claim, request: SecondRequest, stored: StoredVerdict, reply: str
    ) -> list[Question]:
        verdicts = verified(read_entries(reply), request.document, request.rule)
        stored = self._stored(claim.subject, claim.passage, claim.rule, handed_in=False) or stored
        if verdicts:
            verdict = verdicts[0]
            sure = stored.sure and verdict.sure
            stored = stored._replace(upheld=verdict.conflict, sure=sure, reason=verdict.reason or stored.reason)
        elif stored.seen_by == BY_OFFLINE and not stored.basis:  # only a verdict with true quotes may doubt it
            stored = stored._replace(upheld=True)
        elif not stored.basis:
            stored = stored._replace(reason=NOT_UPHELD)
        self._put(claim.passage.key, stored._replace(basis=request.basis))
        return []

    def _note_offline(self, subject: Subject, offline: Sequence[Candidate]) -> None:
        """Store each offline conflict as a claim, so that it gets its second request."""
        for candidate in offline:
            against = candidate.against
            if candidate.place.path != subject.path or not against or not _needs_review(candidate):
                continue
            if any(is_about(claim, candidate) for claim, _ in self._argued(subject)):
                continue
            passage = passage_at(read_passages(subject.snapshot, subject.path), candidate.place.line)
            rule = passage_at((rule for rule, _ in self._rulebook.rule_passages(subject, against.path)), against.line)
            if passage and rule:
                verdict = Verdict(passage, candidate.place.excerpt, rule, against.excerpt, "", True, False)
                self._add(subject, verdict, BY_OFFLINE)

    def _argued(self, subject: Subject) -> list[tuple[Claim, StoredVerdict]]:
        return [each for each in self._judge.standing(subject, self._authority) if not each.verdict.is_handed_in]

    def _add(self, subject: Subject, verdict: Verdict, seen_by: str) -> None:
        """A claim that was argued already keeps its outcome, so a second reading changes no finding."""
        known = self._stored(subject, verdict.passage, verdict.rule, seen_by == BY_REPLY)
        if known and seen_by == BY_JUDGE and known.seen_by == BY_OFFLINE:
            seen = known._replace(seen_by=seen_by, quote=verdict.quote, rule_quote=verdict.rule_quote)
            self._put(verdict.passage.key, seen)
        if known:
            return
        document = subject.facts.document
        stored = StoredVerdict(
            seen_by=seen_by,
            document=document.path,
            title=document.title,
            work_item=document.slug or document.ticket or document.path,
            quote=verdict.quote,
            rule_path=verdict.rule.path,
            rule_key=verdict.rule.key,
            rule_quote=verdict.rule_quote,
            reason=verdict.reason,
            sure=verdict.sure,
        )
        self._put(verdict.passage.key, stored)

    def _stored(self, subject: Subject, passage: Passage, rule: Passage, handed_in: bool) -> StoredVerdict | None:
        for claim, stored in self._judge.standing(subject, self._authority):
            same_passages = (claim.passage.key, claim.rule.path, claim.rule.key) == (passage.key, rule.path, rule.key)
            if same_passages and stored.is_handed_in == handed_in:
                return stored._replace(document=subject.path)
        return None

    def _put(self, key: str, stored: StoredVerdict) -> None:
        try:
            self._store.put(key, stored)
        except InterloreError as error:
            self._is_saved = False
            self._authority.warn(Notice("", f"a verdict could not be stored: {error}"))


def _needs_review(candidate: Candidate) -> bool:
    return candidate.confidence >= MODERATE and not candidate.exception and not candidate.predates
