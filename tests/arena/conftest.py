import pytest


@pytest.fixture(autouse=True)
def cached_bytecode(monkeypatch, tmp_path_factory):
    """Where bytecode is switched off, each of many bots' processes would compile the package."""
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
    monkeypatch.setenv("PYTHONPYCACHEPREFIX", str(tmp_path_factory.getbasetemp() / "bytecode"))
