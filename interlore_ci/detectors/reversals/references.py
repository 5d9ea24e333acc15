"""How records name each other: by file name, or by number."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache

from interlore_ci.detectors.reversals.choices import listed
from interlore_ci.model.document import Block
from interlore_ci.text.words import sentences, stem, stems

_FOLDER_PAGES = ("index", "readme")


@lru_cache(maxsize=1 << 13)
def record_names(path: str) -> tuple[str, ...]:
    """`adr/0012-use-redis.md` is "0012-use-redis" and "12". A record kept as `adr/12/index.md` is "12"."""
    name = _file_name(path)
    digits = name.removeprefix("adr").lstrip("-_ ")
    number = digits[: len(digits) - len(digits.lstrip("0123456789"))]
    after = digits[len(number) :]
    is_date = len(number) > 5 or (len(number) == 4 and after[1:3].isdigit() and number[0] != "0")
    return (name, str(int(number))) if number and not is_date else (name,)


def entry_names(title: str) -> tuple[str, ...]:
    """The entry "DEC-012: Use Redis" is "dec12" and "12"."""
    found = re.match(r"\W{0,3}([A-Za-z]{0,8})[ #-]{0,2}(\d{1,5})\b(?![-./]\d)", title)
    if not found:
        return ()
    number = str(int(found[2]))
    return f"{found[1].lower()}{number}", number


def names_in(text: str, links: Iterable[str] = ()) -> set[str]:
    """The records that a passage may mean: "ADR-12", "0012", a file name, or a link."""
    found = {_file_name(link.partition("#")[0]) for link in links}
    for number, prefix, numbered, padded, file in _reference().findall(text):
        found.add(_file_name(file) if file else f"{prefix.lower()}{int(number or numbered or padded)}")
    return found - {""}


def declared_names(supersedes: Iterable[str]) -> set[str]:
    """In a "Supersedes:" field a bare number or a bare name is a reference too."""
    bare = {str(int(text)) if text.isdecimal() and len(text) < 6 else _file_name(text) for text in supersedes}
    return bare.union(*map(names_in, supersedes))


def amended_names(blocks: Iterable[Block]) -> set[str]:
    """The records that a document says it changes. One that it mentions in an aside is not among them."""
    amended: set[str] = set()
    for block in blocks:
        if block.kind == "code" or not names_in(block.text, block.links):
            continue
        parts = sentences(block.text)
        links = block.links if len(parts) == 1 else ()
        for clause in (clause for sentence in parts for clause in _clauses(sentence)):
            if not _amending().isdisjoint(stems(clause)):
                amended |= names_in(clause) or names_in("", links)
    return amended


def _clauses(sentence: str) -> list[str]:
    """Brackets that hold only a number belong to their clause: "This replaces the queue (ADR 4)"."""
    aside = r"\(([^()]{13,})\)"
    return [*re.sub(aside, "", sentence).split("; "), *re.findall(aside, sentence)]


@cache
def _amending() -> frozenset[str]:
    return frozenset(map(stem, listed("amending")))


def _file_name(path: str) -> str:
    folder, _, file = path.lower().rstrip("/").rpartition("/")
    name = file.rpartition(".")[0] if file.endswith((".md", ".mdx", ".markdown", ".rst", ".adoc", ".html")) else file
    return folder.rpartition("/")[2] if name in _FOLDER_PAGES else name


@cache
def _reference() -> re.Pattern[str]:
    number = r"\b(?i:adrs?|decision|record)[-_ #]{0,2}(\d{1,5})\b"
    entry = r"\b([A-Z]{1,4})-?(\d{1,5})\b"
    padded = r"(?<![\w.:-])(0\d{2,4})\b(?![-:]\w|\.\d)"
    file = r"(?<![\w-])(\d{3,8}-[\d-]{0,12}[A-Za-z][\w-]{0,120})"
    return re.compile(f"{number}|{entry}|{padded}|{file}", re.ASCII)
