"""Principles, the rules that say what breaking them looks like, and both made ready for matching."""

from typing import NamedTuple

from interlore_ci.model.config import matches
from interlore_ci.model.document import Notice, Place

FLAT_BAN = "flat ban"  # the trait of "No X" and "Never use X", said to everyone and with no condition
TECHNOLOGY_NAME = r"`[\w@/.-]{2,40}`|[A-Z][\w.+#-]{0,30}(?<!\.)(?: [A-Z][\w.+#-]{0,30}(?<!\.)){0,3}"

Trigger = tuple[tuple[str, ...], ...]  # all of its groups must match; any phrase of a group does
Pattern = tuple[str, ...]  # a phrase as stems
Bag = dict[str, float]  # what a text is about: the weight of each sense in it


class Scope(NamedTuple):
    """The files that a principle governs."""

    folder: str = ""  # "" or "pkg/a/"
    globs: tuple[str, ...] = ()  # from the root; if there are any, only these files of the folder
    documents: tuple[str, ...] = ()  # globs of the documents that are kept with the code that `globs` names
    spared: str = ""  # a decision document is not held against its own principles

    @property
    def is_everywhere(self) -> bool:
        return not self.folder and not self.globs

    @property
    def paths(self) -> tuple[str, ...]:
        """The scope as globs."""
        return self.globs + self.documents or (f"{self.folder}**",)

    def covers(self, path: str) -> bool:
        if not path.startswith(self.folder) or (self.spared and path == self.spared):
            return False
        return not self.globs or matches(path, self.paths)

    def union(self, other: "Scope") -> "Scope":
        for wide, narrow in ((self, other), (other, self)):
            if wide == narrow or (not wide.globs and narrow.folder.startswith(wide.folder)):
                return wide
        return Scope(globs=tuple(dict.fromkeys(self.paths + other.paths)))


class Principle(NamedTuple):
    """A paragraph, list item, table row or heading of a principles file that says how things should be done."""

    place: Place
    text: str
    section: str  # the nearest heading
    scope: Scope = Scope()
    negative: bool = False  # its parent rules it out: "Never:", "Non-goals", a cross mark
    context: str = ""  # the words that introduce its list
    exceptions: tuple[str, ...] = ()
    describes: bool = False  # it is from a part of an agents' file where only sentences like "never ..." are rules
    restates: str = ""  # the text of the earlier principle that says the same


class Rule(NamedTuple):
    """An entry of the rules file, or a built-in rule bound to the principles that switch it on."""

    path: str
    quotes: tuple[str, ...]
    triggers: tuple[Trigger, ...]
    unless: tuple[str, ...] = ()
    violations: tuple[str, ...] = ()
    allowed: tuple[str, ...] = ()
    paths: tuple[str, ...] = ()
    name: str = ""  # only built-in rules have one


class RulesFile(NamedTuple):
    rules: tuple[Rule, ...] = ()
    skipped: tuple[str, ...] = ()  # the principles that were found to need no rule


class ForbiddenThing(NamedTuple):
    """One thing that a sentence of a principle forbids or asks for. Its terms are senses (text/reading.py)."""

    principle: int  # index in CompiledPrinciples.principles
    sentence: str
    core: tuple[str, ...]  # the thing itself: "write PID files"
    qualifiers: tuple[str, ...]  # the rest of its clause: "to track running processes"
    subject: tuple[str, ...]  # who must or must not
    instead: tuple[str, ...]  # what the principle puts on the other side
    unless: tuple[tuple[str, ...], ...]  # what each of its exceptions speaks of
    traits: tuple[str, ...]  # the signals that the principle's wording alone settles

    @property
    def thing(self) -> tuple[str, ...]:
        """The core without its verb: "PID files"."""
        return self.core[1:] if "starts with a verb" in self.traits else self.core


class Limit(NamedTuple):
    """A bound on a number: "under 200 ms"."""

    principle: int
    sentence: str
    unit: str
    amount: float
    at_least: bool
    about: tuple[str, ...]


class Named(NamedTuple):
    """A piece of code that a principle bans, or a technology that it fixes."""

    principle: int
    sentence: str
    name: str


class Claims(NamedTuple):
    """Each index gives the claims whose core holds a sense."""

    forbidden: dict[str, list[ForbiddenThing]]
    banned_code: list[Named]
    stack: list[Named]
    limits: dict[str, list[Limit]]  # by unit
    topics: tuple[frozenset[str], ...]  # the senses in and above each principle
    ruled_out: tuple[frozenset[str], ...]  # the senses that each principle turns down
    weights: Bag  # of the senses in these files; lower for those that are all over them
    is_short: bool  # so few principles are seldom matched by accident, and hide no exception far away
    sentences: tuple[str, ...]  # of all the principles
    stances: dict[str, dict[int, float]]  # by sense and side: its weight in each of those sentences


class QuotedSentence(NamedTuple):
    """A sentence that a rule quotes, where it stands today."""

    principle: Principle
    sentence: str
    bag: Bag
    affinity: float  # how much it has in common with the rule's triggers and violations


class ReadyRule(NamedTuple):
    rule: Rule
    passages: tuple[QuotedSentence, ...]
    vocabulary: frozenset[str]  # the senses in its quotes, triggers and violations
    violations: tuple[Bag, ...]
    allowed: tuple[Bag, ...]
    unless: tuple[Pattern, ...]
    excusing: frozenset[str]  # the senses that only its `unless` phrases and its principles' exceptions hold
    even_on_request: bool  # one of its violations is opt-in or asks for approval, so that excuses nothing
    breaking: frozenset[str]  # the senses of its triggers and violations that no quote or allowed example chooses


class Slot(NamedTuple):
    """A group of a trigger of a rule, each by its index."""

    rule: int
    trigger: int
    group: int


class Matcher(NamedTuple):
    rules: tuple[ReadyRule, ...]
    patterns: dict[str, dict[Pattern, list[Slot]]]  # by the pattern's rarest stem


class CompiledPrinciples(NamedTuple):
    """What decisions are held against."""

    principles: tuple[Principle, ...]
    rules: tuple[Rule, ...]  # those of the rules file that are in force
    stale: tuple[Rule, ...]  # those whose quotes are gone, which are off
    built_in: tuple[Rule, ...]  # those that these principles switch on
    sections: dict[str, tuple[str, ...]]  # the headings of each principles file
    warnings: tuple[Notice, ...]
    claims: Claims
    matcher: Matcher
