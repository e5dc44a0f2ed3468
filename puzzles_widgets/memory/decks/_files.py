"""Files: telling what kind each is, decoding its text, and handing it to the right reader."""

import codecs
import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path, PurePath

from ._anki import is_anki, read_anki
from ._delimited import read_delimited
from ._faces import Photo
from ._problems import DeckError, Problem, Setting, listed, located, quoted
from ._reading import MOST_FILE_BYTES, Options, Reading, check_count, check_size
from ._workbook import read_workbook

_FENCE = re.compile(r"\s*```\w*(?=[\r\n])")
_SAVE_AGAIN = "Save it as .xlsx or CSV UTF-8, or paste the table."
_NOT_A_DECK = "in a format that cannot be read as a deck", _SAVE_AGAIN
_FROM_ANKI = "an Anki package", "In Anki, export the deck as Notes in Plain Text."
_REFUSED_SUFFIXES = {
    **dict.fromkeys([".apkg", ".colpkg", ".anki2"], _FROM_ANKI),
    **dict.fromkeys([".doc", ".docx", ".odt", ".pages", ".htm", ".html", ".xml"], _NOT_A_DECK),
    **dict.fromkeys([".ipynb", ".json", ".yaml", ".numbers", ".ods", ".xlsb"], _NOT_A_DECK),
    ".svg": ("a drawing that cannot go on a card", "Save it as PNG."),
    ".zip": ("an archive", "Unpack it, and use the file or the photos inside."),
}
_REFUSED_SIGNATURES = {
    (b"\xd0\xcf\x11\xe0",): ("an old .xls workbook, or has a password", _SAVE_AGAIN),
    (b"%PDF-",): ("a PDF", _SAVE_AGAIN),
    (b"{\\rtf",): ("rich text", "Save it as plain text."),
    (b"<?xml", b"<!DOCTYPE html", b"<!doctype html", b"<html "): ("a web page", _SAVE_AGAIN),
}
_PHOTOS = {
    *(".jpg", ".jpeg", ".jpe", ".jfif", ".png", ".gif", ".webp", ".avif"),
    *(".heic", ".heif", ".hif", ".tif", ".tiff", ".bmp"),
}
_WORD_LISTS = (".csv", ".tsv", ".xlsx")
_UNREADABLE_PICTURES = (".arw", ".cr2", ".cr3", ".dng", ".jxl", ".nef", ".pdf", ".psd", ".svg")


def read_path(path: Path, options: Options) -> Reading:
    path = Path(os.path.expanduser(path))
    try:
        if path.is_dir():
            files = {entry.name: entry.absolute() for entry in path.iterdir() if entry.is_file()}
            return _read_photos(files, options, path.resolve().name)
        if not path.is_file():  # nor a pipe or a device, which could be read for ever
            raise FileNotFoundError
        check_size(path.stat().st_size, path.name)
        with path.open("rb") as file:
            data = file.read(MOST_FILE_BYTES + 1)
    except OSError as error:
        if any(mark in str(path) for mark in "\n\t"):
            cause = f"{quoted(str(path))} is no path."
            raise DeckError(cause, "Use Deck.parse for text.") from None
        reason = error.strerror or "there is no such file or folder"
        raise DeckError(f"Cannot open {path}: {reason}.") from None
    return _read_file(path.name, data, options)


def read_uploads(uploads: Mapping[str, bytes], options: Options) -> Reading:
    files = {name: bytes(data) for name, data in uploads.items() if not _is_clutter(name)}
    if len(files) == 1:
        return _read_file(*files.popitem(), options)
    if not files:
        raise DeckError("Choose one word list or several photos.")
    if not any(map(_is_photo, files)):
        raise DeckError(
            f"Choose one word list at a time: {listed(list(map(quoted, files)))} cannot be read "
            "together.",
            "To play them as one deck, copy their rows into one file.",
        )
    reading = _read_photos(files, options, "Photos")
    reading.warnings.extend(_left_out(files, _WORD_LISTS, "choose a word list without photos."))
    return reading


def read_pasted(text: str, options: Options) -> Reading:
    if not isinstance(text, str):
        raise DeckError(f"Deck.parse takes text, not {type(text).__name__}.", "Try Deck.load.")
    check_size(len(text), "The text")
    check_size(len(text.encode(errors="replace")), "The text")
    reading = _read_text(text, options)
    return reading._replace(name=reading.name or "Pasted text")


def _read_file(name: str, data: bytes, options: Options) -> Reading:
    check_size(len(data), name)
    path = PurePath(name)
    if _is_photo(name):
        return _read_photos({name: data}, options, path.stem)
    refusals = (why for starts, why in _REFUSED_SIGNATURES.items() if data.startswith(starts))
    if refusal := next(refusals, _REFUSED_SUFFIXES.get(path.suffix.lower())):
        what, fix = refusal
        raise DeckError(f"{name} is {what}.", fix)
    try:
        if data.startswith(b"PK\x03\x04") or path.suffix.lower() in (".xlsx", ".xlsm"):
            reading = read_workbook(data, options)
        else:
            text, doubts = _decode(data, options.encoding)
            reading = _read_text(text, options)
            reading.warnings.extend(doubts)
    except DeckError as error:
        raise located(error, name) from error.__cause__
    return reading._replace(name=reading.name or path.stem)


