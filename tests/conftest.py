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
    from puzzles_widgets.engine.internal import ManualClock

    clock = ManualClock()
    monkeypatch.setattr("puzzles_widgets.ui._replay.usual_scheduler", lambda: clock)
    return clock
