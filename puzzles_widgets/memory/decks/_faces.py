"""Faces, made from text, from photos and from Python values."""

import datetime
import io
import numbers
import os
import re
import reprlib
import unicodedata
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path, PurePath
from typing import Any

from .._cards.figures import FIGURES
from .._cards.pairs import MOST_CHARACTERS, Face, Figure, Picture
from ._problems import DeckError, Problem, listed
from ._reading import MOST_PAIRS, Reading, check_count, check_size, import_extra, trimmed

# Text

_LINE_BREAK = re.compile("\r\n|[\r\v\f\x85\u2028\u2029]")
_UNPRINTABLE = re.compile(
    "\x1b\\[[0-9;]*m|"  # a terminal's colours
    "[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufeff\ufffe\uffff]"
)


def clean_text(text: str, place: str) -> str:
    """Text in the one form in which faces are compared."""
    text = trimmed(text)
    if len(text) <= 4 * MOST_CHARACTERS:  # composing accents can only shorten it so much
        text = _UNPRINTABLE.sub("", _LINE_BREAK.sub("\n", text)).replace("\xa0", " ")
        text = trimmed(unicodedata.normalize("NFC", text))
    if len(text) > MOST_CHARACTERS:
        raise DeckError(
            f"A face in {place} has {len(text):,} characters, and the limit is "
            f"{MOST_CHARACTERS:,}.",
            "Shorten it.",
        )
    if not text:
        raise DeckError(f"A face in {place} is empty.", "Fill it in, or remove the pair.")
    return text


_RAISED = dict(
    zip(
        "0123456789+-−–=()abcdefghijklmnoprstuvwxyzT °®™*′",
        "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻᵀ °®™*′",
        strict=True,
    )
)
_LOWERED = dict(
    zip("0123456789+-−–=()aehijklmnoprstuvx ", "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ ", strict=True)
)


def superscript(text: str) -> str:
    """Raised text as plain characters, so that 10² does not become 102."""
    return _shifted(text, _RAISED, "^")


def subscript(text: str) -> str:
    return _shifted(text, _LOWERED, "_")


def _shifted(text: str, characters: dict[str, str], sign: str) -> str:
    if all(character in characters for character in text):
        return "".join(characters[character] for character in text)
    return f"{sign}{text}" if len(text) == 1 else f"{sign}({text})"


# Text that was spoilt before it reached us

_FROM_THE_ORIGINAL = "Go back to the original, and save it as CSV UTF-8 or .xlsx."
_ONLY_QUESTION_MARKS = re.compile(r"[?\s]+")
_SUSPECTS = {
    r"^[?\s]{2,}$|[^\W\d]\?+[^\W\d]|(?<!\S)\?[^\W\d]{2}": (
        "question marks where letters may have been lost on saving",
        _FROM_THE_ORIGINAL,
    ),
    r"Ã[¡-¿Ÿœ–„‰]|â€|(?:[ÐÑ][^\x00-\x7f]){2}": (
        "letters that look garbled, as when UTF-8 is read as something else",
        _FROM_THE_ORIGINAL,
    ),
    r"^#(?:NAME\?|N/A|REF!|VALUE!|DIV/0!|NUM!)$": ("a spreadsheet's error message for a face", ""),
    r"^(?:Total|TOTAL|Sum|SUM|Summe)$": ("a total, which was read as a card", ""),
    r"<br ?/?>.|&nbsp;.|</(?:div|span)>|\[sound:|\{\{c\d+::": (
        "Anki's markup, kept as text",
        "If it is an export, put the line #html:true at its top.",
    ),
}

Card = tuple[str, tuple[str, str]]
"""A place, such as "line 3", and the front and the back that were read there."""


def reading_of(cards: Sequence[Card], warnings: list[Problem], name: str = "") -> Reading:
    """The cards' pairs. Text that was surely lost is an error, and other damage a warning."""

    def places(pattern: str) -> list[str]:
        search = re.compile(pattern).search
        return [place for place, (front, back) in cards if search(front) or search(back)]

    if lost := places("\ufffd"):
        cause = f"Characters were lost in {listed(lost)}, and show as \ufffd."
        raise DeckError(cause, _FROM_THE_ORIGINAL)
    for index, side in enumerate(("fronts", "backs")):
        blank = [(at, p[index]) for at, p in cards if _ONLY_QUESTION_MARKS.fullmatch(p[index])]
        if len(blank) == len(cards) or sum(text != "?" for _, text in blank) > 1:
            raise DeckError(
                f"The {side} in {listed([place for place, _ in blank])} are only question marks: "
                "the text was lost on saving.",
                _FROM_THE_ORIGINAL,
            )
    damage = [
        Problem(f"Check {listed(found)} for {suspect}.", fix)
        for pattern, (suspect, fix) in _SUSPECTS.items()
        if (found := places(pattern))
    ]
    return Reading([pair for _, pair in cards], warnings + damage, name)


# Photos

_FORMATS = ("JPEG", "PNG", "GIF", "WEBP", "BMP", "TIFF", "HEIF", "AVIF")
_MOST_PIXELS = 100_000_000
_CARD_PIXELS = 400
_QUALITY = 80


