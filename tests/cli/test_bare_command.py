"""How the bare command refuses. tests/browser/test_desk.py has it running."""

import pytest

from puzzles_widgets.cli import main, serve
from puzzles_widgets.server.desk import folder


def test_a_missing_extra_gives_the_install_command(monkeypatch):
    monkeypatch.setattr(serve, "_APP_EXTRA", ("not_installed",))
    with pytest.raises(SystemExit, match=r'pip install "\.\[app\]"'):
        main([])


def test_a_folder_that_cannot_be_made_is_named(monkeypatch, tmp_path):
    (tmp_path / "file").touch()
    monkeypatch.setattr(folder, "usual_folder", lambda: tmp_path / "file" / "desk")
    with pytest.raises(SystemExit, match=r"Cannot keep records in .*desk"):
        main([])
