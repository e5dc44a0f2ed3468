import pytest

from puzzles_widgets.language import _speaking


@pytest.fixture
def drop_in(tmp_path, monkeypatch):
    """Puts a .po file among the translations, as somebody who adds a language would."""

    def forget():
        _speaking._files.cache_clear()
        _speaking._catalogue.cache_clear()

    def add(name, data):
        (tmp_path / name).write_bytes(data)
        forget()

    monkeypatch.setattr(_speaking, "FOLDER", tmp_path)
    yield add
    forget()
