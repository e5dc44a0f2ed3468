"""From bytes to text. A file does not record its code page."""

import codecs
import re
from collections.abc import Iterable

from ._problems import DeckError, Problem, Setting, quoted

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


def decode(data: bytes, encoding: str | None) -> tuple[str, list[Problem]]:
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
