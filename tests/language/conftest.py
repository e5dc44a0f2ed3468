import pytest

from puzzles_widgets.language import current


@pytest.fixture
def drop_in(tmp_path, monkeypatch):
    """Puts a .po file among the translations, as somebody who adds a language would."""

    def forget():
        current._files.cache_clear()
        current._catalogue.cache_clear()

    def add(name, data):
        (tmp_path / name).write_bytes(data)
        forget()

    monkeypatch.setattr(current, "FOLDER", tmp_path)
    yield add
    forget()
