"""The first request, which has a model name the project's tradeoffs from a sample of its decisions."""

from collections.abc import Sequence

from interlore_ci.judge.passages import digest
from interlore_ci.judge.prompts import fill
from interlore_ci.judge.reply import TEXT, list_of, object_schema
from interlore_ci.patterns.answers import Answers
from interlore_ci.patterns.judged.entries import Entry, KnownAxis, add_axis, axis_lines, numbered, objects_in, text_of

KNOWN_SHARE = 0.3  # the room for known tradeoffs, beside that for decisions
MOST_NAMED = 80


class NamingRequest:
    key = "tradeoffs"
    schema = object_schema(request=TEXT, tradeoffs=list_of(object_schema(id=TEXT, a=TEXT, b=TEXT)))

    def __init__(self, sample: Sequence[str], known: Sequence[KnownAxis], characters: int) -> None:
        self._known = known
        self._shown = numbered(known, int(KNOWN_SHARE * characters))
        parts = {"known": axis_lines(self._shown), "decisions": "\n".join(f"| {text}" for text in sample)}
        self.name = digest(*parts.values())[:8]
        self.prompt = fill("patterns/judged/naming", request=self.name, **parts)

    def keep(self, reply: Entry, answers: Answers) -> int:
        """Add the tradeoffs to `answers`. Returns how many were dropped."""
        answers.has_names = True
        dropped = 0
        for entry in objects_in(reply[self.key])[:MOST_NAMED]:
            if known := self._shown.get(text_of(entry, "id")):
                answers.named.setdefault(known.name, known.poles)
            elif not add_axis(entry, self._known, answers):
                dropped += 1
        return dropped
