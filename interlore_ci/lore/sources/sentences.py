"""Chooses and joins the sentences that a lesson quotes."""

from collections.abc import Iterable

from interlore_ci.documents.labels import split_label
from interlore_ci.model.document import shorten
from interlore_ci.text.word_lists import word_set
from interlore_ci.text.words import letter_runs, sentences, stem_set, stems, words

LABELS = "lore/sources/labels"
_CUES = "lore/curation/taxonomy"


def leading_label(line: str) -> tuple[str, str]:
    """As `split_label`, but the colon may be a wide one, and no space need follow it."""
    return split_label(line.replace("：", ":", 1).replace(":", ": ", 1))


def joined(texts: Iterable[str]) -> str:
    """Paragraphs and list items as one run of sentences."""
    return " ".join(_with_full_stop(text.strip()) for text in texts if text.strip())


def _with_full_stop(text: str) -> str:
    if text.rstrip("\"')”")[-1:] in ".!?:;。…":
        return text
    if any("\u3040" <= character <= "\u9fff" for character in text[-20:]):
        return f"{text}。"
    return f"{text}."


def is_blank_form(text: str) -> bool:
    """Whether it is a template's prompt, such as "[What happened]"."""
    return text.startswith(("[", "<", "{")) and text.rstrip(".").endswith(("]", ">", "}"))


def is_empty_title(title: str) -> bool:
    """True of "", "(Update)" and "Part 2"."""
    return word_set(LABELS, "empty titles").issuperset(letter_runs(title))


def opening(text: str, count: int, limit: int) -> str:
    """Up to `count` sentences from the start. Only a first sentence that is over the limit is cut."""
    kept = ""
    for sentence in whole_sentences(text)[:count]:
        if kept and len(kept) + len(sentence) >= limit:
            break
        kept = f"{kept} {sentence}".strip()
    kept = shorten(kept, limit)
    if kept.endswith("…") and _ends_inside_code(kept):
        return f"{kept[:-1]}`…"
    return kept


def whole_sentences(text: str) -> list[str]:
    """The sentences of a text, which a full stop inside a code span does not end."""
    if _ends_inside_code(text):
        return sentences(text)
    found: list[str] = []
    for sentence in sentences(text):
        if found and _ends_inside_code(found[-1]):
            found[-1] += f" {sentence}"
        else:
            found.append(sentence)
    return found


def _ends_inside_code(text: str) -> bool:
    return text.count("`") % 2 == 1


def harm_sentence(text: str) -> str:
    """The first sentence that names a harm, else the first."""
    said = whole_sentences(text)
    for sentence in said:
        if stem_set(_CUES, "harms").intersection(stems(sentence)):
            return sentence
    return "".join(said[:1])


def is_advice(sentence: str) -> bool:
    """True of "Always pin the version", but not of "Pinned the version"."""
    if word_set(_CUES, "advice words").intersection(words(sentence)):
        return True
    verbs = word_set(_CUES, "advice verbs")
    return any(verbs.intersection(words(clause)[:1]) for clause in sentence.split(",")[:3])
