"""Asks which entries teach the same lesson or the opposite, checks the reply, and remembers it by each entry's text."""

import re
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from interlore_ci.judge.backend import JudgeError
from interlore_ci.judge.prompts import fill, quoted
from interlore_ci.judge.reply import TEXT, find_object, list_of, object_schema
from interlore_ci.judge.session import JudgeSession, Question
from interlore_ci.lore.judging import (
    PROMPT_CHARACTERS,
    JudgedRun,
    batches,
    is_quoted,
    load_answers,
    may_send,
    objects,
    save_answers,
    texts,
    within_cap,
)
from interlore_ci.lore.sources.people import redact_title
from interlore_ci.lore.values import Entry, JudgedLesson, short_hash
from interlore_ci.model.config import Config
from interlore_ci.model.document import Notice, shorten
from interlore_ci.text.similarity import SimilarityIndex

FILE_NAME = "lessons.json"
ENTRIES_A_REQUEST = 40  # so that the reply comes within the time limit of a call
ENTRIES_A_PROMPT = 120
PART_CHARACTERS = 900  # of an entry's problem, learning and action
NEAREST_KNOWN = 8  # for each entry, where not all known lessons fit
LONGEST_TITLE = 120
LONGEST_SENTENCE = 400

SCHEMA = object_schema(
    lessons=list_of(
        object_schema(
            id=TEXT,
            entries=list_of(object_schema(entry=TEXT, quote=TEXT)),
            title=TEXT,
            sentence=TEXT,
            opposes=list_of(TEXT),
        )
    )
)

_LINK = re.compile(r"://|www\.|\]\(")
_FACT = re.compile(r"`([^`]+)`|(\d+)")


class _Answer(NamedTuple):
    """One of the judge's lessons, as it is stored. Entries are known by their version."""

    entries: list[str]
    title: str
    sentence: str
    basis: list[str]  # the entries that the title and the sentence were written from
    opposes: list[str]


