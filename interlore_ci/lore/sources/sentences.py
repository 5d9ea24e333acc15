"""Choosing and joining the sentences that a lesson quotes."""

from collections.abc import Iterable

from interlore_ci.model.document import shorten
from interlore_ci.text.word_lists import word_lists
from interlore_ci.text.words import sentences, stem, stems, words


def joined(texts: Iterable[str]) -> str:
    """Paragraphs and list items as one run of sentences."""
    kept = filter(None, map(str.strip, texts))
    return " ".join(text if text.rstrip("\"')”")[-1:] in ".!?:;。…" else text + _full_stop(text) for text in kept)


def _full_stop(text: str) -> str:
    return "。" if any("\u3040" <= character <= "\u9fff" for character in text[-20:]) else "."


def is_blank_form(text: str) -> bool:
    """ "[What happened]", left as the template had it."""
    return text.startswith(("[", "<", "{")) and text.rstrip(".").endswith(("]", ">", "}"))


def opening(text: str, count: int, limit: int) -> str:
    """Up to `count` sentences from the start. Only a first sentence that is over the limit is cut."""
    kept = ""
    for sentence in _whole_sentences(text)[:count]:
        if kept and len(kept) + len(sentence) >= limit:
            break
        kept = f"{kept} {sentence}".strip()
    kept = shorten(kept, limit)
    return f"{kept[:-1]}`…" if kept.endswith("…") and kept.count("`") % 2 else kept


def _whole_sentences(text: str) -> list[str]:
    """A full stop inside a code span ends nothing."""
    found: list[str] = []
    paired = text.count("`") % 2 == 0
    for sentence in sentences(text):
        if paired and found and found[-1].count("`") % 2:
            found[-1] += f" {sentence}"
        else:
            found.append(sentence)
    return found


def harm(text: str) -> str:
    """The first sentence that names a harm, else the first."""
    harms = set(map(stem, word_lists("lore/curation/taxonomy")["harms"]))
    said = _whole_sentences(text)
    return next((sentence for sentence in said if not harms.isdisjoint(stems(sentence))), said[0] if said else "")


def is_advice(sentence: str) -> bool:
    """ "Always pin the version" is advice; "Pinned the version" only reports."""
    lists = word_lists("lore/curation/taxonomy")
    said = words(sentence)
    clauses = (words(clause)[:1] for clause in sentence.split(",")[:3])
    return any(word in lists["advice words"] for word in said) or any(
        first and first[0] in lists["advice verbs"] for first in clauses
    )
