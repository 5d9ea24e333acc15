"""Reads a record's status, which records it replaces, and which replace it."""

import posixpath
import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import takewhile

from interlore_ci.documents.dates import parse_date
from interlore_ci.documents.labels import TOP_BLOCKS, Field, is_empty, label_key, labelled, metadata_words
from interlore_ci.model.document import Block, Status
from interlore_ci.text.words import letter_runs

_STATUSES: tuple[Status, ...] = ("accepted", "proposed", "rejected", "superseded", "deprecated")
_ENDED = ("rejected", "superseded", "deprecated")
_CLAUSE_END = re.compile(r"[.;(]\s|\s[-—–→>]{1,2}\s|\s\(|, (?=(?:then|later|now|and) |[Ss]uper)")
_NUMBERED_PART = r"§|(?i:\b(?:decisions?|steps?|phases?) #?[1-9]\d?\b)"
_IN_FORCE = frozenset(("applies", "valid", "force", "effect", "current", "relevant", "applicable", "holds"))
_NOTICE_BLOCKS = 6
_STATUS_WORDS = 4  # how far into a value its status may be


def read_status(path: str, title: str, fields: Sequence[Field], blocks: Sequence[Block]) -> Status:
    """The status in the record's fields, else in a notice at its top, its tags, its title or its folder's name."""
    stated = _stated(fields)
    status = next(filter(None, map(status_of, stated)), None)
    last = _end_of_history(stated)
    if last:
        status, stated = last, []
    if status in _ENDED:
        return status
    for field in labelled(fields, "superseded"):
        if _names_a_successor(field.value) and not is_partial(f"Superseded by {field.value}"):
            return "superseded"
    announced = _opening_notice(blocks) or _latest_announced(stated, blocks)
    return announced or status or _unlabelled(path, title, fields) or "unknown"


def unread_status(fields: Sequence[Field]) -> str:
    """What a record of unknown status gives as its status, or "" if it gives none."""
    for value in _stated([field for field in fields if field.label != "state"]):
        if not is_empty(value) and label_key(value) and not value.startswith(("{", "<", "[")):
            return value
    return ""


def _stated(fields: Sequence[Field]) -> list[str]:
    stated = []
    for field in labelled(fields, "status"):
        value = _without_hint(_ticked(unicodedata.normalize("NFC", field.value)))
        if not _lists_choices(value):
            stated.append(value)
    return stated


def _names_a_successor(value: str) -> bool:
    """False for "none", "{link}" and "This record has not been superseded"."""
    if is_empty(value):
        return False
    if re.search(r"[1-9]", value):
        return True
    if "000" in value:
        return False
    is_denied = not {"not", "none", "nothing", "still"}.isdisjoint(letter_runs(value)[:6])
    is_placeholder = value.startswith(("{", "<", "(", "[")) and not value.startswith("[[")
    return not (is_denied or is_placeholder)


def _end_of_history(stated: list[str]) -> Status | None:
    """The last of several statuses that dates or arrows put in order. None if some status has no place in it."""
    dated: list[tuple[str, Status]] = []
    for value in stated:
        if "→" in value or "->" in value or ", then " in value or ", later " in value:
            steps = re.split(r"→|->|, then |, later ", value[:200])
            if all(len(letter_runs(step)) == 1 and status_of(step) for step in steps):
                return status_of(steps[-1])
        dated += _dated_statuses(value[:200])
    statuses = [status for _, status in sorted(dated, key=lambda entry: entry[0])]
    if len(set(statuses)) < 2 or not set(map(status_of, stated)) <= {*statuses, None}:
        return None
    if statuses[-1] == "proposed" and "accepted" in statuses:
        return None  # an amendment
    return statuses[-1]


def _dated_statuses(value: str) -> list[tuple[str, Status]]:
    words = letter_runs(value)
    named = [status_words()[word] for word in words if word in _history_words()]
    if not named or _history_words().isdisjoint(words[:2]):
        return []
    days = re.findall(r"\b(?:19|20)\d\d-\d\d(?:-\d\d)?\b", value)
    if len(days) == len(named) and len(words) <= 2 * len(named) and not names_a_part(value):
        return list(zip(days, named, strict=True))
    day, status = parse_date(value), status_of(value)
    if day and status:
        return [(day, status)]
    return []


