"""What conflict detection needs from one document."""

from interlore_ci.documents.decisions import find_decisions
from interlore_ci.documents.decisions.commitments import find_commitments
from interlore_ci.documents.decisions.remarks import find_remarks
from interlore_ci.model.document import ExtractedDocument, ParsedDocument


def extract_facts(parsed: ParsedDocument) -> ExtractedDocument:
    decisions = find_decisions(parsed)
    commitments = find_commitments(parsed, decisions)
    return ExtractedDocument(parsed.document, decisions, find_remarks(parsed), parsed.warnings, commitments)
