"""Spreadsheets and documents that other programs saved, with office/make.py."""

import io
from pathlib import Path

import docx
import odfdo
import pytest
from PIL import Image, ImageColor

from puzzles_widgets.memory import Deck, DeckError

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

OFFICE = Path(__file__).parents[1] / "office"
CARDS = (("sun", "Sonne"), ("moon", "Mond"), ("star", "Stern"), ("sky", "Himmel"))


def read(document, name):
    file = io.BytesIO()
    document.save(file)
    return Deck.from_files({name: file.getvalue()})


@pytest.mark.parametrize(
    "name", ["in-cells.xlsx", "floating.xlsx", "floating.ods", "table.docx", "table.odt"]
)
def test_each_picture_goes_with_its_row(name):
    deck = Deck.load(OFFICE / name, sheet=1)
    assert [word for word, _ in deck] == ["rot", "blau", "grün"]
    for _, back in deck:
        image = Image.open(io.BytesIO(back.picture.read()))
        assert image.convert("RGB").getpixel((0, 0)) == ImageColor.getrgb(back.text)


@pytest.mark.parametrize("name", ["floating.xlsx", "floating.ods"])
def test_cells_read_as_they_show(name):
    with pytest.warns(UserWarning, match="row 6.* shows an error"):
        backs = [back for _, back in Deck.load(OFFICE / name, sheet="Cells")]
    assert backs == ["25%", "H₂O", "10²", "up\ndown", "plain"]


@pytest.mark.parametrize("name", ["floating.xlsx", "floating.ods"])
def test_two_visible_sheets_are_a_close_call(name):
    with pytest.raises(DeckError, match=f"^{name}: This can be read in 2 ways") as refusal:
        Deck.load(OFFICE / name)
    assert "sheet='Colours' gives 'rot' / 'red'" in str(refusal.value)


def test_repeated_cells_and_a_million_empty_rows():
    book = odfdo.Document("spreadsheet")
    book.body.clear()
    rows = [
        '<table:table-row><table:table-cell table:number-columns-repeated="2">'
        "<text:p>same</text:p></table:table-cell></table:table-row>",
        '<table:table-row table:number-rows-repeated="1000000">'
        '<table:table-cell table:number-columns-repeated="1024"/></table:table-row>',
    ]
    table = f'<table:table table:name="A">{"".join(rows)}{rows[0].replace("same", "last")}'
    book.body.append(odfdo.Element.from_tag(f"{table}</table:table>"))
    assert read(book, "a.ods").pairs == (("same", "same"), ("last", "last"))


@pytest.mark.parametrize("mark", [": ", " – ", "\t", "\t\t"])
def test_a_list_that_was_typed_in_word(mark):
    document = docx.Document()
    document.add_heading("The sky")
    document.add_paragraph()
    for card in CARDS:
        document.add_paragraph(mark.join(card), style="List Number")
    assert read(document, "a.docx").pairs == CARDS


def test_words_tables_are_read_together_past_their_titles():
    document = docx.Document()
    document.add_table(1, 3).rows[0].cells[0].text = "Name:"
    for cards in CARDS[:2], CARDS[2:]:
        document.add_paragraph("Learn these")
        table = document.add_table(1, 2)
        title = table.rows[0].cells[0].merge(table.rows[0].cells[1])
        title.text = "The sky"
        for card in [("English", "German"), *cards]:
            for cell, text in zip(table.add_row().cells, card, strict=True):
                cell.text = text
    assert read(document, "a.docx").pairs == CARDS


@pytest.mark.parametrize("name", ["floating.ods", "table.docx"])
def test_a_file_that_was_cut_short_is_refused(name):
    with pytest.raises(DeckError, match="damaged"):
        Deck.from_files({name: (OFFICE / name).read_bytes()[:-100]})