def _read_text(text: str, options: Options) -> Reading:
    text = text.lstrip("\ufeff").rstrip("\x1a")
    if (fence := _FENCE.match(text)) and text.rstrip().endswith("```"):  # copied from Markdown
        text = text[fence.end() :].rstrip().removesuffix("```")
    return read_anki(text, options) if is_anki(text) else read_delimited(text, options)


def _read_photos(files: Mapping[str, Path | bytes], options: Options, title: str) -> Reading:
    names = sorted(sorted(name for name in files if not _is_clutter(name)), key=str.casefold)
    wanted = [name for name in names if _is_photo(name)]
    check_count(len(wanted))
    if not wanted:
        raise DeckError(
            f"There are no photos in {title}.",
            "They must be JPEG, PNG, HEIC, WebP, AVIF, GIF, TIFF or BMP files, and not in a "
            "folder further down.",
        )
    photos = [Photo(_last_part(name), files[name]) for name in wanted]
    pairs = [(photo, photo.label if options.labels else photo) for photo in photos]
    return Reading(pairs, _left_out(names, _UNREADABLE_PICTURES, "save as JPEG or PNG."), title)


def _left_out(names: Iterable[str], suffixes: tuple[str, ...], fix: str) -> list[Problem]:
    unread = [name for name in names if name.lower().endswith(suffixes)]
    return [Problem(f"Left out {listed(unread)}:", fix)] if unread else []


def _last_part(name: str) -> str:
    return name.replace("\\", "/").rpartition("/")[2]


def _is_photo(name: str) -> bool:
    return PurePath(name).suffix.lower() in _PHOTOS


def _is_clutter(name: str) -> bool:
    """Whether a file is one that operating systems leave in folders."""
    name = _last_part(name).lower()
    return name.startswith(".") or name in ("thumbs.db", "desktop.ini")


# From bytes to text. A file does not record its code page, so only Windows-1252 is read unasked.

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8",
}
_SAMPLE_BYTES = 100_000
_SAVE_AS_UTF8 = "Save it again as CSV UTF-8"

# The letters beyond ASCII of each language, by the code pages in which it is saved.
_WIDESPREAD = ("àâæçéèêëîïôœùûüÿ", "äöüßé", "áéíñóúü", "àáâãçéêíóôõú", "àèéìòù", "àçèéíïòóúü")
_WESTERN = (*_WIDESPREAD, "åæøé", "åäöé", "áðéíóúýþæö")
_RIVALS = {
    "cp1250": ("áčďéěíňóřšťúůýž", "ąćęłńóśźż", "áéíóöőúüű", "ăâîşţ", "čćđšž", "áäčďéíľňóôšťúýž"),
    "cp1254": ("âçğıîöşûü",),
    "cp1257": ("ąčęėįšųūž", "āčēģīķļņšūž"),
    "mac_roman": _WESTERN,
    "cp850": _WESTERN,
}
_OTHER_CODE_PAGES = [
    *("cp1251", "cp1253", "cp1255", "cp1256", "cp874"),
    *("cp932", "gb18030", "cp949", "big5", "koi8_r"),
]

_LETTER = "[A-Za-zÀ-ÖØ-öø-ÿ]"
_NOT_WESTERN = re.compile(
    f"""[\ufffdƒˆ˜¤¦¨¯¸‡]
    | {_LETTER} [‚„“”†‰‹›•™¡¢£¥§©ª«¬®±¶¹³º»¼½¾¿] {_LETTER}  # a symbol inside a word
    | [¹³¼¾¥] [a-zß-öø-ÿ]{{2}} | [a-z] [‚¿¡]
    | [a-zà-öø-ÿ] [À-ÖØ-ÞŠŒŽŸ]  # an accented capital inside a word
    """,
    re.VERBOSE,
)
_WHOLLY_ACCENTED = re.compile(r"(?<![A-Za-z\x80-\uffff])[^\x00-\x7f]{2,}(?![A-Za-z\x80-\uffff])")
# In a line that is valid UTF-8, these are too unlikely to be an accident of another code page.
_SURELY_UTF8 = re.compile(r"[A-Za-z][À-ž]|[À-ž][A-Za-z]|[‐-€]|[^\x00-\x7f]{3}")


def _decode(data: bytes, encoding: str | None) -> tuple[str, list[Problem]]:
    """The text, and any doubt about how it was read."""
    marked = next((name for mark, name in _MARKS.items() if data.startswith(mark)), None)
    if stated := marked or encoding or _unmarked_utf16(data):
        return _strictly(data, stated), []
    try:
        return _strictly(data, "utf-8"), []
    except DeckError:
        if b"\0" in data or _is_partly_utf8(data):
            raise
    return _as_western(data)


