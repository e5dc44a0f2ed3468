"""A class arriving at once on a deck of photos, beside the same class on a deck of text.

python -m benchmarks.photos [--pupils N] [--rounds N]

Each deck has 32 pairs, and each game deals them all. Each round has a new server with records. Its
scripted pupils ask for the page and the board at the same moment, and then turn a card.
"""

import argparse
import asyncio
import os
import statistics
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from PIL import Image

from benchmarks.light_page import LightPage, fetch
from benchmarks.measuring import FOR_A_CLASS, ours, processor_seconds, report, settle, stop
from tests.server import visitor

PAIRS = 32
PHOTO_PIXELS = 4032, 3024
MOST_RATIO = 2
TRIAL_DEAL = 2  # the photos that `serve` also scales as it starts, to check the deck
LINK = f"game=memory&pairs={PAIRS}"
# As sitecustomize.py, it is run by the server and by each of its workers.
COUNTING = """
from PIL.Image import Image

def thumbnail(*arguments, usual=Image.thumbnail, **keywords):
    with open("scalings", "a") as tally:
        tally.write("|")
    return usual(*arguments, **keywords)

Image.thumbnail = thumbnail
"""


class Round(NamedTuple):
    start: float
    """The seconds until the server listens."""
    arrival: float
    work: float
    """The processor time for an arrival."""
    scalings: int
    deck_bytes: int
    other_bytes: int
    copies: int
    """The pictures in the records' folder, by their first bytes, plain or in base 64."""


def write_decks(folder):
    """Noise at several sizes makes a file as large as a phone's, and as hard to compress."""
    (photos := folder / "photos").mkdir()
    grain = Image.effect_noise(PHOTO_PIXELS, 20).convert("RGB")
    for number in range(PAIRS):
        blotches = Image.frombytes("RGB", (160, 120), os.urandom(160 * 120 * 3))
        photo = Image.blend(blotches.resize(PHOTO_PIXELS), grain, 0.4)
        photo.save(photos / f"Photo {number}.jpg", quality=85)
    (text := folder / "text.csv").write_text("".join(f"word {n},mot {n}\n" for n in range(PAIRS)))
    return {"text": text, "photos": photos}


async def arrive_at_once(server, devices):
    """The seconds that each pupil waits for a board."""
    version = visitor.version_of(server, devices[0])

    async def arrive(headers):
        began = time.perf_counter()
        await fetch(server, f"/?{LINK}", headers)
        page = await LightPage.arrive(server, LINK, headers, version=version)
        return page, time.perf_counter() - began

    before = processor_seconds(server)
    pages, seconds = zip(*await asyncio.gather(*map(arrive, devices)), strict=True)
    work = processor_seconds(server) - before
    for page in pages:
        assert len(page.moves) == 2 * PAIRS
        await page.play()
        assert len(page.moves) == 2 * PAIRS - 1
        page.close()
    return seconds, work


def one_round(deck, pupils):
    began = time.perf_counter()
    with ours(*FOR_A_CLASS, f"--deck={deck}") as server:
        devices = [visitor.named_device(server, f"Pupil {n}") for n in range(pupils)]
        start = time.perf_counter() - began
        settle(server)
        seconds, work = visitor.run(arrive_at_once(server, devices))
        faults = stop(server)
        assert not faults, faults
        tally = server.folder / "scalings"
        files = [path for path in (server.folder / "records").rglob("*") if path.is_file()]
        deck_bytes = sum(path.stat().st_size for path in files if "decks" in path.parts)
        contents = [path.read_bytes() for path in files]
        return Round(
            start=start,
            arrival=statistics.median(seconds),
            work=work / pupils,
            scalings=tally.stat().st_size if tally.exists() else 0,
            deck_bytes=deck_bytes,
            other_bytes=sum(map(len, contents)) - deck_bytes,
            copies=sum(data.count(b"WEBPVP8") + data.count(b"UklGR") for data in contents),
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pupils", type=int, default=30)
    parser.add_argument("--rounds", type=int, default=5, help="the figures are their medians")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        decks = write_decks(folder := Path(name))
        size = sum(path.stat().st_size for path in decks["photos"].iterdir())
        print(f"{options.pupils} pupils at once, on {PAIRS} photos of {size / PAIRS / 1e6:.1f} MB")
        (folder / "sitecustomize.py").write_text(COUNTING)
        os.environ["PYTHONPATH"] = os.pathsep.join([name, str(Path(__file__).parents[1])])
        rounds = [
            [one_round(deck, options.pupils) for deck in decks.values()]
            for _ in range(options.rounds)
        ]
    text, photos = (
        Round(*map(statistics.median, zip(*each, strict=True)))
        for each in zip(*rounds, strict=True)
    )
    holds = report("An arrival, median", photos.arrival, text.arrival, "s", MOST_RATIO)
    report("Processor time for an arrival", 1000 * photos.work, 1000 * text.work, "ms")
    report("Starting the server", photos.start, text.start, "s")
    report("Records, without the deck", photos.other_bytes / 1e3, text.other_bytes / 1e3, "KB")
    print(f"  {photos.scalings} scalings: target {PAIRS}, and {TRIAL_DEAL} to check the deck")
    print(f"  {photos.copies} pictures stored, in {photos.deck_bytes / 1e6:.2f} MB: target {PAIRS}")
    is_once = all(PAIRS == r.copies <= r.scalings <= PAIRS + TRIAL_DEAL for _, r in rounds)
    sys.exit(not (holds and is_once))


if __name__ == "__main__":
    main()
