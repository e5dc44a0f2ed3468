"""Each game in notebooks/ needs nothing but its own short file."""

import ast
import importlib
from pathlib import Path

import pytest

from docs.site.api_page import public_names
from puzzles_widgets.cli import main
from puzzles_widgets.cli.own_games import with_own_games
from puzzles_widgets.hosting.links import read_link
from puzzles_widgets.testing import check_game
from tests.export.pages import contents_in

NOTEBOOKS = Path(__file__).parents[2] / "notebooks"
GALLERY = sorted(set(NOTEBOOKS.glob("*.py")) - set(NOTEBOOKS.glob("*_checks.py")))
PUBLIC = {
    f"{package}.{name}"
    for package in {public.package for public in public_names()}
    for name in importlib.import_module(package).__all__
}


def names_of_ours(source):
    """What a file takes from this package, and any private attribute that it reads."""
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.Import(names=names):
                yield from (n.name for n in names if n.name.startswith("puzzles_widgets."))
            case ast.ImportFrom(module=module, names=names) if "puzzles_widgets" in module:
                yield from (f"{module}.{n.name}" for n in names)
            case ast.Attribute(value=ast.Name(id="pw"), attr=name):
                yield f"puzzles_widgets.{name}"
            case ast.Attribute(attr=name) if name.startswith("_") and not name.endswith("_"):
                yield name


@pytest.mark.parametrize("path", GALLERY, ids=lambda path: path.stem)
def test_a_gallery_game_is_short_public_sound_served_and_exported(path, drive, monkeypatch):
    source = path.read_text(encoding="utf-8")
    assert len(source.splitlines()) <= 100
    assert "puzzles_widgets.Game" in (used := set(names_of_ours(source)))
    assert used <= PUBLIC

    monkeypatch.syspath_prepend(path.parent)
    [(name, row)] = with_own_games({}, [path]).items()  # as `serve --game` does
    check_game(row.rules(), games=1)
    served = drive(row.open(None, **read_link(f"game={name}", {name: row}).options))

    main(["export", "page.html", f"--game={path}"])
    contents = contents_in(Path("page.html"))
    assert contents.files == {path.name: source}
    for driver in served, drive(contents.open(name)):
        assert driver.click(move := driver.match.state.moves()[0])
        assert move in driver.match.moves


def test_an_export_keeps_its_seats(drive):
    main(["export", "page.html", "--game=memory", "--seats=3", "--opponent=easy"])
    assert drive(contents_in(Path("page.html")).open("memory")).match.names == (
        "You",
        "easy",
        "easy",
    )
