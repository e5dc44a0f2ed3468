"""Files as Quizlet, Anki, Excel and phones save them, read from disk and as uploads."""

import json
from pathlib import Path

import pytest

from puzzles_widgets.memory import Deck, DeckError

SAMPLES = Path(__file__).parent / "samples"
EXPECTED = json.loads((SAMPLES / "expected.json").read_text(encoding="utf-8"))
RUSSIAN = (("дом", "house"), ("кошка", "cat"), ("вода", "water"))
CAUSES = {
    "03": "line 2. There is a separator too many.*tab.*line 3",
    "12": "lines 2 and 4. There is no back",
    "13": "lost on saving.*CSV UTF-8",
    "16": "B1 and B2.. A date may.*B3.. A formula has no stored value",
}


def upload(path):
    files = path.iterdir() if path.is_dir() else [path]
    return Deck.from_files({file.name: file.read_bytes() for file in files})


# The maths font's library gives that warning if this test is the first to import it.
@pytest.mark.filterwarnings("error", "ignore:path is deprecated:DeprecationWarning")
@pytest.mark.parametrize("read", [Deck.load, upload])
@pytest.mark.parametrize("name", EXPECTED)
def test_sample(name, read):
    if name.startswith("14"):
        with pytest.warns(UserWarning, match="read as Windows-1251"):
            assert read(SAMPLES / name).pairs == RUSSIAN
    elif name.startswith("04"):
        with pytest.warns(UserWarning, match="'neon.mp3'.* is missing"):
            assert list(map(list, read(SAMPLES / name))) == EXPECTED[name]
    elif "error" in EXPECTED[name]:
        with pytest.raises(DeckError, match=f"^{name}: .*{CAUSES[name[:2]]}"):
            read(SAMPLES / name)
    else:
        deck = read(SAMPLES / name)
        assert [[getattr(face, "name", face) for face in pair] for pair in deck] == EXPECTED[name]
        assert len(deck.deal(len(deck))) == deck.most_pairs == len(deck)


def test_the_encoding_that_the_message_offers_works():
    deck = Deck.load(SAMPLES / "14_excel_ru_cp1251.csv", encoding="cp1251")
    assert deck.pairs == RUSSIAN