def _history_words() -> frozenset[str]:
    return metadata_words("plain statuses") | {"reinstated", "restored"}


def _opening_notice(blocks: Sequence[Block]) -> Status | None:
    """A paragraph under the title that retires the record: "Superseded — do not follow", "This ADR is obsolete"."""
    for index, block in enumerate(blocks[:_NOTICE_BLOCKS]):
        if block.kind == "heading" and index == 1 and label_key(block.text) == "superseded":
            return "superseded"
        if block.kind == "heading" and index > 1:
            break
        if block.kind == "paragraph" and len(block.headings) < 2 and not block.level:
            status = _retired_by(block)
            if status:
                return status
    return None


def _retired_by(block: Block) -> Status | None:
    text = block.text[:300]
    words = letter_runs(text[:100])
    subject = list(takewhile(metadata_words("this record").__contains__, words))
    said = words[len(subject) :]
    if not said or names_another_record(subject):
        return None
    is_own = "this" in subject and not {"is", "was", "been"}.isdisjoint(subject)
    if said[:2] == ["no", "longer"] and "this" in subject and not _IN_FORCE.isdisjoint(said[2:4]):
        return "deprecated"
    status = status_words().get(said[0])
    if status not in _ENDED or is_partial(text):
        return None
    if is_own:
        return status
    if not {"note", "warning", "important", "caution", "notice", "update"}.issuperset(subject):
        return None
    # "Rejected: Redis" and "Deprecated endpoints stay" speak of something else.
    after = re.sub(r"^(?: on| as of)?[ (]*[\d-]{10}\)?", "", text.lower().partition(said[0])[2]).lstrip()
    if not after or after[0] in ".!":
        return status
    if after.startswith(("in favo", "por ", "pela ", "pelo ")):
        return status
    if block.quoted and (after.startswith(("at ", "after ")) or parse_date(text[:40])):
        return status
    is_set_off = not after[0].isalnum() or letter_runs(block.lead)[-1:] == said[:1]
    if is_set_off and metadata_words("notice words").issuperset(letter_runs(after)[:1]) and after != ":":
        return status
    return None


def _latest_announced(stated: list[str], blocks: Sequence[Block]) -> Status | None:
    """A status section is often a history: "Proposed", then "Accepted", then "Superseded by ..."."""
    for block in blocks[:TOP_BLOCKS]:
        if _may_be_notice(block) and "superseded" in _announced(block.text):
            return "superseded"
    latest = None
    for text in stated:
        for status in _announced(text):
            if status != "proposed":
                latest = status
    return latest


def status_of(text: str) -> Status | None:
    """The status that a value starts with: "✅ Accepted (lazy consensus)", "In review", "Superseded in part"."""
    words = letter_runs(text[:200])[:_STATUS_WORDS]
    for index, word in enumerate(words):
        status = status_words().get(word)
        if not status:
            continue
        if (
            words[index + 1 : index + 2] in (["by"], ["por"], ["par"])
            and ": " in text
            and is_empty(text.partition(": ")[2])
        ):
            return None  # "Superseded by: none"
        if not metadata_words("negations").isdisjoint(words[:index]):
            if status in _ENDED:
                return None  # "Not superseded"
            if "yet" in words or "ainda" in words or word == "implemented":
                return "proposed"
            return "rejected"
        if status in _ENDED and is_partial(text):
            return "accepted"
        return status
    if words[:2] == ["no", "longer"]:
        return "deprecated"
    if "progress" in words:
        return "proposed"
    return None


def is_partial(text: str) -> bool:
    """True of "Superseded in part", "Decision 2 superseded by ADR 9" and "Superseded by ADR 9 (section 3 only)"."""
    clause = clauses(text[:120])[0]
    # After "by" stands the successor, whose title may hold any word.
    subject, _, successor = clause.partition(" by ")
    if names_a_part(subject) or successor.endswith((" only", " in part")):
        return True
    aside = re.match(r" \(([^()]*)", text[len(clause) :])
    return bool(aside and not aside[1].startswith("was") and names_a_part(aside[1]))


def names_a_part(text: str) -> bool:
    """True of "the retry clause", "§3" and "Decisions 2 and 3"."""
    return not metadata_words("in part").isdisjoint(letter_runs(text)) or bool(re.search(_NUMBERED_PART, text))