class LessonJudge:
    """The judge's answers about `entries`, and the requests for those that it has not read."""

    def __init__(self, run: JudgedRun, config: Config, entries: Sequence[Entry]) -> None:
        self._run = run
        self._entries: dict[str, Entry] = {}
        for entry in sorted(entries, key=lambda entry: entry.place):
            if may_send(entry.place.path, config, run):
                self._entries.setdefault(entry.version, entry)
        stored = load_answers(run, FILE_NAME)
        self._read = set(texts(stored.get("read")))  # by the named judge; a handed-in reply does not stand in for it
        self._answers: dict[str, _Answer] = {}
        for item in objects(stored.get("lessons")):
            title, sentence = str(item.get("title", "")), str(item.get("sentence", ""))
            members, basis, opposes = map(texts, map(item.get, ("entries", "basis", "opposes")))
            self._answers[str(item.get("id"))] = _Answer(members, title, sentence, basis, opposes)

    def lessons(self) -> dict[str, JudgedLesson]:
        """The judge's lesson for each entry that it has placed, by the entry's version."""
        found: dict[str, JudgedLesson] = {}
        for lesson_id, answer in self._answers.items():
            lesson = JudgedLesson(lesson_id, opposes=frozenset(answer.opposes))
            if self._has_wording(answer):
                lesson = lesson._replace(title=answer.title, sentence=answer.sentence)
            found |= dict.fromkeys(self._present(answer.entries), lesson)
        return found

    def ask(self, judge: JudgeSession) -> None:
        """Sends the unread entries. Each request waits for the last, whose lessons it lists as known."""
        unread = [version for version in self._entries if version not in self._read]
        requests = self._batches(unread, judge.limits.characters * 2 // 3, ENTRIES_A_REQUEST)
        requests = list(within_cap(judge, requests, "entries"))
        if requests and judge.allows(len(requests)):
            judge.ask_all(self._questions(requests, judge.limits.characters // 3))

    def _questions(self, requests: Sequence[list[str]], room: int) -> list[Question]:
        if not requests:
            return []

        def on_reply(reply: str) -> list[Question]:
            if not self._take(reply, requests[0]):
                raise JudgeError("the reply quotes none of the entries")
            self._read.update(requests[0])
            self._save()
            return self._questions(requests[1:], room)

        return [Question(self._prompt(requests[0], self._read, room), SCHEMA, on_reply)]

    def prompt(self) -> str:
        """The request for the entries that have no answer yet, for any model to answer; "" if there are none."""
        placed = self.lessons()
        unplaced = [version for version in self._entries if version not in placed]
        if not unplaced:
            return ""
        first = self._batches(unplaced, PROMPT_CHARACTERS, ENTRIES_A_PROMPT)[0]
        if len(first) < len(unplaced):
            advice = "hand in its reply, and then ask for the next"
            self._run.warn(Notice("", f"this request holds {len(first)} of {len(unplaced)} entries; {advice}"))
        return self._prompt(first, placed.keys(), PROMPT_CHARACTERS)

    def hand_in(self, reply: str) -> None:
        """Stores what a reply to `prompt` says of the entries that have no answer yet. Raises JudgeError."""
        unplaced = self._entries.keys() - self.lessons().keys()
        if self._take(reply, unplaced):
            self._save()

    def _batches(self, versions: Sequence[str], characters: int, most: int) -> list[list[str]]:
        return batches(zip(versions, map(self._entry_text, versions), strict=True), characters, most)

    def _present(self, versions: Sequence[str]) -> list[str]:
        return [version for version in versions if version in self._entries]

    def _has_wording(self, answer: _Answer) -> bool:
        """Its words hold only while every entry that they were written from is unchanged and may be sent."""
        return bool(answer.title) and self._present(answer.basis) == answer.basis

    def _prompt(self, versions: Sequence[str], settled: Collection[str], room: int) -> str:
        known = self._known_texts(versions, settled, room)
        entries = "\n\n".join(map(self._entry_text, versions))
        return fill("lore/judging/lessons", known="\n\n".join(known) or "None yet.", entries=entries)

    def _entry_text(self, version: str) -> str:
        entry = self._entries[version]
        labels = ("Cause", "Summary", "Remedy") if entry.incident else ("Problem", "Learning", "Action")
        lines = [f"=== E-{version}", *quoted(entry.title)]
        for label, text in zip(labels, (entry.problem, entry.learning, entry.action), strict=True):
            if text:
                lines += quoted(f"{label}: {shorten(text, PART_CHARACTERS)}")
        return "\n".join(lines)

    def _known_texts(self, versions: Sequence[str], settled: Collection[str], room: int) -> list[str]:
        """The lessons of the `settled` entries: all of them, or if those do not fit, the nearest to `versions`."""
        known, examples = [], []
        for lesson_id, answer in self._answers.items():
            members = [version for version in self._present(answer.entries) if version in settled]
            if not members:
                continue
            example = self._entries[members[0]]
            text = example.place.excerpt
            if self._has_wording(answer):
                text = f"{answer.title}: {answer.sentence}"
            known.append("\n".join([f"=== {lesson_id}", *quoted(text)]))
            examples.append(example.terms)
        if sum(map(len, known)) <= room:
            return known
        index = SimilarityIndex(examples)
        ranks: dict[int, int] = {}
        for version in versions:
            for rank, (position, _) in enumerate(index.nearest(self._entries[version].terms, NEAREST_KNOWN)):
                ranks[position] = min(rank, ranks.get(position, rank))
        nearest = [known[position] for position in sorted(ranks, key=ranks.__getitem__)]
        return next(iter(batches(zip(nearest, nearest, strict=True), room, len(nearest))), [])

    def _take(self, reply: str, asked: Collection[str]) -> int:
        """Records the reply's lessons, and returns how many of the `asked` entries it placed with a true quote."""
        items = objects(find_object(reply, "lessons")["lessons"])
        waiting = set(asked)
        ids = {lesson_id: lesson_id for lesson_id in self._answers}  # ours, for each id that the reply may use
        taken = []
        for item in items:
            members = self._verified_members(item, waiting)
            if members:
                lesson_id = self._record(item, members)
                ids.setdefault(str(item.get("id")), lesson_id)
                taken.append((lesson_id, item))
        for lesson_id, item in taken:
            opposes = self._answers[lesson_id].opposes
            named = set()
            for other in texts(item.get("opposes")):
                if other in ids:
                    named.add(ids[other])
            opposes += sorted(named - {lesson_id, *opposes})
        return len(asked) - len(waiting)

    def _verified_members(self, item: dict[str, Any], waiting: set[str]) -> list[str]:
        """The item's entries that are waiting for a lesson and rightly quoted. They are then no longer waiting."""
        members = []
        for member in objects(item.get("entries")):
            version = str(member.get("entry")).removeprefix("E-")
            if version in waiting and is_quoted(member.get("quote"), self._entry_text(version).replace(version, "")):
                waiting.remove(version)
                members.append(version)
            else:
                cause = "it needs a quote that stands word for word in a new entry"
                self._run.warn(
                    Notice("", f"the judge's answer for entry {shorten(version, 20)} does not count: {cause}")
                )
        return members

    def _record(self, item: dict[str, Any], members: list[str]) -> str:
        for answer in self._answers.values():  # the named judge overrules a handed-in reply
            for version in set(members).intersection(answer.entries):
                answer.entries.remove(version)
        lesson_id = str(item.get("id"))
        if lesson_id not in self._answers:
            lesson_id = f"L-{short_hash(*members, str(len(self._answers)))}"
        answer = self._answers.get(lesson_id, _Answer([], "", "", [], []))
        answer.entries.extend(members)
        basis = self._present(answer.entries)
        source = " ".join(self._entries[version].full_text for version in basis)
        title = _checked(item.get("title"), LONGEST_TITLE, source).rstrip(".")
        sentence = _checked(item.get("sentence"), LONGEST_SENTENCE, source)
        # Words that were also written for a misquoted entry may not be true of the rest.
        if title and sentence and len(members) == len(objects(item.get("entries"))):
            answer = answer._replace(title=title, sentence=sentence, basis=basis)
        self._answers[lesson_id] = answer
        return lesson_id

    def _save(self) -> None:
        lessons = []
        for lesson_id, answer in self._answers.items():
            lessons.append({"id": lesson_id, **answer._asdict()})
        save_answers(self._run, FILE_NAME, {"version": 1, "read": sorted(self._read), "lessons": lessons})


def _checked(text: object, longest: int, source: str) -> str:
    """The judge's words, or "" if they are too long, hold a link, or give a number or code that `source` lacks."""
    if not isinstance(text, str) or len(text) > longest or _LINK.search(text):
        return ""
    for code, number in _FACT.findall(text):
        if code.removesuffix("()") not in source or (number and number not in re.findall(r"\d+", source)):
            return ""
    return redact_title(" ".join(text.split()))
