import pytest

from puzzles_widgets.files.spreadsheets import csv_lines, csv_text, text_cell

ROWS = [("é", 'a "b"', "c;d", 1.5), ("", "e,f", "g", -2)]


@pytest.mark.parametrize(
    ("quoting", "lines"),
    [
        ("minimal", 'é,"a ""b""",c;d,1.5\r\n,"e,f",g,-2\r\n'),
        ("text", '"é","a ""b""","c;d",1.5\r\n"","e,f","g",-2\r\n'),
        ("all", '"é","a ""b""","c;d","1.5"\r\n"","e,f","g","-2"\r\n'),
    ],
)
def test_a_csv_is_the_same_whole_or_in_pieces(quoting, lines):
    whole = csv_text(ROWS, quoting=quoting)
    assert whole.encode() == lines.encode("utf-8-sig")
    assert csv_text(ROWS[:1], quoting=quoting) + csv_lines(ROWS[1:], quoting=quoting) == whole


@pytest.mark.parametrize(
    ("cell", "written"),
    [
        ("Ada", "Ada"),
        ("@Ada", "'@Ada"),
        ("＝1", "'＝1"),
        ("\t+1", "' +1"),
        ("\u200e-1", "'-1"),
        ("two\nlines\x00", "two lines\\x00"),
        ("\udc80", "?"),
        (-1, -1),
        (None, None),
    ],
)
def test_text_stays_text(cell, written):
    assert text_cell(cell) == written
