"""A file that would fill the memory is refused unparsed, and a real game of any size opens."""

import json
import tracemalloc
from dataclasses import dataclass

import pytest

import puzzles_widgets as pw
from notebooks.four_in_a_row import FourInARow
from puzzles_widgets.memory import Picture
from tests.engine.toy_games import Nim

SIZE = 19_500_000


def list_of(item):
    return f"[{f'{item},' * (SIZE // (len(item) + 1))}0]"


BULK = {
    "lists": lambda: list_of("[]"),
    "objects": lambda: list_of('{"a":{}}'),
    "numbers": lambda: list_of("1e1"),
    "long numbers": lambda: list_of("9" * 4000),
    "words": lambda: list_of('"ab"'),
    "nests": lambda: list_of("[" * 200 + "]" * 200),
    "a wide text": lambda: f'"\\ud83d\\ude00{"a" * SIZE}"',
}


@pytest.mark.parametrize("shape", BULK)
def test_bulk_is_refused_in_little_more_memory_than_its_text(shape):
    saved = pw.Match(FourInARow()).to_json()
    data = saved.replace('"rows": 6', f'"rows": {BULK[shape]()}').encode()
    tracemalloc.start()
    try:
        with pytest.raises(pw.SaveError, match="it holds over"):
            pw.Match.from_json(data, [FourInARow()])
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 1.5 * len(data)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_open_says_why_and_the_game_goes_on(drive, encoding):
    driver = drive(pw.Memory(seed=1))
    driver.click(0)
    driver.upload("Open", {"game.json": ("[" + "[]," * 10**6 + "[]]").encode(encoding)})
    assert "it holds over 500,000 values" in driver.notice
    assert driver.match.moves == (0,)


def test_the_largest_game_of_memory_opens():
    photos = [Picture(f"{n}", bytes([n]) * 460_000, "image/png") for n in range(32)]
    texts = [f"{n}😀".ljust(2000, ",") for n in range(32)]
    game = pw.MemoryGame(32, faces=tuple(zip(photos, texts, strict=True)))
    faces = pw.Match(game, seed=1).state.faces
    match = pw.Match(game, seed=1, moves=[faces.index(text) for text in texts[:2]] * 1000)
    text = match.to_json()
    assert len(text) > 19_500_000
    assert pw.Match.from_json(text.encode()) == match
    assert pw.Match.from_json(json.dumps(json.loads(text), indent=8)) == match


@dataclass(frozen=True)
class Maze(Nim):
    walls: tuple = ()


def test_a_game_of_ones_own_may_hold_any_data():
    match = pw.Match(Maze(walls=((0, 1) * 400,) * 800))
    assert pw.Match.from_json(match.to_json(), [Maze]) == match
    with pytest.raises(pw.SaveError, match="it holds over"):
        pw.Match.from_json(match.to_json().replace('"maze"', '"memory"'), [Maze, pw.MemoryGame])


def test_what_could_not_be_opened_is_not_saved(drive):
    widget = drive(pw.GameWidget(Nim(), settings={"note": "é" * 4_000_000})).widget
    with pytest.raises(pw.SaveError, match="cannot be saved: it holds over 4,000,000 characters"):
        widget.match.to_json()


@pytest.mark.parametrize("step", ["json.loads", "puzzles_widgets.engine.saving.as_tuples"])
def test_a_lack_of_memory_is_named(monkeypatch, step):
    def exhausted(_):
        raise MemoryError

    text = pw.Match(pw.DotsAndBoxesGame()).to_json()
    with monkeypatch.context() as patch:
        patch.setattr(step, exhausted)
        with pytest.raises(pw.SaveError, match="not enough free memory"):
            pw.Match.from_json(text)
