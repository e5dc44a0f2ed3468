import datetime
import io
import re
import warnings
import zipfile
from random import Random

import openpyxl
import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.styles import Font
from openpyxl.utils.datetime import MAC_EPOCH
from openpyxl.xml.constants import REL_NS, SHEET_MAIN_NS

from puzzles_widgets.memory import Deck, DeckError

pytestmark = pytest.mark.filterwarnings("error")

CARDS = (("sun", "Sonne"), ("moon", "Mond"), ("star", "Stern"))


def workbook(rows=CARDS, top=1, left=1):
    book = openpyxl.Workbook()
    fill(book.active, rows, top, left)
    return book


def fill(sheet, rows, top=1, left=1):
    for row, values in enumerate(rows, start=top):
        for column, value in enumerate(values, start=left):
            sheet.cell(row, column, value)


def saved(book, old=b"", new=b""):
    """The file, with a change to its XML that openpyxl itself would not write."""
    written = io.BytesIO()
    changed = io.BytesIO()
    book.save(written)
    with zipfile.ZipFile(written) as source, zipfile.ZipFile(changed, "w", 8) as target:
        # openpyxl spells an empty element otherwise where lxml is installed.
        parts = {n: source.read(n).replace(b"<v></v>", b"<v />") for n in source.namelist()}
        assert any(old in part for part in parts.values())
        for name in source.namelist():
            target.writestr(name, parts[name].replace(old, new))
    return changed.getvalue()


def read(book, old=b"", new=b"", **options):
    return Deck.from_files({"words.xlsx": saved(book, old, new)}, **options).pairs


def test_a_table_at_c4_under_a_merged_title():
    book = workbook([("Term", "Definition", "Notes"), *CARDS], top=4, left=3)
    book.active["A1"] = "Unit 3"
    book.active.merge_cells("A1:E1")
    book.active["E6"] = "=1/0"
    assert read(book) == read(book, columns=("C", "D")) == CARDS


def test_a_table_on_the_second_sheet():
    book = workbook([("Instructions",), ("Cards are on the next sheet",)])
    fill(book.create_sheet("Cards"), CARDS)
    fill(book.create_sheet("Old"), [("a", "b")])
    book["Old"].sheet_state = "hidden"
    assert read(book) == CARDS


def test_tables_on_two_sheets_need_a_choice():
    book = workbook([("a", "b")])
    fill(book.create_sheet("Sky"), CARDS)
    with pytest.raises(
        DeckError, match=r"sheet='Sky' gives 'sun' / 'Sonne'.*\n  sheet='Sheet' gives 'a' / 'b'"
    ):
        read(book)
    with pytest.raises(DeckError, match="no sheet 3"):
        read(book, sheet=3)
    assert read(book, sheet="sky") == read(book, sheet=2) == read(book, sheet="2") == CARDS
    book["Sky"].title = "2026"
    assert read(book, sheet=2026) == CARDS


def test_a_bold_first_row_is_headings():
    book = workbook([("Thing", "Ding"), *CARDS])
    for cell in book.active[1]:
        cell.font = Font(bold=True)
    with pytest.warns(UserWarning, match="row 1 .'Thing, Ding'.. This was taken for headings"):
        assert read(book) == CARDS
    assert len(read(book, header=False)) == 4


@pytest.mark.parametrize("size", [b"A1:A1", b"A1:XFD1048576"])
def test_the_size_that_a_sheet_claims_is_ignored(size):
    book = workbook()
    book.active["XFD1048576"].font = Font(bold=True)
    assert read(book, b'ref="A1:XFD1048576"', b'ref="%s"' % size) == CARDS


DAY = datetime.datetime(2026, 3, 4, 15, 6, 7)


