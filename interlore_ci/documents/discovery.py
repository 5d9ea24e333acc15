"""Which paths are decision documents, from the path alone."""

import re
from functools import cache, lru_cache

from interlore_ci.documents import EXTENSIONS, FILE_TYPES
from interlore_ci.model.document import KINDS, Kind
from interlore_ci.text.word_lists import word_lists, word_set

PLAIN_TEXT = r"(^|/)(prd|\.taskmaster/(docs|tasks)/.*)\.txt$"  # Taskmaster keeps Markdown in these
_DEEPEST_FOLDER = 100
_REVIEWS = "flux-drive-output"
_CAPITAL = re.compile(r"(?<=[a-z])(?=[A-Z])")
_NAME_WORD = re.compile(r"[^\W\d_]+")


def is_document(path: str) -> bool:
    name = path.lower()
    return name.endswith(EXTENSIONS) or (name.endswith(".txt") and re.search(PLAIN_TEXT, name) is not None)


def syntax_of(path: str) -> str:
    """A value of FILE_TYPES. A file of any other type is read as Markdown."""
    extension = path.rpartition(".")[2].lower()
    return FILE_TYPES.get(f".{extension}", "markdown")


def is_template_or_index(path: str) -> bool:
    folder, _, file = path.rpartition("/")
    if in_template_folder(folder):
        return True
    if is_folder_page(path):
        return False
    name = file.rpartition(".")[0]
    words = set(_NAME_WORD.findall(name.lower()))
    marks = words & names("template words")
    if marks and (words - marks <= names("form words") or name.lower().endswith(".template")):
        # "0013-report-template.md" is a record about a template. A form has no number, or a row of zeros or nines.
        number = re.match(r"\D{0,9}(\d+)[-_. ]", name)
        is_numbered = number is not None and not re.fullmatch("0+|9{3,}", number[1])
        is_only_a_form = words <= {"template", "adr"} and number is not None and int(number[1]) == 1
        return not is_numbered or is_only_a_form or words == {"template"} or name.lower().endswith(".template")
    return _unhidden(name) in names("index names")


def is_folder_page(path: str) -> bool:
    """`adr/0007-queues/README.md` is the record itself, not a list of records."""
    *folders, file = path.split("/")
    return (
        len(folders) > 1
        and _unhidden(file.rpartition(".")[0]) in ("readme", "index")
        and any(map(str.isdigit, folders[-1][:5]))
        and plain(folders[-1]) not in _folder_kinds()
        and not (len(folders[-1]) == 4 and folders[-1].startswith(("19", "20")))
    )


def source_kind(path: str) -> Kind | None:
    """The kind of a document that is found without config, else None."""
    if not is_document(path):
        return None
    folder, _, file = path.rpartition("/")
    if is_skipped(folder):
        return None
    kind = folder_kind(folder)
    if kind == "review":
        if file.lower().startswith("fd-"):
            return kind
        return None
    if kind is None and folder == "text" and file[:4].isdigit():
        kind = "design"  # the layout of a repository of RFCs
    if kind is None and file.lower() == "prd.txt":
        kind = "prd"
    if kind is None and _is_prose_folder(folder):
        kind = _loose_kind(folder, file)
    if kind is None or is_template_or_index(path):
        return None
    # A feature's folder holds its plan, design and tasks side by side.
    if kind == "spec":
        return name_kind(file) or kind
    return kind


def name_kind(file: str) -> Kind | None:
    """The kind that the first or last word of a file's name gives."""
    words = _NAME_WORD.findall(file.rpartition(".")[0].lower())
    if not words:
        return None
    kinds = _pairs("name words")
    if file.lower().startswith("fd-"):
        return "review"
    return kinds.get(words[-1]) or kinds.get(words[0])


def stem(path: str) -> str:
    """A file's name without its extension, spelt as in the lists."""
    return _unhidden(path.rpartition("/")[2].rpartition(".")[0])


def in_template_folder(folder: str) -> bool:
    return any(plain(part) in names("template folders") for part in folder.split("/"))


def _loose_kind(folder: str, file: str) -> Kind | None:
    """A document outside the usual folders: `PLAN.md`, `docs/adr-007-queues.md`, `docs/SearchDesign.md`."""
    file = _CAPITAL.sub("-", file)
    name = stem(file)
    if name in names("decision files"):
        return "design"
    if folder.endswith("stories") and name.removeprefix("story-")[:1].isdigit():
        return "plan"
    kind = name_kind(file)
    if kind == "adr":
        if name.startswith("adr") and any(map(str.isdigit, name)):
            return kind
        return None
    if not folder and kind != "journal":
        return kind
    endings = ("design", "prd", "brainstorm", "mortem", "-plan", "-proposal", "-rfc")
    if name == "plan" or name.endswith(endings):
        return kind
    return None


@lru_cache(maxsize=4096)
def folder_kind(folder: str) -> Kind | None:
    """The innermost folder with a known name decides."""
    above, _, last = folder.rpartition("/")
    name = plain(last)
    outer = folder_kind(above) if above else None
    if outer in ("adr", "review"):
        return outer  # a topic's folder inside a log of records (`adr/design/`) still holds records
    if name == _REVIEWS:
        return "review"
    if name in names("spec tools"):
        return "spec"
    if plain(above.rpartition("/")[2]) == "taskmaster" and name in ("docs", "tasks"):
        if name == "docs":
            return "prd"
        return "plan"
    if name in _folder_kinds():
        return _folder_kinds()[name]
    if above.startswith(".") or _is_prose_folder(above):
        return _pairs("in prose folders").get(name, outer)
    return outer


@lru_cache(maxsize=4096)
def _is_prose_folder(folder: str) -> bool:
    parts = map(plain, folder.split("/"))
    return not folder or any(part.endswith("docs") or part in names("prose folders") for part in parts)


@lru_cache(maxsize=4096)
def is_skipped(folder: str) -> bool:
    parts = folder.split("/")
    return len(parts) > _DEEPEST_FOLDER or any(plain(part) in names("skipped folders") for part in parts)


def _unhidden(name: str) -> str:
    return name.lower().replace("_", "-").replace(" ", "-").strip(".-")


def plain(folder: str) -> str:
    """A folder's name as the lists spell it: "09_Decisions" is "decisions"."""
    name = _unhidden(folder)
    number, _, rest = name.partition("-")
    if rest and number.isdigit() and len(number) < 3:
        return rest
    return name


def names(section: str) -> frozenset[str]:
    """One section of documents/discovery.txt."""
    return word_set("documents/discovery", section)


@cache
def _pairs(section: str) -> dict[str, Kind]:
    """A section whose lines are a name and its kind."""
    return dict(map(str.split, word_lists("documents/discovery")[section]))


@cache
def _folder_kinds() -> dict[str, Kind]:
    kinds: dict[str, Kind] = {}
    for kind in KINDS:
        kinds |= dict.fromkeys(word_lists("documents/discovery").get(kind, ()), kind)
    return kinds
