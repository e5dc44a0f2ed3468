import pytest

from tests.server.lesson import GAMES, Lesson, School


@pytest.fixture
def start(tmp_path):
    """Starts a server in this process. Each one ends the last, and has the same folder."""
    started = []

    def start(kind=Lesson, games=GAMES, **options):
        for last in started:
            last.close()
            options.setdefault("now", started[-1].now)
        started.append(kind(games, tmp_path, **options))
        return started[-1]

    yield start
    for last in started:
        last.close()


@pytest.fixture
def lesson(start):
    return start()


@pytest.fixture
def school(start):
    return start(School)
