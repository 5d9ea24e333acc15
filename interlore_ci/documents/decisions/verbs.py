"""Who is said to do what: "we are dropping", "will only be stored"."""

from functools import cache

from interlore_ci.text.word_lists import word_lists

_CLASSES = ("choosing", "changing")
VERB_SIGNALS = tuple(f"{subject} {name}" for subject in ("we are", "it will be") for name in _CLASSES)
_DESCRIBING = frozenset(("if", "when", "currently", "previously", "originally", "typically", "probably", "likely"))


def verb_signals(tokens: list[str]) -> set[str]:
    verbs = _verb_classes()
    helpers, modals, authors = _word_sets()
    signals = set()
    for at in [at for at, token in enumerate(tokens) if token in verbs]:
        start = at
        while tokens[start - 1] in helpers or tokens[start - 1].endswith("ly"):
            start -= 1
        if not _DESCRIBING.isdisjoint(tokens[max(0, start - 2) : at]):
            continue
        if tokens[start - 1] in authors:
            # "We created a map" tells what happened, while "We dropped the cache" is still a choice.
            if verbs[tokens[at]] == "choosing" or not tokens[at].endswith(("ed", "made", "built")):
                signals.add(f"we are {verbs[tokens[at]]}")
        elif not modals.isdisjoint(tokens[start:at]):
            signals.add(f"it will be {verbs[tokens[at]]}")  # The cache will then be dropped.
    return signals


@cache
def _verb_classes() -> dict[str, str]:
    lists = word_lists("documents/decisions/verbs")
    return {form: name for name in _CLASSES for verb in lists[name] for form in _forms(verb)}


def _forms(verb: str) -> list[str]:
    """More spellings than English has: the wrong ones match nothing."""
    stems = (verb.removesuffix("e"), verb + verb[-1], verb[:-1] + "i")
    return [verb, *(stem + ending for stem in stems for ending in ("ed", "ing"))]


@cache
def _word_sets() -> list[frozenset[str]]:
    return [frozenset(word_lists("documents/decisions/verbs")[name]) for name in ("helpers", "modals", "authors")]
