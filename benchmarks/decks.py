"""Do decks cost time and memory in proportion to their size, and are oversized ones refused fast?

    python benchmarks/decks.py

Every check is a ratio of two measurements from this run. Exits with 1 if any misses its target.
"""

import io
import subprocess
import sys
import time
import tracemalloc
import warnings
import zipfile
import zlib
from contextlib import suppress
from functools import cache, partial
from random import Random

import openpyxl
from PIL import Image

from puzzles_widgets.memory import Deck, DeckError, duel_value, expected_turns, turn_distribution
from puzzles_widgets.memory.exact import _duel_values

MOST_GROWTH = 15  # for ten times the input
MOST_REFUSAL = 3  # against reading 10,000 pairs of the same kind
MOST_PADDING = 5  # an awkward file, against reading 10,000 pairs of the same kind
MOST_PHOTO_MEMORY = 2  # against a PNG of 12 megapixels
MOST_HEADER_SHARE = 0.05  # checking a photo, against decoding it
MOST_MATHS_GROWTH = 16  # for twice the pairs: the fourth power


def seconds(action, repeats=2):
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


@cache
def usual_seconds(make):
    return seconds(partial(play, make(10_000)))


def growth():
    for name, make, most in [
        ("CSV, 10,000 pairs", csv_file, 10_000),
        ("Anki, 10,000 pairs", anki_file, 10_000),
        ("workbook, 10,000 pairs", workbook, 10_000),
        ("10,000 photos", photos, 10_000),
        ("5,000 faces of 2,000 characters", long_faces, 2_000),
    ]:
        small, large = partial(play, make(most // 10)), partial(play, make(most))
        time_taken = usual_seconds(make) if most == 10_000 else seconds(large)
        memory = peak_bytes(large)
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
        yield f"{name}: {taken:.3f} s", taken / usual_seconds(make), MOST_REFUSAL


def padding():
    """Small decks in files that are awkwardly large. Each must be read, and not merely refused."""
    cards, spaces = b"".join(b"word %d,Wort %d\n" % (n, n) for n in range(8)), b" " * 20_000
    row = b'<row r="%d" s="1" customFormat="1"><c r="A%d" s="1"/><c r="B%d" s="1"/></row>'
    rows = b"".join(row % (n, n, n) for n in range(9, 1_000_009))
    for name, make, files in [
        ("20,000 spaces between cells", csv_file, {"a.csv": b"a" + spaces + b",b\n" + cards}),
        ("19 MB of blank lines", csv_file, {"a.csv": cards + b"\n" * 19_000_000 + b"a,b\n"}),
        ("a million empty formatted rows", workbook, workbook(8, rows)),
    ]:
        taken = seconds(partial(play, files), repeats=1)
        yield f"{name}: {taken:.2f} s", taken / usual_seconds(make), MOST_PADDING
    # This face is too long, so its row may be skipped or refused.
    files = {"a.csv": b"a" + spaces + b"b,c\n" + cards}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        taken = seconds(partial(play_or_refuse, files), repeats=1)
    yield (
        f"20,000 spaces inside a cell: {taken:.2f} s",
        taken / usual_seconds(csv_file),
        MOST_PADDING,
    )


def play_or_refuse(files):
    with suppress(DeckError):
        Deck.from_files(files).deal(1)


def blank_png(side):
    """A square RGBA picture, packed row by row so that this process never holds its pixels."""

    def chunk(content):
        size, checksum = len(content) - 4, zlib.crc32(content)
        return size.to_bytes(4, "big") + content + checksum.to_bytes(4, "big")

    packer = zlib.compressobj(1)
    pixels = b"".join(packer.compress(bytes(1 + 4 * side)) for _ in range(side)) + packer.flush()
    header = b"IHDR" + side.to_bytes(4, "big") * 2 + bytes([8, 6, 0, 0, 0])
    return b"\x89PNG\r\n\x1a\n" + b"".join(map(chunk, [header, b"IDAT" + pixels, b"IEND"]))


def photo_memory():
    """The peak of a process of its own, as only the system counts Pillow's pixels."""

    def peak(side):
        command = [sys.executable, __file__, "--photo"]
        return int(subprocess.check_output(command, input=blank_png(side)))

    if sys.platform != "linux":
        return
    usual = peak(3_464)
    for side in (5_000, 10_000):
        used = peak(side)
        name = f"PNG of {side**2 // 10**6} megapixels, dealt or refused: {used / 1e3:.0f} MB"
        yield name, used / usual, MOST_PHOTO_MEMORY


def report_photo():
    play_or_refuse({"a.png": sys.stdin.buffer.read()})
    with open("/proc/self/status") as status:  # getrusage would count the parent's peak too
        print(next(line.split()[1] for line in status if line.startswith("VmHWM")))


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
        ("Reading past padding, against reading 10,000 pairs", padding()),
        ("Peak memory, against a PNG of 12 megapixels (Linux only)", photo_memory()),
        ("Loading photos, against dealing them", decoding()),
        ("Exact values, against 50 pairs", mathematics()),
    ]:
        print(title)
        for name, ratio, most in checks:
            misses += ratio > most
            print(f"  {name:<62}{ratio:6.2f}x  {'over' if ratio > most else 'within'} {most}x")
    return int(misses > 0)


if __name__ == "__main__":
    sys.exit(report_photo() if "--photo" in sys.argv else main())