def names_another_record(subject: Sequence[str]) -> bool:
    """True of "ADR 3 is", but not of "This ADR is"."""
    return "adr" in subject and "this" not in subject


def clauses(text: str) -> list[str]:
    return _CLAUSE_END.split(text)


@cache
def status_words() -> dict[str, Status]:
    """The status that each listed word stands for."""
    statuses: dict[str, Status] = {}
    for status in _STATUSES:
        statuses |= dict.fromkeys(metadata_words(status), status)
    return statuses


def _ticked(text: str) -> str:
    """Of "[ ] Proposed [x] Accepted [ ] Superseded", only "Accepted"."""
    if not any(box in text for box in ("[ ]", "[]", "( )", "☐", "⬜", "🔲")):
        return text
    ticked = re.findall(r"(?:[\[(][xX✓✔][\])]|[☑☒✅])([^\[(☐⬜🔲☑☒✅]*)", text)
    return "".join(ticked[-1:])


def _without_hint(text: str) -> str:
    """As in "Accepted [Proposed, Accepted, Rejected]", which keeps the template's choices beside the answer."""
    answer, *hint = re.split(r" [\[({]", text, maxsplit=1)
    if hint and _lists_choices(hint[0]):
        return answer
    return text


def _lists_choices(text: str) -> bool:
    """What a template leaves behind: "Proposed | Accepted | Rejected"."""
    words = letter_runs(text[:150])
    named = {status_words().get(word) for word in words} - {None}
    is_short_choice = len(named) > 1 and len(words) < 5 and ("or" in words or "|" in text)
    return is_short_choice or len(named) > 3 or (len(named) > 2 and len(words) < 7 and "→" not in text)


def _may_be_notice(block: Block) -> bool:
    if block.task and not block.ticked:
        return False
    return len(block.headings) < 2 and block.kind not in ("code", "comment", "row") and " by" in block.text


def _announced(text: str) -> Iterator[Status]:
    """Clauses that announce this record's status, unlike "The old queue is superseded by this record"."""
    for clause in clauses(text[:400]):
        words = letter_runs(clause)
        at = next((index for index, word in enumerate(words) if word not in metadata_words("this record")), None)
        if at is None or words[at] not in status_words() or is_partial(text[text.index(clause) :]):
            continue
        if "by" in words and not _names_a_successor(clause.partition(" by")[2].lstrip(": ")):
            continue
        after = []
        for word in words[at + 1 : at + 5]:
            if word not in ("on", "as", "of"):
                after.append(word)
        if after[:1] in ([], ["by"]) and "this" not in after[:2] and not names_another_record(words[:at]):
            yield status_words()[words[at]]


def _unlabelled(path: str, title: str, fields: Sequence[Field]) -> Status | None:
    """A tag, a mark in the title ("[Rejected] Use X"), the folder's name, or an entry in the change log."""
    tags = []
    for field in labelled(fields, "tag"):
        tags += field.value.split(",")
    marks = re.findall(r"[\[(]([^\[\]()]{1,40})[\])]", title)
    marks += re.findall(r"\b([A-Z]{8,10})(?::| [-—–] |$)", title)
    changes = [field.value.partition(" (")[0] for field in reversed(labelled(fields, "history"))]
    for name in (*tags, *marks, *reversed(path.split("/")[:-1]), *changes):
        name = name.strip(" _").lower().removeprefix("status:").removeprefix("status/").strip()
        if name in metadata_words("plain statuses"):
            return status_words()[name]
    return None


_VERB = r"(?i)\b(?:super[sc]ee?des|replaces|obsoletes)\b:?"
_REFERENCE = r"(?i:[\w.-]{1,120}\.(?:md|rst|adoc)\b|(?:\badr[- ]?|\b[a-z]{1,4}-)?(?<![\w.§])\d{1,5}\b(?![-.]\d))"
_REFERENCE += r"|\b[A-Z]{1,4}\d{1,5}\b"
_NEXT_REFERENCE = rf"(?:,? and |, | & )(?=\[?(?:{_REFERENCE}))"
_NUMBER = r"[1-9]\d*"
_LONGEST_CLAIM = 600