@dataclass(frozen=True)
class Photo:
    """A face that is still an image file. It is checked at once, and decoded when it is dealt."""

    name: str
    _source: Path | bytes = field(repr=False)

    @classmethod
    def at(cls, path: Path) -> "Photo":
        path = path.expanduser()
        if not path.is_file():
            raise DeckError(f"There is no photo at {path}.")
        return cls(path.name, path.absolute())

    def __post_init__(self) -> None:
        name = self.name.encode(errors="replace").decode()  # a file's name may be any bytes
        object.__setattr__(self, "name", name)
        with self._opened():
            pass

    @property
    def label(self) -> str:
        return PurePath(self.name).stem

    def scaled(self) -> Picture:
        """The photo upright, at the size of a card, and without its metadata."""
        with self._opened() as image:
            small = _shrunk(image)
        small.info.clear()
        file = io.BytesIO()
        small.save(file, "WEBP", quality=_QUALITY)
        return Picture(self.name, file.getvalue(), "image/webp")

    @contextmanager
    def _opened(self) -> Iterator[Any]:
        """The image with only its header read, once it is known to be within the limits."""
        pillow = import_extra("PIL.Image", "Reading photos")
        too_large = DeckError(
            f"{self.name} is over the limit of {_MOST_PIXELS // 10**6} megapixels.",
            "Scale it down.",
        )
        try:
            with self._file() as file, warnings.catch_warnings():
                warnings.simplefilter("ignore")  # Pillow's own, lower limit; flawed EXIF data
                if file.read(12)[4:8] == b"ftyp":
                    import_extra("pillow_heif", "Reading HEIC photos").register_heif_opener()
                pillow.init()
                formats = [name for name in _FORMATS if name in pillow.OPEN]
                with pillow.open(file, formats=formats) as image:
                    if image.width * image.height > _MOST_PIXELS:
                        raise too_large
                    yield image
        except DeckError:
            raise
        except pillow.DecompressionBombError:
            raise too_large from None
        except (FileNotFoundError, PermissionError) as error:
            raise DeckError(f"{self.name} cannot be opened: {error.strerror}.") from error
        except Exception as error:  # each decoder fails in its own way
            raise DeckError(
                f"{self.name} is damaged, or is not a photo.",
                "Remove it, or save it again as JPEG.",
            ) from error

    def _file(self) -> io.BufferedIOBase:
        source = self._source
        check_size(len(source) if isinstance(source, bytes) else source.stat().st_size, self.name)
        return io.BytesIO(source) if isinstance(source, bytes) else source.open("rb")


def _shrunk(image: Any) -> Any:
    from PIL import ImageOps

    image.draft(None, (2 * _CARD_PIXELS, 2 * _CARD_PIXELS))  # a JPEG can skip most of its detail
    image.load()
    if image.mode.startswith("I"):  # 16 bits of grey, which a plain conversion clips to white
        image = image.convert("I").point(lambda level: level / 257).convert("L")
    mode = "RGBA" if image.has_transparency_data else "RGB"
    if image.mode not in (mode, "CMYK"):
        image = image.convert(mode)
    image.thumbnail((_CARD_PIXELS, _CARD_PIXELS))
    return _in_srgb(ImageOps.exif_transpose(image), mode)


def _in_srgb(image: Any, mode: str) -> Any:
    """Phones use a wider colour space, which looks washed out once its profile is dropped."""
    from PIL import ImageCms

    if profile := image.info.get("icc_profile"):
        try:
            srgb = ImageCms.createProfile("sRGB")
            return ImageCms.profileToProfile(image, io.BytesIO(profile), srgb, outputMode=mode)
        except ImageCms.PyCMSError:
            pass  # a damaged profile spoils only the colours
    return image.convert(mode)


# Python values

DeckFace = Face | Photo
DeckPair = tuple[DeckFace, DeckFace]


def pairs_from(source: object) -> tuple[DeckPair, ...]:
    """The pairs in a dict, a list of pairs or a list of single faces."""
    if isinstance(source, str | bytes | os.PathLike):
        raise DeckError("Use Deck.load(path) for a file or folder, or Deck.parse(text) for text.")
    if not isinstance(source, Iterable):
        raise DeckError(
            "A deck is made from a dict, a list of pairs or a list of single faces, "
            f"not {reprlib.repr(source)}."
        )
    if hasattr(source, "columns"):  # a data frame, which would yield its column names
        raise DeckError("Pass two columns of a table as pairs: zip(table[front], table[back]).")
    items = list(islice(source.items() if hasattr(source, "items") else source, MOST_PAIRS + 1))
    check_count(len(items))
    if not items:
        raise DeckError("The deck is empty.", "It needs at least one pair.")
    if isinstance(source, Set) and not hasattr(source, "mapping"):
        items.sort(key=repr)  # so that a seed gives the same deal in every process
    return tuple(_pair(item, f"pair {number}") for number, item in enumerate(items, start=1))


def _pair(item: object, place: str) -> DeckPair:
    if isinstance(item, str | bytes | Mapping) or not isinstance(item, Iterable):
        face = _face(item, place)
        return face, face
    sides = list(islice(item, 3))
    if len(sides) != 2:
        raise DeckError(f"A pair has two faces, but {place} is {reprlib.repr(item)}.")
    return _face(sides[0], place), _face(sides[1], place)


def _face(value: object, place: str) -> DeckFace:
    if isinstance(value, Figure) and value.name not in FIGURES:
        raise DeckError(f"There is no built-in figure called {value.name!r}, as in {place}.")
    if isinstance(value, Figure | Picture | Photo):
        return value
    if isinstance(value, os.PathLike):
        return Photo.at(Path(value))
    if value is None or (isinstance(value, float) and value != value):
        value = ""
    if isinstance(value, float):
        value = f"{value:.15g}" if len(str(value)) > 16 else value  # 0.1 + 0.2 reads 0.3
    if isinstance(value, str | numbers.Number | datetime.date):
        return clean_text(str(value), place)
    raise DeckError(
        f"A face is text, a number or the Path of a photo, but {place} has {reprlib.repr(value)}."
    )
