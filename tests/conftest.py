import gc
import os
import signal

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")
# A shell ignores Ctrl-C for a job in the background, and some tests press it.
signal.signal(signal.SIGINT, signal.default_int_handler)

SLOWEST_FIRST = "tests/browser", "tests/test_notebooks", "tests/server", "tests/arena", "notebooks"
# One worker takes all of a file, and all the files that share a slow start.
SHARING = {
    "jupyter": [
        "deck_table",
        "front_ends",
        "games_notebook",
        "hand_in",
        "input",
        "mishaps",
        "painting",
        "sound",
        "traces",
    ],
    "pyodide": ["exercises", "exported_page", "homework", "languages", "phones"],
}
GROUPS = {f"tests/browser/test_{name}.py": key for key, names in SHARING.items() for name in names}


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    """A test often waits for a page or a process, so the cores can take one worker more."""
    return (os.cpu_count() or 1) + 1


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Leaves the quick files for last, so that no core idles while another ends a slow one."""
    gc.freeze()  # or each full collection would look through all that has been imported
    for item in items:
        file = item.nodeid.partition("::")[0]
        item.add_marker(pytest.mark.xdist_group(GROUPS.get(file, file)))
    items.sort(key=place_in_line)


def place_in_line(item):
    group = item.get_closest_marker("xdist_group").args[0]
    return group not in SHARING, [not item.nodeid.startswith(place) for place in SLOWEST_FIRST]


@pytest.fixture(scope="session", autouse=True)
def quick_starts(tmp_path_factory):
    """Spares the many Pythons that the tests start some seconds each."""
    folder = tmp_path_factory.mktemp("python")
    # jsonschema takes this parser of IRIs if it is there, which is most of Jupyter's start.
    (folder / "rfc3987_syntax.py").write_text("raise ImportError")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(folder), prepend=os.pathsep)
        if os.environ.get("PYTHONDONTWRITEBYTECODE"):  # or each would compile all that it imports
            patch.delenv("PYTHONDONTWRITEBYTECODE")
            patch.setenv("PYTHONPYCACHEPREFIX", str(folder / "bytecode"))
        yield


@pytest.fixture(scope="module", autouse=True)
def earlier_garbage(request):
    """Where warnings are errors, a file that an earlier test's bot left open must not be one."""
    if request.node.get_closest_marker("filterwarnings"):
        gc.collect()


@pytest.fixture
def drive():
    """Puts a widget on the manual clock, and closes it after the test."""
    from puzzles_widgets.testing import WidgetDriver

    drivers = []

    def start(widget):
        drivers.append(WidgetDriver(widget))
        return drivers[-1]

    yield start
    for driver in drivers:
        driver.widget.close()


@pytest.fixture
def clock(monkeypatch):
    """The manual clock of every replay that the test makes."""
    from puzzles_widgets.engine.scheduling.scheduler import ManualClock

    clock = ManualClock()
    monkeypatch.setattr("puzzles_widgets.ui.replay.usual_scheduler", lambda: clock)
    return clock