@pytest.mark.parametrize(
    ("value", "code", "shown"),
    [
        (0, "General", "0"),
        (False, "General", "FALSE"),
        (0.1 + 0.2, "General", "0.3"),
        (-1 / 3, "General", "-0.3333333333"),
        (6.022e23, "General", "6.022E+23"),
        (0.00001, "General", "0.00001"),
        (12, "@", "12"),
        (2.675, "0.00", "2.68"),
        (2.5, "0", "3"),
        (-0.001, "0.0", "0.0"),
        (0.5, "#.##", ".5"),
        (0.125, "0.0%", "12.5%"),
        (1234567.891, "#,##0.00", "1,234,567.89"),
        (1234567, '0.0,,"M"', "1.2M"),
        (-5, '"$"#,##0.00', "-$5.00"),
        (-5, "#,##0_);[Red](#,##0)", "(5)"),
        (5, r"#,##0.00\ [$€-407]", "5.00 €"),
        (5, r'_("$"* #,##0.00_);_("$"* \(#,##0.00\);_("$"* "-"??_);_(@_)', "$5.00"),
        (0, '0;-0;"none"', "none"),
        (9.8, '0.0" m/s"', "9.8 m/s"),
        (3, 'General" kg"', "3 kg"),
        (5551234, r"###\-####", "555-1234"),
        (12345, "0.00E+00", "1.23E+04"),
        (0.00099999, "0.0E+0", "1.0E-3"),
        (0.75, "# ?/?", "3/4"),
        (-1.5, r"#\ ??/??", "-1 1/2"),
        (1.5, "?/?", "3/2"),
        (0.5, "# ?/8", "4/8"),
        (0.3, "# ?/10", "3/10"),
        (DAY, "dd.mm.yyyy", "04.03.2026"),
        (DAY, "mm-dd-yy", "2026-03-04"),
        (DAY, r"[$-F800]dddd\,\ mmmm\ d\,\ yyyy", "Wednesday, March 4, 2026"),
        (DAY, "m/d/yy;@", "3/4/26"),
        (DAY, "h:mm AM/PM", "3:06 PM"),
        (DAY, "mm:ss", "06:07"),
        (datetime.date(1900, 1, 5), "yyyy-mm-dd", "1900-01-05"),
        (datetime.timedelta(hours=30, minutes=5), "[h]:mm", "30:05"),
        (datetime.time(0, 1, 2, 500_000), "mm:ss.0", "01:02.5"),
        (62.25 / 86_400, "[ss].00", "62.25"),
        (-1.5 / 24, "[h]:mm", "-1:30"),
        (DAY, "[$-40C]dddd d mmmm yyyy", "mercredi 4 mars 2026"),
        (DAY, '[$-C0A]d "de" mmmm', "4 de marzo"),
        (DAY, "[$-de-AT]dddd", "Mittwoch"),
        (DAY, "[$-FC19]d mmmm", "4 марта"),
        (DAY, "[$-419]mmmm", "март"),
        (DAY, "[$-41A]mmmm", "ožujak"),
        (DAY, "[$-x-sysdate]dddd", "Wednesday"),
    ],
)
def test_cells_read_as_the_sheet_shows_them(value, code, shown):
    book = workbook([("front", value)])
    book.active["B1"].number_format = code
    assert read(book) == (("front", shown),)


@pytest.mark.parametrize(
    ("value", "number", "shown"),
    [
        (-5, 44, "$(5.00)"),
        (90.5 / 86_400, 47, "01:30.5"),
        (DAY, 31, "2026年3月4日"),
        (DAY, 57, "2026-03-04"),
    ],
)
def test_formats_that_a_file_gives_only_by_number(value, number, shown):
    book = workbook([("front", value)])
    book.active["B1"].number_format = "0.00%"
    assert read(book, b'numFmtId="10"', b'numFmtId="%d"' % number) == (("front", shown),)


def test_a_style_that_is_wrapped_in_alternatives_keeps_its_place():
    book = workbook([("a quarter", 0.25)])
    book.active["B1"].number_format = "0%"
    plain = b'<xf numFmtId="0"/>'
    wrapped = b"<AlternateContent><Choice>%s</Choice><Fallback>%s</Fallback></AlternateContent>"
    percent = b'<cellXfs>%s<xf numFmtId="9"/></cellXfs><cellXfs count' % (wrapped % (plain, plain))
    assert read(book, b"<cellXfs count", percent) == (("a quarter", "25%"),)


def test_dates_from_an_old_mac():
    book = workbook([("day", DAY.date())])
    book.epoch = MAC_EPOCH
    assert read(book) == (("day", "2026-03-04"),)


