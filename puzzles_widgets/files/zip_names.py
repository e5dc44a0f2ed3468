"""The paths in a zip, as they were meant.

Canvas and macOS write UTF-8 unmarked. Windows writes its country's code page, and does not say
which. So a caller either tries all of a path's `spellings`, or lets a `PathDecoder` choose the one
that some text uses.
"""

import re
import struct
import sys
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cached_property

_UTF8_FLAG = 0x800
_UNICODE_PATH_FIELD = 0x7075
_LOCAL_CODE_PAGE = "oem" if sys.platform == "win32" else "cp850"
_CODE_PAGES = (
    "cp850",  # Western Europe
    "cp437",  # United States
    "cp852",  # Central Europe
    "cp857",  # Turkish
    "cp775",  # Baltic
    "cp866",  # Cyrillic
    "cp737",  # Greek
    "cp862",  # Hebrew
    "cp720",  # Arabic
    "cp874",  # Thai
    "cp1258",  # Vietnamese
    "cp932",  # Japanese
    "gbk",  # simplified Chinese
    "cp949",  # Korean
    "cp950",  # traditional Chinese
)
_WITH_BACKSLASHES = ("cp932", "cp950")  # where its byte is the second half of common characters


def spellings(member: zipfile.ZipInfo) -> list[str]:
    """What a member's path may be, the likeliest first."""
    raw = _undecoded_path(member)
    if raw is None:
        return [member.filename]
    # Bytes are seldom valid UTF-8 by chance.
    return _decodings(raw, ["utf-8"]) or _decodings(raw, [*_CODE_PAGES, "cp1252"])


class PathDecoder:
    """A decoder of one zip's paths, which prefers the spellings that some texts use.

    `read_texts` is called only if a path is in doubt. It may give the code in the zip, say.
    """

    def __init__(self, read_texts: Callable[[], Iterable[str]]) -> None:
        self._read_texts = read_texts

    def path(self, member: zipfile.ZipInfo) -> str:
        raw = _undecoded_path(member)
        if raw is None:
            path = _stored_path(member)
        else:
            path = "/".join(self._decode(name) for name in raw.split(b"/"))
        # macOS may store é as two characters, and code has it as one.
        return unicodedata.normalize("NFC", path)

    def _decode(self, raw: bytes) -> str:
        with suppress(UnicodeError):
            return raw.decode("utf-8")
        for name in _decodings(raw, [_LOCAL_CODE_PAGE, *_CODE_PAGES]):
            if _non_ascii_words(name) <= self._known_words:
                return name
        if re.search(rb"[\x80-\xff]\\", raw):
            names = _decodings(raw, _WITH_BACKSLASHES)
            if names:
                return names[0]
        return raw.decode(_LOCAL_CODE_PAGE, errors="replace")

    @cached_property
    def _known_words(self) -> set[str]:
        return {word for text in self._read_texts() for word in _non_ascii_words(text)}


def _stored_path(member: zipfile.ZipInfo) -> str:
    """A member's path as zipfile decoded it, before any change that depends on the system."""
    return member.orig_filename.partition("\0")[0]


def _undecoded_path(member: zipfile.ZipInfo) -> bytes | None:
    """The bytes of a member's path, or None if there is no doubt what they say."""
    path = _stored_path(member)
    if member.flag_bits & _UTF8_FLAG or path.isascii():
        return None
    raw = path.encode("cp437")  # which zipfile took it to be
    return _unicode_path(member, raw) or raw


def _unicode_path(member: zipfile.ZipInfo, raw: bytes) -> bytes | None:
    """The path in UTF-8, which some programs add. Only Python 3.12 and later would read it."""
    header = struct.pack("<BL", 1, zlib.crc32(raw))  # a version, and which path it stands for
    extra = member.extra
    while len(extra) >= 4:
        kind, size = struct.unpack_from("<HH", extra)
        field = extra[4 : 4 + size]
        if kind == _UNICODE_PATH_FIELD and field.startswith(header):
            return field.removeprefix(header)
        extra = extra[4 + size :]
    return None


def _decodings(raw: bytes, encodings: Iterable[str]) -> list[str]:
    """The different texts that some bytes are in these encodings."""
    texts = []
    for encoding in encodings:
        with suppress(UnicodeError):
            texts.append(raw.decode(encoding))
    return list(dict.fromkeys(texts))


def _non_ascii_words(text: str) -> set[str]:
    """The runs of letters that have something other than ASCII in them."""
    words = re.findall("[A-Za-z\x80-\U0010ffff]+", text)
    return {word for word in words if not word.isascii()}
