"""The report in headless Chromium: a small one of our own, and the big corpus's where it is at hand."""

import contextlib
import subprocess
import sys

import pytest

from interlore_ci.cli.main import main
from tests.support.repo import PROJECT
from tests.support.scans import example_project
from tests.support.tools import missing, tool

QUIET = "--disable-gpu --disable-quic --disable-background-networking --disable-component-update --disable-sync"
CORPUS_TOOL = PROJECT.parent / "shared/tools/corpus.py"
MARKUP = "</script><script>window.ran = 1</script><img src=x.png onerror='window.ran = 1'><!--"
ODD_PLAN = "docs/plans/2026-12-01-a&b #1.md"


@pytest.fixture(scope="module")
def browser():
    try:
        from playwright.sync_api import sync_playwright
    except ImportError:
        missing("the Python package playwright")
    chromium = tool("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET.split())


@pytest.fixture
def visit(browser):
    """Opens a file, and at the end of the test checks that it asked for nothing and logged nothing."""
    noise = []

    def open_page(file, **options):
        page = browser.new_page(**options)
        page.on("console", lambda message: noise.append(message.text))
        page.on("pageerror", lambda error: noise.append(str(error)))
        page.on("request", lambda request: request.url == file.as_uri() or noise.append(request.url))
        page.goto(file.as_uri())
        return page

    yield open_page
    for context in browser.contexts:
        context.close()
    assert noise == []


def report_of(folder):
    with contextlib.chdir(folder):
        assert main(["report"]) == 0
    return folder / "interlore-report.html"


@pytest.fixture
def small(tmp_path):
    project = example_project(tmp_path)
    escaped = MARKUP.replace("<", "\\<")
    plan = f"# Café\n\n## Key Decisions\n\n- **Café menus are opt-in.** Off by default: {escaped}\n"
    project.write({ODD_PLAN: f"{plan}- **Quote `{MARKUP}` as it is, rather than escaping it.**\n"})
    project.write({"PHILOSOPHY.md": project.read("PHILOSOPHY.md") + f"\n**Never trust markup.** {escaped}\n"})
    return report_of(project.root)


def rows(page):
    return page.locator("#log li").all_inner_texts()


def sideways_overflow(page):
    page.evaluate("document.querySelectorAll('details').forEach(details => details.open = true)")
    return page.evaluate("document.documentElement.scrollWidth - document.documentElement.clientWidth")


def test_search_and_filters(visit, small):
    page = visit(small)
    search = page.get_by_label("Search")

    search.fill("SQLITE tantivy")
    assert [row.split("\n")[0] for row in rows(page)] == [
        "We will use Tantivy as the search engine instead of SQLite.",
        "We will use SQLite as the search engine, not Tantivy.",
    ]
    assert page.locator("#log mark").first.inner_text() == "Tantivy"
    page.locator("#log-flag").select_option("reversal")
    assert page.locator("#log a").all_inner_texts() == ["docs/adr/0004-use-tantivy-for-search.md:15"]
    page.locator("#log-flag").select_option("")

    for query, count in (('"use sqlite"', 1), ("cafe", 1), ("(*[", 0)):
        search.fill(query)
        assert len(rows(page)) == count
        assert page.get_by_role("status").inner_text().startswith(f"{count} of ")

    search.fill("")
    page.locator("#log-kind").select_option("prd")
    assert {row.split("\n")[-1].split("/")[1] for row in rows(page)} == {"prds"}
    page.locator("#log-status").select_option("accepted")
    assert rows(page) == []


def test_markup_in_documents_stays_text(visit, small):
    page = visit(small)
    assert [MARKUP in row for row in rows(page)[:2]] == [True, True]
    assert MARKUP in page.locator("#principles").text_content()
    assert MARKUP in page.locator("#patterns").text_content()
    assert (page.evaluate("window.ran"), page.locator("img").count(), page.locator("script").count()) == (None, 0, 2)
    assert page.locator("#log a").first.evaluate("link => link.href") == f"{(small.parent / ODD_PLAN).as_uri()}#L5"


def test_it_works_by_keyboard(visit, small):
    page = visit(small)
    keys = page.keyboard
    page.get_by_role("link", name="Proposals").focus()
    for key in ("Tab", "Enter", "Tab", "Enter"):  # the link to the principles, then the first of them
        keys.press(key)
    assert page.get_by_text("Against: found as drift").is_visible()

    page.get_by_role("link", name="Decisions").press("Enter")
    keys.press("Tab")
    keys.type("docs")
    assert len(rows(page)) == 10
    page.get_by_role("button", name="Show more").press("Enter")
    assert page.locator("#log a").nth(10).evaluate("link => link === document.activeElement")
    assert page.get_by_role("button").count() == 0


def luminance(colour):
    parts = [int(part) / 255 for part in colour.partition("(")[2].rstrip(")").split(",")[:3]]
    linear = [part / 12.92 if part <= 0.04045 else ((part + 0.055) / 1.055) ** 2.4 for part in parts]
    return sum(weight * part for weight, part in zip((0.2126, 0.7152, 0.0722), linear, strict=True))


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_it_is_readable_on_a_phone_in_either_scheme(visit, small, scheme):
    page = visit(small, color_scheme=scheme, viewport={"width": 320, "height": 640})
    assert sideways_overflow(page) == 0
    colours = page.locator("body *").evaluate_all(
        """nodes => nodes.map(node => {
            let behind = node;
            while (getComputedStyle(behind).backgroundColor === "rgba(0, 0, 0, 0)") behind = behind.parentElement;
            return [getComputedStyle(node).color, getComputedStyle(behind).backgroundColor];
        })"""
    )
    for text, behind in {tuple(map(luminance, pair)) for pair in colours}:
        assert (text > behind) == (scheme == "dark")
        assert (max(text, behind) + 0.05) / (min(text, behind) + 0.05) >= 4.5  # WCAG AA


@pytest.mark.skipif(not CORPUS_TOOL.exists(), reason="the corpus is not beside this checkout")
def test_the_report_of_the_big_corpus(visit, tmp_path):
    folder = tmp_path / "corpus"
    subprocess.run([sys.executable, CORPUS_TOOL, "mistakeknot+Sylveste", folder], check=True, capture_output=True)
    subprocess.run(["git", "remote", "add", "origin", "https://example.com/owner/corpus"], cwd=folder, check=True)
    file = report_of(folder)
    assert file.stat().st_size < 5_000_000

    page = visit(file, viewport={"width": 390, "height": 800})
    matching, _, total = page.get_by_role("status").inner_text().split()[:3]
    assert int(matching) == int(total) > 1000
    page.get_by_label("Search").fill("sqlite")
    page.locator("#log-kind").select_option("prd")
    assert 0 < int(page.get_by_role("status").inner_text().split()[0]) < int(total)
    assert all("sqlite" in row.lower() and "· prd" in row for row in rows(page))
    assert sideways_overflow(page) == 0
