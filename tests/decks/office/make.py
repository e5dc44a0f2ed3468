"""Makes the samples with XlsxWriter, python-docx and LibreOffice's soffice."""

import io
import subprocess
import tempfile
from pathlib import Path

HERE = Path(__file__).parent
HEADINGS = ["Word", "Meaning", "Picture"]
COLOURS = {"rot": "red", "blau": "blue", "grün": "green"}


def picture(colour):
    from PIL import Image

    file = io.BytesIO()
    Image.new("RGB", (40, 40), colour).save(file, "PNG")
    return file


def workbook(path, *, in_cells):
    import xlsxwriter

    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet("Colours")
        sheet.write_row(0, 0, HEADINGS)
        for row, (word, colour) in enumerate(COLOURS.items(), start=1):
            sheet.set_row(row, 40)
            sheet.write_row(row, 0, [word, colour])
            image = {"image_data": picture(colour)}
            if in_cells:
                sheet.embed_image(row, 2, colour, image)
            else:  # The last was dropped a little too high.
                sheet.insert_image(row, 2, colour, image | {"y_offset": -4 if row == 3 else 4})
        sheet = book.add_worksheet("Cells")
        sheet.write_column(
            0, 0, ["Front", "a quarter", "water", "100", "two lines", "1/0", "noted"]
        )
        sheet.write_column(0, 1, ["Back", None, None, None, "up\ndown", None, "plain"])
        sheet.write(1, 1, 0.25, book.add_format({"num_format": "0%"}))
        sheet.write_rich_string(2, 1, "H", book.add_format({"font_script": 2}), "2", "O")
        sheet.write_rich_string(3, 1, "1", "0", book.add_format({"font_script": 1}), "2")
        sheet.write_formula(5, 1, "=1/0", None, "#DIV/0!")
        sheet.write_comment(6, 1, "no part of the card")
        sheet = book.add_worksheet("Old")
        sheet.write_row(0, 0, ["a", "b"])
        sheet.hide()


def document(path):
    import docx

    text = docx.Document()
    text.add_heading("Unit 3")
    table = text.add_table(0, 3)
    for cell, heading in zip(table.add_row().cells, HEADINGS, strict=True):
        cell.text = heading
    for word, colour in COLOURS.items():
        cells = table.add_row().cells
        cells[0].text = word
        cells[1].text = colour
        cells[2].paragraphs[0].add_run().add_picture(picture(colour))
    text.save(path)


def convert(path, suffix):
    subprocess.run(["soffice", "--headless", "--convert-to", suffix, "--outdir", HERE, path])


if __name__ == "__main__":
    workbook(HERE / "in-cells.xlsx", in_cells=True)
    workbook(HERE / "floating.xlsx", in_cells=False)
    convert(HERE / "floating.xlsx", "ods")
    with tempfile.TemporaryDirectory() as folder:
        document(Path(folder, "table.docx"))
        convert(Path(folder, "table.docx"), "odt")
    convert(HERE / "table.odt", "docx")
