import pytest

from interlore_ci.documents.discovery import is_template_or_index, source_kind
from interlore_ci.documents.selection import governed_folder, role_of


@pytest.mark.parametrize(
    ("path", "kind"),
    [
        ("docs/brainstorms/2026-01-05-search.md", "brainstorm"),
        ("docs/prds/search.md", "prd"),
        ("docs/prd/search.md", "prd"),
        ("docs/plans/done/2025/search.md", "plan"),
        (".claude/flux-drive-output/search/fd-safety.md", "review"),
        ("doc/adr/0001-queues.rst", "adr"),
        ("services/billing/docs/ADRs/0001-queues.md", "adr"),
        ("docs/adr/billing/design/0002-ledger.md", "adr"),
        (".decisions/0001-queues.md", "adr"),
        ("_adr/7/index.adoc", "adr"),
        ("docs/09_Architecture_Decisions/queues.adoc", "adr"),
        ("docs/decision-records/2024-03-05-queues/README.md", "adr"),
        ("docs/architecture/adr-007-queues.md", "design"),
        ("docs/ADR-007-queues.MD", "adr"),
        ("docs/adr/0002 Очередь café.md", "adr"),
        ("docs/adr/0013-templates.md", "adr"),
        ("docs/adr/0009-new-incident-report-template.md", "adr"),
        ("docs/adr/ADR-012-adr-template.md", "adr"),
        ("docs/plans/2026-01-05-report-template.md", "plan"),
        ("docs/plans/email-template-engine.md", "plan"),
        ("rfcs/0004-streams/README.md", "design"),
        ("text/0004-streams.md", "design"),
        ("design/streams.md", "design"),
        ("DECISIONS.md", "design"),
        ("docs/search-design.md", "design"),
        ("specs/001-search/spec.md", "spec"),
        ("specs/001-search/plan.md", "plan"),
        ("openspec/changes/add-search/design.md", "design"),
        (".kiro/specs/search/requirements.md", "prd"),
        ("docs/superpowers/specs/2026-01-05-search-design.md", "design"),
        ("PLAN.md", "plan"),
        ("TASKS.md", "plan"),
        ("docs/Temporal/HardSwitchPlan.md", "plan"),
        ("engdocs/design/store.md", "design"),
        ("_bmad-output/planning-artifacts/prd.md", "prd"),
        ("docs/stories/1.2.login.md", "plan"),
        (".taskmaster/docs/search.txt", "prd"),
        ("scripts/prd.txt", "prd"),
        (".Jules/bolt.md", "journal"),
        ("ops/Post-Mortems/2025-01-05-outage.md", "postmortem"),
    ],
)
def test_documents_are_found_without_config(path, kind):
    assert source_kind(path) == kind


@pytest.mark.parametrize(
    "path",
    [
        "README.md",
        "docs/install.md",
        "docs/requirements.md",
        "requirements.txt",
        "stories/Button.mdx",
        ".taskmaster/templates/example_prd.txt",
        "docs/adr/README.md",
        "docs/adr/2024/index.md",
        "docs/adr/0000-template.md",
        "docs/adr/0001-adr-template.md",
        "docs/adr/9999-decision-template.md",
        "docs/adr/adr-template.md",
        "docs/adr/diagram.png",
        "docs/plans/templates/feature.md",
        "docs/plans/AGENTS.md",
        "specs/001-search/checklists/requirements.md",
        "node_modules/left/docs/adr/0001-pad.md",
        "third_party/zlib/rfcs/1950.md",
        "src/widgets/design/notes.md",
        ".claude/flux-drive-output/summary-of-run.md",
        ".claude/commands/create-prd.md",
        ".claude/skills/plans/writing.md",
    ],
)
def test_other_files_are_not(path):
    assert source_kind(path) is None


def test_a_numbered_folders_readme_is_no_index():
    assert not is_template_or_index("adr/0007-queues/README.md")
    assert is_template_or_index("adr/README.md")


@pytest.mark.parametrize(
    ("path", "role", "folder"),
    [
        ("PHILOSOPHY.md", "principles", ""),
        ("docs/Design_Principles.md", "principles", ""),
        (".specify/memory/constitution.md", "principles", ""),
        ("pkg/a/docs/tenets.rst", "principles", "pkg/a/"),
        ("pkg/a/AGENTS.md", "instructions", "pkg/a/"),
        ("docs/AGENTS.md", "instructions", "docs/"),
        ("pkg/.cursor/rules/web/a.mdc", "instructions", "pkg/"),
        ("pkg/a/README.md", "sections", "pkg/a/"),
        ("docs/architecture/README.md", "sections", ""),
        ("docs/sync/README.md", "sections", "docs/sync/"),
        (".claude/CLAUDE.md", "instructions", ""),
    ],
)
def test_a_principles_file_governs_its_folder(path, role, folder):
    assert (role_of(path), governed_folder(path)) == (role, folder)


@pytest.mark.parametrize(
    "path",
    [
        "vendor/x/PHILOSOPHY.md",
        "templates/constitution.md",
        "docs/plans/agents.md",
        "docs/providers/gemini.md",
        ".claude/commands/speckit.constitution.md",
        "CLAUDE.local.md",
        "a.md",
    ],
)
def test_other_files_hold_no_principles(path):
    assert role_of(path) is None
