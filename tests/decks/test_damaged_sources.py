"""Files damaged at random either load and deal, or raise DeckError."""

import io
import zipfile
from contextlib import suppress
from pathlib import Path
from random import Random

import pytest
import zstandard
from PIL import Image

from puzzles_widgets.memory import Deck, DeckError

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

HERE = Path(__file__).parent
ROUNDS = 100
TEXTS = {
    "a.txt": "#html:true\n#tags column:3\n{{c1::a {{c2,3::b::h}}}} c\t\tt\n<b>x</b><br>y\t"
    '"<img src=""a.png"">[sound:a.mp3]"\n[latex]\\textbf{a} \\item \\"o[/latex]\tb\n',
    "a.json": '{"name": "n", "cards": [{"q": "a", "a": ["b", 1]}, {"q": "c", "a": "d"}],'
    ' "more": {"e": "f", "g": [["h", null]]}}',
    "a.md": "---\na: b\n---\n# T\n**Q:** a `b`\nA: ![](a.png) *c*\n\nd\n?\ne\n\nf::g\n## h?\ni\n"
    "<details><summary>j</summary>k</details>\n|l|m|\n|-|-|\n|n|o|\n```\np\n```\n- **q**: ==r==",
    "a.kvtml": '<kvtml><entries><entry><translation id="0"><text>a</text></translation>'
    '<translation id="1"><text>b</text></translation></entry></entries></kvtml>',
}


def damaged(data, rng):
    data = bytearray(data)
    for _ in range(rng.randint(1, 4)):
        at, other = (rng.randrange(len(data) + 1) for _ in range(2))
        piece = rng.choice([b"", rng.randbytes(1), data[other : other + rng.randint(1, 20)]])
        data[at : at + rng.choice([0, len(piece), 1, 10])] = piece
    return bytes(data)


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, contents in files.items():
            archive.writestr(name, contents)
    return data.getvalue()


def picture(kind):
    data = io.BytesIO()
    Image.new("RGB", (8, 8), "red").save(data, kind)
    return data.getvalue()


def check(name, make):
    """Some of the files must still be dealt, or the reader was never reached."""
    rng = Random(name)
    dealt = 0
    for _ in range(ROUNDS):
        with suppress(DeckError):
            deck = Deck.from_files({name: make(rng)})
            dealt += bool(deck.deal(deck.most_pairs, rng))
    assert dealt > 0


SAMPLES = {
    **{name: text.encode() for name, text in TEXTS.items()},
    **{path.name: path.read_bytes() for path in sorted(HERE.glob("sounds/tone.*"))},
    **{f"a.{kind}": picture(kind) for kind in ("png", "jpeg", "gif")},
    "a.zip": zipped({"ä.csv": "a.png,x\nb,y", "a.png": picture("png")}),
}


@pytest.mark.parametrize("name", SAMPLES)
def test_a_damaged_file(name):
    check(name, lambda rng: damaged(SAMPLES[name], rng))


@pytest.mark.parametrize("name", ["legacy.apkg", "current.apkg"])
def test_a_package_with_a_damaged_part(name):
    with zipfile.ZipFile(HERE / "anki" / name) as archive:
        parts = {path: archive.read(path) for path in archive.namelist()}

    def make(rng):
        path = rng.choice(list(parts))
        if not parts[path].startswith(b"\x28\xb5\x2f\xfd"):
            return zipped(parts | {path: damaged(parts[path], rng)})
        unpacked = zstandard.ZstdDecompressor().stream_reader(parts[path]).read()
        return zipped(parts | {path: zstandard.compress(damaged(unpacked, rng))})

    check(name, make)