def _strictly(data: bytes, encoding: str) -> str:
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data[: error.start].decode(encoding, "replace").count("\n") + 1
        if b"\0" not in data or "8" not in encoding:
            raise DeckError(
                f"Line {line} is not valid {encoding}: the file is damaged, or is in another "
                "encoding.",
                _SAVE_AS_UTF8 + ", or {set} the right {}.",
                [Setting("encoding")],
            ) from None
        text = "\0"
    except (LookupError, TypeError, ValueError):
        raise DeckError(f"{encoding!r} is not an encoding.", "Try 'utf-8' or 'cp1252'.") from None
    if "\0" in text.rstrip("\0") or text == "\0":
        raise DeckError("This is not a text file, or it is damaged.", f"{_SAVE_AS_UTF8}.")
    return text.rstrip("\0")


def _unmarked_utf16(data: bytes) -> str | None:
    """The UTF-16 that has no byte-order mark, told by the zero byte beside each separator."""
    sample = data[:_SAMPLE_BYTES].rstrip(b"\0")
    even, odd = sample[::2].count(0), sample[1::2].count(0)
    if len(data) % 2 or max(even, odd) <= max(3 * min(even, odd), len(sample) // 100, 1):
        return None
    return "utf-16-le" if odd > even else "utf-16-be"


def _is_partly_utf8(data: bytes) -> bool:
    """Whether some lines are UTF-8, as when two files were joined or one was cut short."""
    lines = (line.decode(errors="replace") for line in _lines_beyond_ascii(data))
    return any("\ufffd" not in line and _SURELY_UTF8.search(line) for line in lines)


def _lines_beyond_ascii(data: bytes) -> list[bytes]:
    """A sample of the lines that tell encodings apart."""
    first = re.search(rb"[\x80-\xff]", data)
    start = first.start() if first else 0
    start = max(data.rfind(b"\n", 0, start) + 1, start - 200)
    return [line for line in data[start : start + _SAMPLE_BYTES].splitlines() if not line.isascii()]


def _as_western(data: bytes) -> tuple[str, list[Problem]]:
    lines = _lines_beyond_ascii(data)
    sample = b"\n".join(lines)
    western = sample.decode("cp1252", "replace")
    rivals = [
        name
        for name, alphabets in _RIVALS.items()
        if (text := sample.decode(name, "replace")) != western
        and _fits(_beyond_ascii(text) - set("„“”‘’–—…«»°€¿¡\xa0"), alphabets)
    ]
    letters = set(filter(str.isalpha, _beyond_ascii(western))) - set("ªºµ")
    two_languages = (first + second for first in _WIDESPREAD for second in _WIDESPREAD)
    is_likely = _fits(letters, [*_WESTERN, *two_languages])
    is_likely &= "cp1254" not in rivals  # Turkish passes for Icelandic with none of its vowels
    if _is_garbled(western) or (rivals and not is_likely):
        choices = [*rivals, *_guesses(sample)][:3] or ["cp1251", "cp1250"]
        hints = [
            Setting("encoding", name, gives=quoted(lines[0].decode(name, "replace")))
            for name in dict.fromkeys(choices)
        ]
        fix = _SAVE_AS_UTF8 + ", or {set} the encoding: " + ", or ".join(["{}"] * len(hints)) + "."
        raise DeckError("The file is not UTF-8, and does not record its code page.", fix, hints)
    doubts = []
    if rivals and not _fits(letters, _WESTERN):
        cause = "The file is not UTF-8, and was read as Western European text."
        fix = "If its accents are wrong, {set} {}."
        doubts.append(Problem(cause, fix, [Setting("encoding", rivals[0])]))
    return _strictly(data, "cp1252"), doubts


def _is_garbled(western: str) -> bool:
    """Whether text looks like another script misread: words wholly of accents and symbols."""
    words = ([c for c in word.lower() if c.isalpha()] for word in _WHOLLY_ACCENTED.findall(western))
    return bool(_NOT_WESTERN.search(western)) or any(
        len(set(word)) > 4 or (len(word) > 1 and not _fits(set(word), _WESTERN)) for word in words
    )


def _beyond_ascii(text: str) -> set[str]:
    return {character.lower()[0] for character in set(text)} - set(map(chr, range(128)))


def _fits(letters: set[str], alphabets: Iterable[str]) -> bool:
    return any(letters.issubset(alphabet) for alphabet in alphabets)


def _guesses(sample: bytes) -> list[str]:
    try:
        from charset_normalizer import from_bytes
    except ImportError:  # the guesses only improve a message
        return []
    # Left in, the ASCII half of a word list would drown out the other half.
    words = b" ".join(word for word in re.split(rb"[\t\n;,]", sample) if not word.isascii())
    return [guess.encoding for guess in from_bytes(words, cp_isolation=_OTHER_CODE_PAGES)]
