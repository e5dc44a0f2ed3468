import pytest

from puzzles_widgets.memory import Deck, DeckError

pytestmark = pytest.mark.filterwarnings("error")


def saved(words, encoding):
    return "".join(f"{word};word {n}\r\n" for n, word in enumerate(words.split())).encode(encoding)


def fronts(data, **options):
    return " ".join(front for front, _ in Deck.from_files({"words.csv": data}, **options))


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
)
@pytest.mark.parametrize("words", ["größe кошка 山 👩‍🏫", "plain ascii"])
def test_unicode_needs_no_option(words, encoding):
    assert fronts(saved(words, encoding)) == words


@pytest.mark.parametrize("words", ["größer Übung „Fuß“ 5€ 20°C", "cœur été à où l’œuf Noël"])
def test_western_text_is_read_as_windows_1252(words):
    assert fronts(saved(words, "cp1252")) == words


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("cp1251", "привет яблоко"),
        ("cp1253", "νερό σπίτι"),
        ("cp1256", "كتاب ماء"),
        ("cp932", "ねこ 山 水"),
        ("gbk", "你好 山 水"),
        ("cp1250", "kočka řeka děkuji dům"),
    ],
)
def test_another_code_page_comes_with_a_warning(encoding, words):
    with pytest.warns(UserWarning, match=r"not Unicode.*encoding="):
        assert fronts(saved(words, encoding)) == words


def test_the_option_settles_a_list_that_is_too_short_to_tell():
    assert fronts(saved("žąsis", "cp1257"), encoding="cp1257") == "žąsis"


@pytest.mark.parametrize(
    ("data", "options", "cause"),
    [
        (saved("grün", "cp1252"), {"encoding": "utf-8"}, "line 1. Letters were lost"),
        (bytes(range(256)), {}, "not a text file"),
    ],
)
def test_damaged_bytes_are_refused(data, options, cause):
    with pytest.raises(DeckError, match=cause):
        fronts(data, **options)


@pytest.mark.parametrize("encoding", ["klingon", "zip", 8])
def test_an_unknown_encoding_is_refused(encoding):
    with pytest.raises(DeckError, match="not an encoding"):
        fronts(b"a,b", encoding=encoding)
