import contextlib
import json
import os
import sys
from dataclasses import dataclass

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import puzzles_widgets as pw
from puzzles_widgets.engine import saving
from puzzles_widgets.memory import Picture
from tests.engine.toy_games import ErrandsGame, Nim

FACES = (("chien", "犬"), (Picture("dot", b"\x89PNG\0", "image/png"), "point"))
BOXES = pw.Match(pw.DotsAndBoxesGame(2, 2), names=["Zoë", "<b>"], moves=[("h", 0, 0)], setup=1)
CARDS = pw.Match(pw.MemoryGame(2, 2, faces=FACES), seed=3, moves=[0, 1])


def altered(match=BOXES, **changes):
    return json.dumps(json.loads(match.to_json()) | changes)


@pytest.mark.parametrize(
    "match", [BOXES, CARDS, pw.run_match(ErrandsGame(), ["random", "random"], seed=1)]
)
def test_a_match_comes_back_whole(match, tmp_path):
    match.save(tmp_path / "match.json")
    loaded = pw.Match.load(tmp_path / "match.json", games=[ErrandsGame])
    assert (loaded, loaded.state, loaded.movers) == (match, match.state, match.movers)
    assert list(map(type, loaded.moves)) == list(map(type, match.moves))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_a_file_that_an_editor_saved_again_still_loads(encoding):
    assert pw.Match.from_json(BOXES.to_json().replace("\n", "\r\n").encode(encoding)) == BOXES


def test_a_teachers_game_must_be_passed_in():
    text = pw.Match(Nim(7)).to_json()
    with pytest.raises(pw.SaveError, match=r"'nim'.*games=\[MyGame\]"):
        pw.Match.from_json(text)
    assert pw.Match.from_json(text, [Nim()]).game == Nim(7)
    with pytest.raises(TypeError, match="games must hold games"):
        pw.Match.from_json(text, ["nim"])


def test_a_file_cannot_have_a_module_imported():
    with pytest.raises(pw.SaveError, match="not among"):
        pw.Match.from_json(altered(game="tabnanny.NannyNag"))
    assert "tabnanny" not in sys.modules


DAMAGED = {
    "empty": ("", "the file is empty"),
    "cut short": (BOXES.to_json()[:-20], "damaged"),
    "a notebook": ('{"cells": []}', 'lacks "format"'),
    "a pickle": (b"\x80\x04K\x01.", "not a saved game"),
    "cp1252": (BOXES.to_json().encode("cp1252"), "not UTF-8"),
    "nested deep": ("[" * 100_000, "damaged"),
    "oversized": (b" " * (saving.MAX_BYTES + 1), "at most 20 MB"),
    "newer": (altered(version=4, moves=None), "version 4 by a newer"),
    "no version": (altered(version="1"), '"version" is missing or wrong'),
    "no seed": (altered(seed=None), '"seed" is missing or wrong'),
    "one name": (altered(names=["a"]), "names must be 2"),
    "one seat": (altered(seats=[{"look": 0}]), "one seat for each name"),
    "no seats": (altered(seats=None), '"seats" is missing or wrong'),
    "half a character": (altered(names=["\ud800", "b"]), "broken text"),
    "endless name": (altered(names=["a" * 1001, "b"]), "at most 1,000 characters"),
    "set-up": (altered(setup=2), '"setup" is not a count'),
    "huge board": (altered(options={"rows": 10**9, "cols": 2}), "rows must be"),
    "unknown option": (altered(options={"rowz": 2}), "rowz"),
    "repeated move": (altered(moves=[["h", 0, 0]] * 2), "at move 2"),
    "too many moves": (altered(CARDS, moves=[0, 1] * 10_001), "at most 20,000 moves"),
    "no faces": (altered(CARDS, options={"pairs": 2, "seats": 2}), "faces"),
}


@pytest.mark.parametrize("case", DAMAGED)
def test_a_damaged_file_gets_a_clear_error(case):
    text, message = DAMAGED[case]
    with pytest.raises(pw.SaveError, match=message):
        pw.Match.from_json(text)


def places_in(value):
    if isinstance(value, dict | list):
        for key in list(value) if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from places_in(value[key])


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.sampled_from(["", "h", "é"]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["figure", "picture", "data"]), inner)
    ),
    max_leaves=4,
)


@settings(derandomize=True, deadline=None, max_examples=300, database=None)
@given(st.sampled_from([BOXES, CARDS]), st.integers(0, 1000), JSON)
def test_any_damage_gives_a_save_error_or_a_match_that_works(match, place, value):
    record = json.loads(match.to_json())
    places = list(places_in(record))
    holder, key = places[place % len(places)]
    holder[key] = value
    with contextlib.suppress(pw.SaveError):
        match = pw.Match.from_json(json.dumps(record))
    assert pw.Match.from_json(match.to_json()) == match
    assert match._repr_svg_().startswith("<svg")


def test_a_failed_save_leaves_the_old_file_and_no_other(tmp_path, monkeypatch):
    def disk_full(descriptor):
        raise OSError("No space left on device")

    BOXES.save(tmp_path / "match.json")
    monkeypatch.setattr(os, "fsync", disk_full)
    with pytest.raises(OSError, match="No space"):
        CARDS.save(tmp_path / "match.json")
    assert [pw.Match.load(path) for path in tmp_path.iterdir()] == [BOXES]


@pytest.mark.skipif(sys.platform == "win32", reason="needs links and modes")
def test_saving_again_keeps_a_link_and_a_private_mode(tmp_path):
    target, link = tmp_path / "match.json", tmp_path / "link.json"
    target.touch(0o600)
    link.symlink_to(target)
    BOXES.save(link)
    assert link.is_symlink()
    assert (pw.Match.load(target), target.stat().st_mode & 0o777) == (BOXES, 0o600)


def test_a_path_that_cannot_hold_a_file_is_named(tmp_path):
    with pytest.raises(FileNotFoundError, match="its folder does not exist"):
        BOXES.save(tmp_path / "missing" / "match.json")
    with pytest.raises(IsADirectoryError, match="Add a file name"):
        BOXES.save(tmp_path)


def test_a_game_that_json_cannot_hold_is_refused():
    @dataclass(frozen=True)
    class Fancy(Nim):
        banned: frozenset = frozenset({2})

    with pytest.raises(pw.SaveError, match="Fancy match cannot be saved"):
        pw.Match(Fancy()).to_json()
