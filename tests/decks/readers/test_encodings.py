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


@pytest.mark.parametrize(
    "words",
    [
        "größer Übung „Fuß“ 5€ m² 20°C äöü",
        "cœur été à où l’œuf «créée» Noël",
        "¿qué? ¡hola! niño 1º pingüino",
        "coração avô pão é",
        "blåbær ø på",
        "þýða það já",
        "hyvää yö",
        "½ ¼ 2×3 6÷2 ±1 µm £5 ©",
        "café niño größe ångström",
    ],
)
def test_western_text_is_read_as_windows_1252(words):
    assert fronts(saved(words, "cp1252")) == words


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("cp1251", "да нет"),
        ("cp1251", "привет яблоко"),
        ("koi8_r", "дом кошка вода"),
        ("cp1253", "νερό σπίτι"),
        ("cp1255", "שלום מים"),
        ("cp1256", "كتاب ماء"),
        ("cp874", "น้ำ แมว"),
        ("cp932", "ねこ 山 水"),
        ("gbk", "你好 山 水"),
        ("cp949", "고양이 물"),
        ("cp1250", "żółw mąka książka"),
        ("cp1250", "kočka řeka děkuji dům"),
        ("cp1250", "casă pâine ţară şcoală"),
        ("cp1250", "apă masă"),
        ("cp1250", "kuća čaša žena"),
        ("cp1250", "tükör gyűrű felhő"),
        ("cp1257", "ąžuolas žąsis upė"),
        ("cp932", "犬 猫"),
        ("cp932", "駅"),
        ("cp950", "學校 老師 蘋果"),
        ("cp1254", "ağaç kış şeker kapı"),
        ("mac_roman", "café école"),
        ("mac_roman", "schön grün Bär"),
        ("cp850", "schön Bär"),
    ],
)
def test_other_code_pages_are_told_by_their_spelling(encoding, words):
    with pytest.warns(UserWarning, match=r"not UTF-8.*encoding="):
        assert fronts(saved(words, encoding)) == words
    assert fronts(saved(words, encoding), encoding=encoding) == words


def test_text_that_might_be_western_comes_with_a_warning():
    with pytest.warns(UserWarning, match="cp1250"):
        fronts(saved("kő öt", "cp1250"))


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (saved("grün", "utf-8") + saved("weiß", "cp1252"), "Line 2 is not valid utf-8"),
        (saved("кошка дом", "utf-8") + b"\xd0", "Line 3 is not valid utf-8"),
        (saved("a b", "utf-16")[:-1], "not valid utf-16"),
        (bytes(range(256)), "not a text file"),
    ],
)
def test_damaged_bytes_are_refused(data, cause):
    with pytest.raises(DeckError, match=cause):
        fronts(data)


@pytest.mark.parametrize("encoding", ["klingon", "zip", 8])
def test_an_unknown_encoding_is_refused(encoding):
    with pytest.raises(DeckError, match="not an encoding"):
        fronts(b"a,b", encoding=encoding)
