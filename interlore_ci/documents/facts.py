"""What conflict detection needs from one document."""

from interlore_ci.documents.decisions import find_decisions
from interlore_ci.documents.decisions.commitments import find_commitments
from interlore_ci.documents.decisions.remarks import find_remarks
from interlore_ci.model.document import Facts, ParsedDocument


def extract_facts(parsed: ParsedDocument) -> Facts:
    decisions = find_decisions(parsed)
    commitments = find_commitments(parsed, decisions)
    return Facts(parsed.document, decisions, find_remarks(parsed), parsed.warnings, commitments)
