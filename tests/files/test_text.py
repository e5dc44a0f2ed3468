import pytest

from puzzles_widgets.files.text import decode


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("text", ["", "é", "José García\n", "door,Tür\nstreet,Straße\n"])
def test_short_text(text, encoding):
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize(
    ("text", "encoding"),
    [("dog,собака\ncat,кошка\n", "cp1251"), ("book,książka\nturtle,żółw\n", "cp1250")],
)
def test_other_code_pages(text, encoding):
    assert decode(text.encode(encoding)) == text


def test_the_first_accent_may_come_late():
    text = "a picture " * 100_000 + "Zoë\n"
    assert decode(text.encode()) == text


def test_what_is_no_text_shows_it():
    assert decode(b"\x89PNG\r\n\x1a\n\0") == "\ufffdPNG\r\n\x1a\n\0"
