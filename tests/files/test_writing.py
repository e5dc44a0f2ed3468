"""Whatever writes a file replaces only its own kind, whole or not at all."""

import os

import pytest

import puzzles_widgets as pw
from puzzles_widgets.memory import Deck

GAME = pw.DotsAndBoxesGame(1, 1)
DECK = Deck({"dog": "Hund", "cat": "Katze"})


def tournament(game, table):
    result = pw.tournament(game, {"a": "easy", "b": "easy"}, games=1, progress=False)
    return lambda path, **force: result.to_csv(path, table=table, **force)


WRITERS = {
    "game.json": lambda: pw.Match(GAME).save,
    "deck.csv": lambda: DECK.save,
    "cards.html": lambda: DECK.save,
    "marks.csv": lambda: pw.grade(GAME, {"a": "easy"}, against="easy", games=1).to_csv,
    "standings.csv": lambda: tournament(GAME, "standings"),
    "games.csv": lambda: tournament(GAME, "games"),
    "solo-standings.csv": lambda: tournament(pw.MemoryGame(pairs=1), "standings"),
    "solo-games.csv": lambda: tournament(pw.MemoryGame(pairs=1), "games"),
}


@pytest.mark.parametrize("name", WRITERS)
def test_only_earlier_output_is_replaced(name, tmp_path, monkeypatch):
    write = WRITERS[name]()
    path = tmp_path / name
    path.write_text("name,id,score\nMy work,1,2\n")
    with pytest.raises(FileExistsError, match="was left alone"):
        write(path)
    assert "My work" in path.read_text()

    write(path, force=True)
    written = path.read_bytes()
    assert b"My work" not in written
    write(path)

    def fill_the_disk(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", fill_the_disk)
    with pytest.raises(OSError, match=f"{name}: No space left"):
        write(path)
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [written]


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs a named pipe")
def test_not_even_force_replaces_what_is_no_file(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(FileExistsError, match="not a file"):
        pw.Match(GAME).save(tmp_path / "pipe", force=True)
    assert (tmp_path / "pipe").is_fifo()
