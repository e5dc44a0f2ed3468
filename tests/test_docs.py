"""The manual's examples run, and its links lead somewhere."""

import re
from pathlib import Path

import ipywidgets
import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", ROOT / "benchmarks" / "README.md"]
PAGES += sorted((ROOT / "docs").glob("*.md"))
EXAMPLE = re.compile(r"^```python\n(.*?)^```", re.MULTILINE | re.DOTALL)


def text_of(page):
    return page.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "page", [page for page in PAGES if EXAMPLE.search(text_of(page))], ids=lambda page: page.name
)
def test_the_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(ROOT / "notebooks")  # for the gallery's files
    made, namespace = [], {"__name__": "__main__", "display": repr}
    monkeypatch.setattr(ipywidgets.Widget, "_widget_construction_callback", made.append)
    try:
        for example in EXAMPLE.findall(text_of(page)):
            exec(compile(example, page.name, "exec"), namespace)
    finally:
        for widget in made:
            if "pw-card" in getattr(widget, "_dom_classes", ()):
                widget.close()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text_of(page)):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", text_of(target), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def test_every_page_that_the_code_names_is_there():
    files = [*(ROOT / "puzzles_widgets").rglob("*.p[yo]"), *(ROOT / "notebooks").glob("*.ipynb")]
    named = {page for file in files for page in re.findall(r"docs/[\w-]+\.md", text_of(file))}
    assert [page for page in named if not (ROOT / page).exists()] == []


def test_the_paths_in_the_architecture_are_there():
    text = text_of(ROOT / "docs" / "architecture.md")
    paths = set(re.findall(r"`([\w/-]+(?:/|\.py|\.js))`", text))
    paths -= {"static/", "__init__.py"}  # which many folders have
    folders = (ROOT, ROOT / "puzzles_widgets")
    assert "engine/match.py" in paths
    assert [path for path in paths if not any((top / path).exists() for top in folders)] == []
