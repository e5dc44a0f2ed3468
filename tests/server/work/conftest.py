import pytest

from tests.server.work.host import Host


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
