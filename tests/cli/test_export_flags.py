"""The flags of `export` that set a widget's arguments reach the page."""

import pytest

from puzzles_widgets.cli import main
from tests.export.conftest import runtime, small_pyodide  # noqa: F401
from tests.export.pages import contents_in


@pytest.fixture
def exported(tmp_path, drive):
    """Runs `export`, and gives the widget as its page makes it for a new game."""

    def export(flags):
        page = tmp_path / "page.html"
        main(["export", *flags.split(), str(page)])
        contents = contents_in(page)
        (name,) = contents.boards
        widget = drive(contents.open(name)).widget
        widget.new_game()
        return widget

    return export


def test_an_export_takes_the_widgets_arguments_as_flags(exported):
    flags = "--opponent=human --think-time=2.5 --names=Ann,Bo --coordinates --analysis"
    widget = exported(f"--game=dots-and-boxes {flags}")
    assert [player.name for player in widget.match.players] == ["Ann", "Bo"]
    assert widget.match.settings["think_time"] == 2.5
    assert widget.match.game.coordinates
    assert widget.analysis
    with pytest.raises(SystemExit, match="--analysis is not an option of Memory"):
        exported("--game=memory --analysis")


@pytest.mark.parametrize(("value", "starter"), [("", 1), ("=2", 2), ("=3", 3)])
def test_an_export_says_which_opponent_starts(exported, value, starter):
    widget = exported(f"--game=memory --seats=4 --opponent-starts{value}")
    assert widget.settings["opponent_starts"] == starter
