import re
import shlex
from pathlib import Path

import pytest

from puzzles_widgets.cli.commands import _parser
from puzzles_widgets.cli.decks import load_decks
from puzzles_widgets.hosting.errors import CommandError
from tests.cli.test_cli import refusal

ANKI = Path(__file__).parents[1] / "decks/anki"


def deck_of(path, *flags):
    given = _parser().parse_args(["export", "page.html", "--deck", str(path), *flags])
    [deck] = load_decks(given.deck_paths, given.deck_options).values()
    return deck


@pytest.mark.parametrize("content", [None, b"", b"PK\x03\x04 not a workbook"])
def test_a_bad_deck_gets_one_line(tmp_path, content):
    if content is not None:
        (tmp_path / "words.xlsx").write_bytes(content)
    line = refusal("serve", "--deck", tmp_path / "words.xlsx")
    assert "words.xlsx" in line
    assert "words.xlsx: words.xlsx" not in line


def test_decks_of_one_name_are_numbered(tmp_path):
    (path := tmp_path / "words.csv").write_text("dog,Hund\ncat,Katze\n")
    first, second = load_decks([path, path], {})
    assert second == f"{first} 2"


def test_what_was_read_is_printed(tmp_path, capsys):
    (path := tmp_path / "words.csv").write_text("Front,Back\ndog,Hund\ncat,Katze\n")
    deck_of(path)
    assert capsys.readouterr() == (f"{path}: 2 pairs, such as 'dog' and 'Hund'.\n", "")


def test_a_subdeck_and_its_fields_are_chosen():
    whole = deck_of(ANKI / "current.apkg", "--deck-sheet", "japanese")
    swapped = deck_of(ANKI / "current.apkg", "--deck-sheet=2", "--deck-columns", "5, 4")
    assert whole.name == swapped.name == "Japanese"
    assert len(whole) == len(swapped) < len(deck_of(ANKI / "current.apkg"))
    assert whole.pairs != swapped.pairs


@pytest.mark.parametrize(
    ("content", "flags", "first"),
    [
        (b"front,back\nup,down", "--deck-header No", ("front", "back")),
        (b"Word,Noun (m.),Gloss\na,b,c", "--deck-columns 'Gloss,Noun (m.)'", ("c", "b")),
        (b"a,b+c;d+e", "--deck-separator + --deck-card-separator ';'", ("a,b", "c")),
        (b"\xe4\xe0,yes\nb,c", "--deck-encoding cp1251", ("да", "yes")),
    ],
)
def test_a_flag_settles_its_question(tmp_path, content, flags, first):
    (path := tmp_path / "words.txt").write_bytes(content)
    assert deck_of(path, *shlex.split(flags)).pairs[0] == first


def test_the_fix_in_an_error_can_be_typed_as_it_stands(tmp_path):
    (path := tmp_path / "words.txt").write_text("dog\nHund\ncat\nKatze\n")
    with pytest.raises(CommandError) as error:
        deck_of(path)
    *in_turn, alone = re.findall(r'--deck-[a-z-]+=(?:"[^"]*"|\w+)', str(error.value))
    assert deck_of(path, *shlex.split(alone)).pairs[1] == ("Hund", "Hund")
    assert deck_of(path, *shlex.split(" ".join(in_turn))).pairs[1] == ("cat", "Katze")


def test_a_flag_with_no_deck_is_refused():
    assert "--deck-sheet needs --deck FILE" in refusal("serve", "--deck-sheet", "Verbs")
