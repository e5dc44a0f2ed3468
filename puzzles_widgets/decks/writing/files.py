"""A deck saved as a CSV, which `readers.saved` reads back with no guessing.

The file has a byte order mark, the headings Front and Back, and every cell in quotes. A cell is
text or a picture's file name. Or else it has `<img src="NAME">` or `[figure:NAME]`, then
`[sound:NAME]`, and then a space and the words, each if there is one.
"""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import count
from pathlib import Path, PurePath

from puzzles_widgets.decks.cards.pairs import Figure, Picture, Sound, parts_of
from puzzles_widgets.decks.faces import MEDIA_SUFFIXES, DeckFace, DeckPair
from puzzles_widgets.decks.media.file import File
from puzzles_widgets.decks.media.photos import Photo
from puzzles_widgets.decks.media.sounds import Recording, untagged
from puzzles_widgets.decks.problems import DeckError, quoted
from puzzles_widgets.decks.reading import check_size
from puzzles_widgets.files.spreadsheets import FORMULA_SIGNS, csv_lines, csv_text
from puzzles_widgets.files.writing import OutputKind, opening_of, write_whole

START = csv_text([("Front", "Back")], quoting="all")
# A zero-width space makes a cell text in a spreadsheet. Unlike an apostrophe it does not show, and
# our readers trim it, so the list still loads once a spreadsheet has saved it again.
GUARD = "\u200b"
_SIGNS = r"[-+\d\s.,:/%()$€£¥]{0,30}"
_NUMBER_OR_DATE = re.compile(rf"(?=.*\d){_SIGNS}[^\W\d]{{0,10}}{_SIGNS}|true|false", re.I)
_WHOLE_NUMBER = re.compile("0|[1-9][0-9]{0,10}")  # which a spreadsheet shows as it was written
_LIKE_A_FILE = re.compile(r"\[(?:sound|figure):|!\[|<(?:img|audio|source)\s|\.\w{3,4}$", re.I)
_UNSAFE_IN_A_NAME = re.compile(r'[<>:"/\\|?*\[\]%&]|^[^\w]|^(?=(?i:con|prn|aux|nul|com\d|lpt\d)\b)')
_LONGEST_STEM = 50
SUFFIXES = {
    "image/jpeg": (".jpg", ".jpeg"),
    "image/png": (".png",),
    "audio/mpeg": (".mp3",),
    "audio/mp4": (".m4a",),
    "audio/ogg": (".ogg", ".oga", ".opus"),
    "audio/wav": (".wav",),
}
_SAVED_DECK = OutputKind("a saved deck", lambda path: opening_of(path).startswith(START.encode()))


def write_csv(
    pairs: Sequence[DeckPair], path: str | os.PathLike[str], *, force: bool = False
) -> None:
    """Write the pairs, with their pictures and sounds beside them, wholly or not at all."""
    target = _SAVED_DECK.check(path, force=force)
    made: list[Path] = []

    @cache
    def name_of(media: Photo | Picture | Sound) -> str:
        """The name of a part's file, which is written when it is first asked for."""
        bare = _without_metadata(media)
        return _put(bare.data, _places(bare, target), made).name

    def cell(face: DeckFace) -> str:
        if isinstance(face, Photo | Picture):
            return name_of(face)
        parts = parts_of(face)
        marks = ""
        if isinstance(parts.picture, Figure):
            marks += f"[figure:{parts.picture.name}]"
        elif parts.picture:
            marks += f'<img src="{name_of(parts.picture)}">'
        if parts.sound:
            marks += f"[sound:{name_of(parts.sound)}]"
        if marks:
            return f"{marks} {parts.text}" if parts.text else marks
        return GUARD + parts.text if _needs_a_guard(parts.text) else parts.text

    try:
        text = as_csv(map(cell, pair) for pair in pairs)
        check_size(len(text.encode()), "This deck, as a CSV,")
        write_whole(target, text.encode())
    except BaseException:
        for file in made:
            file.unlink(missing_ok=True)
        raise


def as_csv(rows: Iterable[Iterable[str]]) -> str:
    return START + csv_lines(rows, quoting="all")


def _needs_a_guard(text: str) -> bool:
    """Whether a spreadsheet, or our reader, would take this text for something else."""
    would_change = _NUMBER_OR_DATE.fullmatch(text) and not _WHOLE_NUMBER.fullmatch(text)
    has_a_sign = text.startswith((*FORMULA_SIGNS, "'"))
    return bool(would_change or has_a_sign or _LIKE_A_FILE.search(text))


def _without_metadata(media: Photo | Picture | Sound) -> Picture | Sound:
    """A copy that does not say where, when or by whom it was made."""
    if isinstance(media, Photo):
        return media.bare()
    file = File(media.name, media.data)
    try:
        return Photo(file).bare() if isinstance(media, Picture) else untagged(Recording(file))
    except DeckError as error:
        raise DeckError(f"{quoted(media.name)} cannot be saved: {error}") from error


def _places(media: Picture | Sound, beside: Path) -> Iterator[Path]:
    """The paths that a file may have, under names that are safe on any system."""
    name = PurePath("".join(filter(str.isprintable, media.name)).replace("/", "_"))
    has_a_suffix = name.suffix.lower() in MEDIA_SUFFIXES
    suffixes = SUFFIXES[media.media_type]
    suffix = name.suffix if name.suffix.lower() in suffixes else suffixes[0]
    stem = name.stem if has_a_suffix else name.name
    stem = _UNSAFE_IN_A_NAME.sub("_", stem)[:_LONGEST_STEM] or "_"
    for number in count(1):
        file_name = f"{stem}{suffix}" if number == 1 else f"{stem} ({number}){suffix}"
        if file_name != beside.name:
            yield beside.with_name(file_name)


def _put(data: bytes, places: Iterator[Path], made: list[Path]) -> Path:
    """Write data to the first free place, unless an earlier one holds it. Returns where it is."""
    for place in places:
        if not os.path.lexists(place):
            break
        is_a_file = place.is_file() and not place.is_symlink()
        if is_a_file and place.stat().st_size == len(data) and place.read_bytes() == data:
            return place
    write_whole(place, data)
    made.append(place)
    return place