def test_raised_text_keeps_its_meaning():
    power = CellRichText("10", TextBlock(InlineFont(vertAlign="superscript"), "2"))
    assert read(workbook([(power, "a_x000D_\nb")])) == (("10²", "a\nb"),)


def test_strings_kept_in_a_shared_table_as_excel_saves_them():
    link = f'<Relationship Id="s" Type="{REL_NS}/sharedStrings" Target="strings.xml"/>'.encode()
    files = zipfile.ZipFile(
        io.BytesIO(saved(workbook(), b"</Relationships>", link + b"</Relationships>"))
    )
    cells = '<c t="s"><v>1</v></c><c t="s"><v>0</v></c>'
    strings = (
        "<si><t>山</t><rPh><t>ヤマ</t></rPh></si><si><r><t>moun</t></r><r><t>tain</t></r></si>"
    )
    parts = {name: files.read(name) for name in files.namelist()} | {
        "xl/strings.xml": f'<sst xmlns="{SHEET_MAIN_NS}">{strings}</sst>',
        "xl/worksheets/sheet1.xml": f'<worksheet xmlns="{SHEET_MAIN_NS}"><sheetData>'
        f"<row>{cells}</row></sheetData></worksheet>",
    }
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    assert Deck.from_files({"words.xlsx": data.getvalue()}).pairs == (("mountain", "山"),)


def test_a_formula_reads_as_its_stored_value():
    assert read(workbook([("6×7", "=6*7")]), b"<v />", b"<v>42</v>") == (("6×7", "42"),)


def test_a_zero_that_stands_in_for_a_result_comes_with_a_warning():
    with pytest.warns(UserWarning, match="B1 and B2.. A formula was stored as 0"):
        read(workbook([("6×7", "=6*7"), ("2×2", "=2*2")]), b"<v />", b"<v>0</v>")


def test_a_fraction_that_became_a_date_and_a_hidden_row_come_with_warnings():
    book = workbook([("three quarters", DAY), ("a", "b")])
    book.active["B1"].number_format = "d-mmm"
    book.active.row_dimensions[2].hidden = True
    with pytest.warns(UserWarning, match="B1.. A date may|row 2. This row is hidden") as caught:
        assert read(book) == (("three quarters", "4-Mar"), ("a", "b"))
    assert len(caught) == 2


