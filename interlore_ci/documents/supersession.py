"""Which records a record says that it replaces, and which it says replace it."""

import re
from collections.abc import Iterator, Sequence

from interlore_ci.documents.fields import Field, is_empty, labelled, word_set, words_of
from interlore_ci.documents.status import clauses, names_a_part, names_another_record, status_words
from interlore_ci.model.document import Block

_VERB = re.compile(r"(?i)\b(?:super[sc]ee?des|replaces|obsoletes)\b:?")
_REFERENCE = r"(?i:[\w.-]{1,120}\.(?:md|rst|adoc)\b|(?:\badr[- ]?|\b[a-z]{1,4}-)?(?<![\w.§])\d{1,5}\b(?![-.]\d))"
_REFERENCE += r"|\b[A-Z]{1,4}\d{1,5}\b"
_NEXT_REFERENCE = re.compile(rf"(?:,? and |, | & )(?=\[?(?:{_REFERENCE}))")
_NUMBER = r"[1-9]\d*"
_LONGEST_CLAIM = 600


def read_supersedes(fields: Sequence[Field], blocks: Sequence[Block]) -> tuple[str, ...]:
    """Links, file names and numbers, as written. A record that is replaced only in part still stands."""
    claims = [(field.value, field.links) for field in labelled(fields, "supersedes")]
    passages = [(field.value, field.links) for field in labelled(fields, "status")]
    mentions = (block for block in blocks if "edes" in block.text or "EDES" in block.text)
    passages += [(block.text[:_LONGEST_CLAIM], block.links) for block in filter(_may_claim, mentions)]
    claims += _claims_in(passages)
    return tuple(dict.fromkeys(name for text, links in claims for name in _whole_records(text, links)))


def read_superseded_by(fields: Sequence[Field]) -> tuple[str, ...]:
    """The successors that its own status names, as written."""
    claims = [(field.value, field.links) for field in labelled(fields, "superseded")]
    claims += [(field.value.partition("ed by ")[2], field.links) for field in labelled(fields, "status")]
    return tuple(dict.fromkeys(name for text, links in claims for name in _whole_records(text, links)))


def _may_claim(block: Block) -> bool:
    start = block.text[:40].lower()
    is_unticked = block.task and not block.ticked
    return ("supersedes" in start or "supercedes" in start) and block.kind in ("paragraph", "item") and not is_unticked


def _claims_in(passages: list[tuple[str, tuple[str, ...]]]) -> Iterator[tuple[str, tuple[str, ...]]]:
    """What follows "supersedes" where this record is its subject."""
    for text, links in passages:
        if verb := _VERB.search(text):
            subject = words_of(clauses(text[: verb.start()])[-1])
            is_plain = all(word in word_set("this record") or word in status_words() for word in subject)
            if is_plain and not names_another_record(subject):
                yield text[verb.end() :], links


def _whole_records(text: str, links: tuple[str, ...]) -> list[str]:
    """The claim must be a plain list of records. It ends with the first that it names only in part."""
    clause = re.split(r"\. (?=[A-Z])(?<!\d\. )|(?<=\d{4})\. |; |, and [a-z]+ ", text[:_LONGEST_CLAIM])[0].strip()
    if is_empty(clause):
        return []
    files = [link.partition("#")[0] for link in links]
    if not re.search(_REFERENCE, clause):
        is_name = not names_a_part(clause) and not clause.startswith(("the ", "(", "and ")) and clause[-1] != ":"
        return (files[:1] or [clause]) if is_name else []
    names: list[str] = []
    # A bracket may say which part is meant, but a record that it mentions is not replaced.
    listing = re.sub(r"\([^()]*\)", lambda aside: " (part)" if names_a_part(aside[0]) else "", clause)
    for item in _NEXT_REFERENCE.split(listing):
        reference = re.search(_REFERENCE, item)
        if reference and names and _is_of_another_series(reference[0], names[-1]):  # "ADR 4, D2"
            names.pop()
            break
        if not reference or not _is_whole(item[: reference.start()], item[reference.end() :]):
            break
        names.append(reference[0])
    numbers = set(re.findall(_NUMBER, " ".join(names)))
    return [*(file for file in files if numbers.intersection(re.findall(_NUMBER, file.rpartition("/")[2]))), *names]


def _is_of_another_series(name: str, last: str) -> bool:
    return name[0].isalpha() and "." not in name and "." not in last and words_of(name) not in (words_of(last), ["adr"])


def _is_whole(before: str, after: str) -> bool:
    """Judged by the words around a record's number. Only its title or a remark may follow."""
    if not word_set("whole record").issuperset(words_of(before)) or "§" in before:
        return False
    if after.startswith(("'s", "’s", " of ", " in ADR", " from ")) or re.match(r",? (?:[A-Z]{1,2}-?|#)\d", after):
        return False
    is_titled = re.match(r"[.:]? ?[—–:-]? [A-Z\"“]", after)
    if is_titled and not names_a_part(" ".join(after.split()[:3])):
        return "(part)" not in after
    qualifier = re.split(r"[.;] |, (?:which|whose) ", after)[0]
    return not names_a_part(qualifier) and word_set("limits").isdisjoint(words_of(qualifier)[:1])
