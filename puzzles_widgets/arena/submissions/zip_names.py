"""The paths in a zip, as they were meant.

Canvas and macOS write UTF-8 unmarked. Windows writes its country's code page, and does not say
which. A name matters to a mark if the code uses it, so the code shows how to read it.
"""

import re
import struct
import sys
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property

_UTF8_NAME = 0x800  # a flag of a zip's entry
_UNICODE_PATH = 0x7075  # an extra field
_USUAL = "oem" if sys.platform == "win32" else "cp850"
_CODE_PAGES = (
    *("cp850", "cp437", "cp852", "cp857", "cp775", "cp866", "cp737", "cp862", "cp720"),
    *("cp874", "cp1258", "cp932", "gbk", "cp949", "cp950"),
)
_WITH_BACKSLASHES = ("cp932", "cp950")  # where its byte is the second half of common characters


class ZipNames:
    """A reader of one zip's paths. `code` gives the text of the zip's programs."""

    def __init__(self, code: Callable[[], Iterator[str]]) -> None:
        self._code = code

    def path(self, member: zipfile.ZipInfo) -> str:
        path = member.orig_filename.partition("\0")[0]
        if not member.flag_bits & _UTF8_NAME and not path.isascii():
            stored = path.encode("cp437")
            parts = (_unicode_path(member, stored) or stored).split(b"/")
            path = "/".join(map(self._name, parts))
        # macOS may store é as two characters, and code has it as one.
        return unicodedata.normalize("NFC", path)

    def _name(self, stored: bytes) -> str:
        for name in _readings(stored, "utf-8"):
            return name
        for name in _readings(stored, _USUAL, *_CODE_PAGES):
            if _foreign_words(name) <= self._words:
                return name
        if re.search(rb"[\x80-\xff]\\", stored):
            for name in _readings(stored, *_WITH_BACKSLASHES):
                return name
        return stored.decode(_USUAL, errors="replace")

    @cached_property
    def _words(self) -> set[str]:
        return {word for text in self._code() for word in _foreign_words(text)}


def _readings(stored: bytes, *encodings: str) -> Iterator[str]:
    for encoding in encodings:
        with suppress(UnicodeError):
            yield stored.decode(encoding)


def _foreign_words(text: str) -> set[str]:
    """The runs of letters that have something other than ASCII in them."""
    words = re.findall("[A-Za-z\x80-\U0010ffff]+", text)
    return {word for word in words if not word.isascii()}


def _unicode_path(member: zipfile.ZipInfo, stored: bytes) -> bytes | None:
    """The path in UTF-8, which some programs add. Only Python 3.12 and later would read it."""
    extra = member.extra
    while len(extra) >= 4:
        kind, size = struct.unpack_from("<HH", extra)
        field = extra[4 : 4 + size]
        if kind == _UNICODE_PATH and field[:5] == struct.pack("<BL", 1, zlib.crc32(stored)):
            return field[5:]
        extra = extra[4 + size :]
    return None
