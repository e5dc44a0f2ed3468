"""From bytes to text. A file does not record its code page, so each is judged by its spelling."""

import codecs
import re
from collections import Counter
from functools import cache
from itertools import pairwise
from math import log

from puzzles_widgets.decks.problems import DeckError, Problem, Setting, quoted
from puzzles_widgets.decks.reading import Options, Reading
from puzzles_widgets.decks.tables.languages import sample_of
from puzzles_widgets.decks.tables.verdict import Choice, judge

from .delimited import read_delimited

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8",
}
_SAMPLE_BYTES = 100_000
_SAVE_AS_UTF8 = "Save it again as CSV UTF-8"

_WESTERN = "fr de es pt it ca nl da sv fi is"
# The languages that each code page is used for, and how many points its rarity costs it.
_CODE_PAGES = {
    "cp1252": (_WESTERN, 0.0),
    "cp1250": ("pl cs sk hu ro hr sl de", 1.0),
    "cp1251": ("ru uk bg sr", 0.7),
    "cp1253": ("el", 1.2),
    "cp1254": ("tr de", 1.2),
    "cp1255": ("he", 1.2),
    "cp1256": ("ar fa", 1.2),
    "cp1257": ("lt lv et", 1.3),
    "cp874": ("th", 1.2),
    "cp932": ("ja", 0.6),
    "gb18030": ("zh", 0.7),
    "cp949": ("ko", 1.2),
    "cp950": ("zh_Hant", 1.2),
    "koi8_r": ("ru", 1.6),
    "mac_roman": (_WESTERN, 1.6),
    "cp850": (_WESTERN, 1.6),
}
# The bytes of the characters in everyday use, which these standards put first.
_EVERYDAY = {
    "ja": ("cp932", b"\x81\x40", b"\x98\x72"),
    "zh": ("gb2312", b"\xb0\xa1", b"\xd7\xf9"),
    "ko": ("euc_kr", b"\xb0\xa1", b"\xc8\xfe"),
    "zh_Hant": ("cp950", b"\xa4\x40", b"\xc6\x7e"),
}
_SIGNS = "„“”‘’–—…«»°€£¿¡\xa0×÷±²³½¼¾µ©®§·•ºª、。，；：！？（）「」～・\u3000،؛؟"
_WORDS_JUDGED = 100
_POINT = 4  # in the logarithm of a chance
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
    return _in_a_code_page(data)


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
    even = sample[::2].count(0)
    odd = sample[1::2].count(0)
    if len(data) % 2 or max(even, odd) <= max(3 * min(even, odd), len(sample) // 100, 1):
        return None
    return "utf-16-le" if odd > even else "utf-16-be"


def _is_partly_utf8(data: bytes) -> bool:
    """Whether some lines are UTF-8, as when two files were joined or one was cut short."""
    lines = [line.decode(errors="replace") for line in _lines_beyond_ascii(data)]
    valid = [line for line in lines if "\ufffd" not in line and _SURELY_UTF8.search(line)]
    return 3 * len(valid) > len(lines)


def _lines_beyond_ascii(data: bytes) -> list[bytes]:
    """A sample of the lines that tell encodings apart."""
    first = re.search(rb"[\x80-\xff]", data)
    start = first.start() if first else 0
    start = max(data.rfind(b"\n", 0, start) + 1, start - 200)
    return [line for line in data[start : start + _SAMPLE_BYTES].splitlines() if not line.isascii()]


def _in_a_code_page(data: bytes) -> tuple[str, list[Problem]]:
    sample = b" ".join(_lines_beyond_ascii(data))
    # No code page uses a byte below "@" within a letter.
    words = [
        word[:60] for word in dict.fromkeys(re.split(rb"[\0-?]", sample)) if not word.isascii()
    ]
    can_spell = bool(sample_of("en"))  # not without Babel
    points: dict[Choice, float] = {}
    for name, (languages, rarity) in _CODE_PAGES.items():
        texts = [word.decode(name, "replace") for word in words[:_WORDS_JUDGED]]
        example = quoted(", ".join(texts[:3]))
        fit = _fit(texts, languages.split()) / _POINT if can_spell else 0
        points[Setting("encoding", name, gives=example),] = fit - rarity

    def read(options: Options) -> Reading:
        text = _strictly(data, str(options.encoding))
        try:
            return read_delimited(text, Options())
        except DeckError:  # it needs other options, or another reader
            return Reading([(line, "") for line in text[:_SAMPLE_BYTES].splitlines()], [])

    def guess(options: Options) -> str:
        return f"The file is not UTF-8, and was read as {options.encoding}."

    taken, doubts = judge(points, read, Options(), guess)
    if taken.encoding != "cp1252" and not doubts:
        doubts = [
            Problem(guess(taken), "If its letters are wrong, {set} {}.", [Setting("encoding")])
        ]
    return _strictly(data, str(taken.encoding)), doubts


def _fit(words: list[str], languages: list[str]) -> float:
    """The logarithm of the chance of these words, if most are in one of the languages."""
    chances = [[_spelling(language).chance(word) for word in words] for language in languages]
    borrowed = [max(column) - _POINT for column in zip(*chances, strict=True)]
    return max(sum(map(max, own, borrowed)) for own in chances)


class _Spelling:
    """How often one letter follows another in a language."""

    def __init__(self, language: str) -> None:
        text = re.sub("[ -@]+", " ", sample_of(language).lower())
        self._letters = Counter(text)
        self._pairs = Counter(pairwise(text))
        self._total = len(text) + 1
        self._everyday = _EVERYDAY.get(language)

    def chance(self, word: str) -> float:
        """The logarithm of the chance of a word."""
        return sum(log(self._follows(*two)) for two in pairwise(f" {word} "))

    def _follows(self, before: str, letter: str) -> float:
        case = 1
        if letter.isupper() and before.isalpha():
            case = 3 if before.isupper() else 300
        before = before.lower()[0]
        letter = letter.lower()[0]
        usual = self._alone(letter) / case
        if letter in _SIGNS or before in _SIGNS:
            is_in_a_word = (before.isalpha() or letter.isalpha()) and "’" not in (before, letter)
            return usual / 40 if is_in_a_word else usual
        if before.isalpha() and letter.isalpha() and (before < "\u0250") != (letter < "\u0250"):
            return usual / 100  # two scripts in one word
        seen = self._letters[before]
        trust = 0.8 * seen / (seen + 20)
        return trust * self._pairs[before, letter] / (seen or 1) / case + (1 - trust) * usual

    def _alone(self, letter: str) -> float:
        least = 2e-3 if letter.isascii() else 1e-6
        if letter in _SIGNS:
            least = 1e-2
        if self._everyday and letter > "\u3000":
            name, first, last = self._everyday
            if first <= letter.encode(name, "replace") <= last:
                least = max(least, 2e-4)
        return self._letters[letter] / self._total + least


_spelling = cache(_Spelling)