def read_supersedes(fields: Sequence[Field], blocks: Sequence[Block]) -> tuple[str, ...]:
    """The records that this one replaces whole, as written: links, file names and numbers."""
    names = []
    for field in labelled(fields, "supersedes"):
        names += _whole_records(field.value, field.links)
    for field in labelled(fields, "status"):
        names += _replaced_in(field.value, field.links)
    for block in blocks:
        if ("edes" in block.text or "EDES" in block.text) and _may_claim(block):
            names += _replaced_in(block.text[:_LONGEST_CLAIM], block.links)
    return tuple(dict.fromkeys(names))


def read_superseded_by(fields: Sequence[Field]) -> tuple[str, ...]:
    """The successors that the record's own status names, as written."""
    names = []
    for field in labelled(fields, "superseded"):
        names += _whole_records(field.value, field.links)
    for field in labelled(fields, "status"):
        names += _whole_records(field.value.partition("ed by ")[2], field.links)
    return tuple(dict.fromkeys(names))


def _replaced_in(text: str, links: tuple[str, ...]) -> list[str]:
    """The records named after "supersedes", where this record is its subject."""
    verb = re.search(_VERB, text)
    if not verb:
        return []
    subject = letter_runs(clauses(text[: verb.start()])[-1])
    is_plain = all(word in metadata_words("this record") or word in status_words() for word in subject)
    if not is_plain or names_another_record(subject):
        return []
    return _whole_records(text[verb.end() :], links)


def _may_claim(block: Block) -> bool:
    start = block.text[:40].lower()
    is_unticked = block.task and not block.ticked
    return ("supersedes" in start or "supercedes" in start) and block.kind in ("paragraph", "item") and not is_unticked


def _whole_records(text: str, links: tuple[str, ...]) -> list[str]:
    """The claim must be a plain list of records. It ends with the first that it names only in part."""
    if not text:
        return []
    clause = re.split(r"\. (?=[A-Z])(?<!\d\. )|(?<=\d{4})\. |; |, and [a-z]+ ", text[:_LONGEST_CLAIM])[0].strip()
    if is_empty(clause):
        return []
    files = [link.partition("#")[0] for link in links]
    if not re.search(_REFERENCE, clause):
        is_name = not names_a_part(clause) and not clause.startswith(("the ", "(", "and ")) and clause[-1] != ":"
        if not is_name:
            return []
        return files[:1] or [clause]
    names: list[str] = []
    # A bracket may say which part is meant, but a record that it mentions is not replaced.
    listing = re.sub(r"\([^()]*\)", lambda aside: " (part)" if names_a_part(aside[0]) else "", clause)
    for item in re.split(_NEXT_REFERENCE, listing):
        reference = re.search(_REFERENCE, item)
        if reference and names and _is_of_another_series(reference[0], names[-1]):  # "ADR 4, D2"
            names.pop()
            break
        if not reference or not _is_whole(item[: reference.start()], item[reference.end() :]):
            break
        names.append(reference[0])
    numbers = set(re.findall(_NUMBER, " ".join(names)))
    named_files = []
    for file in files:
        if numbers.intersection(re.findall(_NUMBER, posixpath.basename(file))):
            named_files.append(file)
    return named_files + names


def _is_of_another_series(name: str, last: str) -> bool:
    return (
        name[0].isalpha()
        and "." not in name
        and "." not in last
        and letter_runs(name) not in (letter_runs(last), ["adr"])
    )


def _is_whole(before: str, after: str) -> bool:
    """Judged by the words around a record's number. Only its title or a remark may follow."""
    if not metadata_words("whole record").issuperset(letter_runs(before)) or "§" in before:
        return False
    if after.startswith(("'s", "’s", " of ", " in ADR", " from ")) or re.match(r",? (?:[A-Z]{1,2}-?|#)\d", after):
        return False
    is_titled = re.match(r"[.:]? ?[—–:-]? [A-Z\"“]", after)
    if is_titled and not names_a_part(" ".join(after.split()[:3])):
        return "(part)" not in after
    qualifier = re.split(r"[.;] |, (?:which|whose) ", after)[0]
    return not names_a_part(qualifier) and metadata_words("limits").isdisjoint(letter_runs(qualifier)[:1])