@pytest.mark.parametrize(
    ("value", "code", "cause"),
    [
        (None, "General", "row 2. There is no back"),
        ("#N/A", "General", "B2.. A cell shows an error"),
        (45000, "[$-1060401]d/m/yyyy", "B2.. A number has a format"),
        (45000, '[$-411]ggge"年"', "B2.. A number has a format"),
        (5, "[<9]0;0.0", "B2.. A number has a format"),
        (5, "[DBNum1]General", "B2.. A number has a format"),
        (1e12, "yyyy", "B2.. A number has a format"),
        ("x" * 2001, "General", "row 2. .* 2,000 characters"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_cell_that_cannot_be_trusted_is_named(value, code, cause):
    book = workbook([("a", "b"), ("c", value), ("e", "f")])
    book.active["B2"].number_format = code
    with pytest.raises(DeckError, match=f"Sheet 'Sheet': .*{cause}"):
        read(book)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (b"</sheetData>", b"", "damaged"),
        (b'r="B2"', b'r="!2"', "damaged"),
        (b"<worksheet ", b'<!DOCTYPE x [<!ENTITY a "b">]><worksheet ', "damaged"),
        (
            b"<sheetData>",
            b"<sheetData>" + b"<row><c><v>1</v></c><c><v>2</v></c></row>" * 11_000,
            "10,000",
        ),
    ],
    ids=["cut short", "no address", "entities", "too many rows"],
)
def test_a_bad_workbook_is_refused(old, new, cause):
    with pytest.raises(DeckError, match=cause):
        read(workbook(), old, new)


def test_a_zip_bomb_is_refused_without_being_unpacked():
    data = bytearray(saved(workbook()))
    size = data.index(b"PK\x01\x02") + 24
    data[size : size + 4] = (100_000_001).to_bytes(4, "little")
    with pytest.raises(DeckError, match="100 MB"):
        Deck.from_files({"bomb.xlsx": bytes(data)})


def test_a_part_that_would_unpack_without_limit_is_refused():
    data = io.BytesIO(saved(workbook()))
    with zipfile.ZipFile(data, "a", zipfile.ZIP_BZIP2) as archive:
        archive.writestr("extra.xml", "<extra/>")
    with pytest.raises(DeckError, match="unusual method"):
        Deck.from_files({"bomb.xlsx": data.getvalue()})


LONG_LIST = tuple((f"word {letter}", f"Wort {letter}") for letter in "abcdefghijkl")


def test_a_few_bad_cells_in_a_long_list_skip_their_rows():
    book = workbook(LONG_LIST)
    book.active["B3"] = "#N/A"
    book.active["A7"] = "=1+1"
    with pytest.warns(UserWarning, match="B3.. A cell shows an error|A7.. A formula has no"):
        assert read(book) == LONG_LIST[:2] + LONG_LIST[3:6] + LONG_LIST[7:]


def test_a_bad_cell_spares_the_table_beside_it():
    book = workbook([("Front", "Back"), *LONG_LIST[:6]])
    fill(book.active, [("Front", "Back"), *LONG_LIST[6:]], left=4)
    book.active["B3"] = "#REF!"
    with pytest.warns(UserWarning, match="Left out row 3 .B3"):
        assert read(book) == LONG_LIST[:1] + LONG_LIST[2:]


def test_a_back_far_along_its_row_is_read():
    book = workbook([(front, *[1] * 150, back) for front, back in CARDS])
    assert read(book, columns=(1, 152), header=False) == CARDS


@pytest.mark.parametrize(
    "empty", ['<row r="{0}" s="1"/>', '<row r="{0}"><c r="A{0}" s="0"/></row>']
)
def test_cards_among_many_empty_rows_keep_their_places(empty):
    card = '<row r="{0}"><c><v>{0}</v></c><c t="{1}"><v>{2}</v></c></row>'
    rows = [empty.format(number) for number in range(1, 20_001)]
    places = [1, 4_567, 4_568, 9_001, 13_000, 20_000]
    for number in places:
        rows[number - 1] = card.format(number, "str", f"word {number}")
    rows[16_000] = card.format(16_001, "e", "#N/A")
    data = b"<sheetData>" + "".join(rows).encode()
    with pytest.warns(UserWarning, match="row 16001. A cell shows an error"):
        pairs = read(workbook([]), b"<sheetData>", data, header=False)
    assert pairs == tuple((str(number), f"word {number}") for number in places)


def test_a_mutated_workbook_is_read_or_refused():
    book = workbook([("Front", "Back"), *LONG_LIST, ("day", DAY), ("half", 0.5), ("sum", "=1+1")])
    book.active["B14"].number_format = "[$-40C]dddd d mmmm h:mm:ss.0"
    book.active["B15"].number_format = "[<1]# ?/?;0.0E+0"
    with zipfile.ZipFile(io.BytesIO(saved(book))) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    junk = [b"", b"-1", b"0", b"9" * 30, b"1e999", b"nan", b"A0", b"!", b"XFE1", b"d", b"s", b"e"]
    junk += [b"[$-", b"[$-FFFFFFFFF]d", b"[h", b"?/0", b"&#0;", b"_xD800_", b"<", b"\xff"]
    rng = Random(0)
    outcomes = set()
    for _ in range(200):
        name = rng.choice(["xl/worksheets/sheet1.xml"] * 4 + ["xl/styles.xml", "xl/workbook.xml"])
        value = rng.choice(list(re.finditer(rb'(?<==")[^"]*|(?<=>)[^<]+', parts[name])))
        changed = parts[name][: value.start()] + rng.choice(junk) + parts[name][value.end() :]
        file = io.BytesIO()
        with zipfile.ZipFile(file, "w") as archive:
            for part, content in (parts | {name: changed}).items():
                archive.writestr(part, content)
        data = bytearray(file.getvalue())
        if rng.random() < 0.2:
            data[rng.randrange(len(data))] ^= 0xFF
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                outcomes.add(type(Deck.from_files({"words.xlsx": bytes(data)})))
        except DeckError:
            outcomes.add(DeckError)
    assert outcomes == {Deck, DeckError}


def test_an_empty_workbook_has_no_cards():
    with pytest.raises(DeckError, match="no cards"):
        read(workbook([]))
