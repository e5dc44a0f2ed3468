import os
import secrets

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser import exports, harness
from tests.browser.board import Notebook

# Generous, as nothing here is timed: a slow machine only waits longer.
PATIENCE = 30_000
expect.set_options(timeout=PATIENCE)


# Not for the session: while Playwright runs, no other test can start an event loop.
@pytest.fixture(scope="package")
def browser():
    with sync_playwright() as playwright:
        if not harness.find_chromium(playwright):
            (pytest.fail if os.environ.get("CI") else pytest.skip)(harness.NO_CHROMIUM)
        yield harness.launch_lightly(playwright)


def _page_maker(browser):
    contexts = []

    def new_page(**options):
        options.setdefault("viewport", {"width": 1100, "height": 900})
        contexts.append(browser.new_context(**options))
        contexts[-1].set_default_timeout(PATIENCE)
        return contexts[-1].new_page()

    yield new_page
    for context in contexts:
        context.close()


new_page = pytest.fixture(_page_maker, name="new_page")
new_lasting_page = pytest.fixture(_page_maker, name="new_lasting_page", scope="package")


@pytest.fixture
def page(new_page):
    return new_page()


@pytest.fixture(scope="package")
def context_with_python(new_lasting_page):
    return new_lasting_page().context


@pytest.fixture
def returning_page(context_with_python):
    """A page that has stored no game, but may start exported pages from a snapshot of Python."""
    page = context_with_python.new_page()
    course = {"name": "moodle-course", "value": secrets.token_hex(4), "url": exports.origin()}
    context_with_python.add_cookies([course])
    devtools = context_with_python.new_cdp_session(page)
    for origin in "file://", exports.origin():
        devtools.send(
            "Storage.clearDataForOrigin", {"origin": origin, "storageTypes": "local_storage"}
        )
    yield page
    for each in context_with_python.pages:
        each.close()


@pytest.fixture(scope="package")
def jupyter(browser, tmp_path_factory):
    with harness.jupyter(tmp_path_factory.mktemp("jupyter")) as server:
        yield server


@pytest.fixture(scope="package")
def voila(browser, tmp_path_factory):
    with harness.voila(tmp_path_factory.mktemp("voila")) as server:
        yield server


@pytest.fixture(scope="package")
def lab_page(jupyter, new_lasting_page):
    page = new_lasting_page(has_touch=True)
    harness.open_notebook(page, jupyter, "lab", "import puzzles_widgets as pw; w = None", "w")
    yield page
    harness.end_kernel(page)


@pytest.fixture
def lab(lab_page):
    """Shows one widget after another in one notebook, as starting JupyterLab is slow."""
    return Notebook(lab_page)
