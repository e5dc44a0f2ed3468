"""Do decks cost time and memory in proportion to their size, and are oversized ones refused fast?

    python benchmarks/decks.py

Every check is a ratio of two measurements from this run. Exits with 1 if any misses its target.
"""

import io
import sys
import time
import tracemalloc
import warnings
import zipfile
import zlib
from functools import partial
from random import Random

import openpyxl
from PIL import Image

from puzzles_widgets.memory import Deck, DeckError, duel_value, expected_turns, turn_distribution
from puzzles_widgets.memory._exact import _duel_values

MOST_GROWTH = 15  # for ten times the input
MOST_REFUSAL = 3  # against reading 10,000 pairs of the same kind
MOST_HEADER_SHARE = 0.05  # checking a photo, against decoding it
MOST_MATHS_GROWTH = 16  # for twice the pairs: the fourth power


def seconds(action, repeats=3):
    times = []
    for _ in range(repeats):
        start = time.process_time()
        action()
        times.append(time.process_time() - start)
    return min(times)


def peak_bytes(action):
    """Python's own allocations, which leave out Pillow's pixels."""
    tracemalloc.start()
    action()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def play(files):
    Deck.from_files(files).deal(8, Random(0))


def refuse(files):
    try:
        Deck.from_files(files)
    except DeckError as error:
        if "limit" in str(error) or "at most" in str(error):
            return
        raise
    raise AssertionError(f"{next(iter(files))} was not refused.")


def csv_file(pairs):
    return {"a.csv": "".join(f'wört {n},"word, {n}"\r\n' for n in range(pairs)).encode("cp1252")}


def anki_file(pairs):
    notes = "".join(f"<b>x<sup>{n}</sup></b>\tword&nbsp;{n}\ttag\n" for n in range(pairs))
    return {"a.txt": f"#separator:tab\n#html:true\n{notes}".encode()}


def long_faces(length):
    return {"a.tsv": "".join(f"{n}\t{'word ' * (length // 5)}\n" for n in range(5000)).encode()}


def workbook(pairs, padding=b""):
    book, empty, full = openpyxl.Workbook(), io.BytesIO(), io.BytesIO()
    book.save(empty)
    row = b'<row><c t="inlineStr"><is><t>word %d</t></is></c><c><v>%d</v></c></row>'
    rows = b"".join(row % (n, n) for n in range(pairs)) + padding
    with zipfile.ZipFile(empty) as old, zipfile.ZipFile(full, "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"<sheetData>", b"<sheetData>" + rows))
    return {"a.xlsx": full.getvalue()}


def image_file(size, kind):
    file = io.BytesIO()
    Image.effect_mandelbrot(size, (-2, -1.2, 1, 1.2), 20).convert("RGB").save(file, kind)
    return file.getvalue()


def photos(count):
    return dict.fromkeys((f"{n}.jpg" for n in range(count)), image_file((64, 48), "JPEG"))


def pixel_bomb():
    data = image_file((8, 8), "PNG")
    header = b"IHDR" + (12_000).to_bytes(4, "big") * 2 + data[24:29]
    return {"a.png": data[:12] + header + zlib.crc32(header).to_bytes(4, "big") + data[33:]}


def growth():
    for name, make, most in [
        ("CSV, 10,000 pairs", csv_file, 10_000),
        ("Anki, 10,000 pairs", anki_file, 10_000),
        ("workbook, 10,000 pairs", workbook, 10_000),
        ("10,000 photos", photos, 10_000),
        ("5,000 faces of 2,000 characters", long_faces, 2_000),
    ]:
        small, large = partial(play, make(most // 10)), partial(play, make(most))
        time_taken, memory = seconds(large), peak_bytes(large)
        yield f"{name}: {time_taken:.2f} s", time_taken / seconds(small), MOST_GROWTH
        yield f"{name}: {memory / 1e6:.0f} MB", memory / peak_bytes(small), MOST_GROWTH


def refusals():
    for name, make, files in [
        ("CSV of 700,000 pairs", csv_file, csv_file(700_000)),
        ("file of 21 MB", csv_file, {"a.csv": b"a,b\n" * 5_250_000}),
        ("face of 19 million characters", csv_file, {"a.csv": b"a," + b"b" * 19_000_000}),
        ("workbook of a million pairs", workbook, workbook(1_000_000)),
        ("workbook that unpacks to 200 MB", workbook, workbook(1, b" " * 200_000_000)),
        ("photo of 144 megapixels", photos, pixel_bomb()),
    ]:
        taken = seconds(partial(refuse, files))
        yield f"{name}: {taken:.3f} s", taken / seconds(partial(play, make(10_000))), MOST_REFUSAL


def decoding():
    files = dict.fromkeys((f"{n}.jpg" for n in range(8)), image_file((4032, 3024), "JPEG"))
    checking, dealing = seconds(partial(Deck.from_files, files)), seconds(partial(play, files))
    name = f"8 photos of 12 megapixels: {checking:.3f} s to load, {dealing:.2f} s to deal"
    yield name, checking / dealing, MOST_HEADER_SHARE


def mathematics():
    def afresh(function, pairs):
        _duel_values.cache_clear()
        function(pairs)

    for function in (expected_turns, turn_distribution, duel_value):
        half, full = (seconds(partial(afresh, function, pairs)) for pairs in (50, 100))
        yield f"{function.__name__}(100): {full:.2f} s", full / half, MOST_MATHS_GROWTH


def main():
    warnings.simplefilter("error", UserWarning)
    misses = 0
    for title, checks in [
        ("Reading and dealing, against a tenth of the input", growth()),
        ("Refusing, against reading 10,000 pairs", refusals()),
        ("Loading photos, against dealing them", decoding()),
        ("Exact values, against 50 pairs", mathematics()),
    ]:
        print(title)
        for name, ratio, most in checks:
            misses += ratio > most
            print(f"  {name:<62}{ratio:6.2f}x  {'over' if ratio > most else 'within'} {most}x")
    return int(misses > 0)


if __name__ == "__main__":
    sys.exit(main())
