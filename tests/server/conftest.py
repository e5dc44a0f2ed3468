import pytest

from tests.server.host import Host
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


@pytest.fixture(scope="module")
def module_host():
    host = Host()
    yield host
    host.do(host.pools.close)
    host.wait(host.loop.shutdown_default_executor())
    host.loop.close()


@pytest.fixture
def host(module_host):
    yield module_host
    module_host.close_tables()
    failures = module_host.failures.copy()
    module_host.failures.clear()
    assert failures == []
