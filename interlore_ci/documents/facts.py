"""What conflict detection needs from one document."""

from interlore_ci.documents.decisions import find_decisions
from interlore_ci.documents.decisions.remarks import find_remarks
from interlore_ci.model.document import Facts, ParsedDocument


def extract_facts(parsed: ParsedDocument) -> Facts:
    return Facts(parsed.document, find_decisions(parsed), find_remarks(parsed), parsed.warnings)
