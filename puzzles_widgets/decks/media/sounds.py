"""Sounds: known by their contents when a deck is read, and rid of their tags when dealt.

A tag's title or cover may give the answer away, and a phone's recording may say where it was made.
"""

import re
import struct
import zlib
from collections.abc import Callable, Iterator
from typing import IO

from puzzles_widgets.decks.cards.pairs import Sound
from puzzles_widgets.decks.problems import DeckError

from .file import File

SOUND_SUFFIXES = (".mp3", ".m4a", ".ogg", ".oga", ".opus", ".wav")
UNREADABLE_SOUNDS = (".aac", ".aif", ".aiff", ".amr", ".flac", ".wma")
ALL_SOUND_SUFFIXES = (*SOUND_SUFFIXES, *UNREADABLE_SOUNDS, ".3gp", ".mp4", ".webm")
_MOST_BYTES = 2_000_000
_SIGNATURES = {
    "audio/wav": rb"RIFF....WAVE",
    "audio/ogg": rb"OggS.{24}(?:\x01vorbis|OpusHead)",
    "audio/mp4": rb"....ftyp(?:M4[AB] |mp4[12]|iso[m2-6]|dash|3gp)",
    "audio/mpeg": rb"\0*\xff[\xe2-\xe5\xf2-\xf5\xfa-\xfd]",
}


class Recording(Sound):
    """A sound that is still a file. It is checked at once, and read when it is dealt."""

    file: File
    size: int

    def __init__(self, file: File) -> None:
        file.check_size(_MOST_BYTES)
        if not (media_type := sound_type(file)):
            cause = f"{file.name} is damaged, or is not an MP3, M4A, Ogg or WAV sound."
            raise DeckError(cause, "Remove it, or save it again as MP3.")
        # A Sound is frozen, so its attributes cannot be set in the usual way.
        vars(self).update(file=file, name=file.name, size=file.size, media_type=media_type)

    @property
    def data(self) -> bytes:
        return self.read()

    def read(self) -> bytes:
        """The file as it was given."""
        return self.file.read(_MOST_BYTES)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Recording) and self.file == other.file

    def __hash__(self) -> int:
        return hash(self.file)


def is_a_sounds_name(name: str) -> bool:
    return name.lower().endswith(ALL_SOUND_SUFFIXES)


def sound_type(file: File) -> str | None:
    """The media type of a file, if it holds a sound that browsers play."""
    with file.opened() as stream:
        head = _past_id3(stream, 4096)
    for media_type, signature in _SIGNATURES.items():
        if re.match(signature, head, re.DOTALL):
            return media_type
    return None


def size_of(sound: Sound) -> int:
    """A sound's size in bytes. One that is still a file knows that without being read."""
    return getattr(sound, "size", None) or len(sound.data)


def check_length(sound: Sound) -> Sound:
    if size_of(sound) > _MOST_BYTES:
        cause = f"{sound.name} is over the limit of {_MOST_BYTES // 10**6} MB."
        raise DeckError(cause, "Use a shorter sound.")
    return sound


def untagged(sound: Sound) -> Sound:
    """A file's sound, with nothing but what is heard. Any other is taken as it is."""
    if not isinstance(sound, Recording):
        return sound
    with File(sound.name, sound.read()).opened() as stream:
        data = _STRIPPERS[sound.media_type](_past_id3(stream, _MOST_BYTES))
    return Sound(sound.name, data, sound.media_type)


def _past_id3(stream: IO[bytes], count: int) -> bytes:
    """The first bytes after any ID3 tags, which taggers put before every kind of sound."""
    head = stream.read(10)
    for _ in range(4):
        if head.startswith(b"ID3") and len(head) == 10:
            size = 0
            for byte in head[6:]:  # seven bits in each
                size = (size << 7) + (byte & 0x7F)
            footer = 10 if head[5] & 0x10 else 0
            stream.read(min(size + footer, _MOST_BYTES))
            head = stream.read(10)
    return head + stream.read(count)


def _bare_mp3(data: bytes) -> bytes:
    """An MP3 without the tags at its end: ID3v1, and before that APE."""
    if data[-128:].startswith(b"TAG"):
        data = data[:-128]
    if data[-32:].startswith(b"APETAGEX"):
        size, _, flags = struct.unpack("<3I", data[-20:-8])
        header = 32 if flags >> 31 else 0
        data = data[: -size - header]
    return data.lstrip(b"\0")


def _bare_wav(data: bytes) -> bytes:
    """A WAV with only the chunks that hold the format and the samples."""
    chunks = [b"WAVE"]
    at = 12
    while at + 8 <= len(data):
        kind, size = struct.unpack_from("<4sI", data, at)
        if kind == b"data" and not size:  # a recorder that never went back to fill it in
            size = len(data)
        body = data[at + 8 : at + 8 + size]
        if kind in (b"fmt ", b"fact", b"data"):
            chunks += [kind, struct.pack("<I", len(body)), body, bytes(len(body) % 2)]
        at += 8 + size + size % 2
    return b"RIFF" + struct.pack("<I", sum(map(len, chunks))) + b"".join(chunks)


def _bare_mp4(data: bytes) -> bytes:
    """An MP4 with its metadata blanked. The boxes keep their size: samples are found by offset."""
    bare = bytearray(data)
    at = 0
    while at + 16 <= len(data):
        size, kind, long_size = struct.unpack_from(">I4sQ", data, at)
        size = min(long_size if size == 1 else size, len(data) - at)
        if size < 8:
            break
        if kind in (b"udta", b"meta", b"uuid", b"free"):
            bare[at : at + size] = struct.pack(">I4s", size, b"free").ljust(size, b"\0")
        at += 8 if kind in (b"moov", b"trak") else size  # into these, and past the others
    return bytes(bare)


def _bare_ogg(data: bytes) -> bytes:
    """An Ogg with its comments blanked. They are the second packet, from the second page on."""
    bare = bytearray(data)
    for start, body, end in list(_ogg_pages(data))[1:]:
        lengths = data[start + 27 : body]
        last = next((at for at, length in enumerate(lengths) if length < 255), None)
        size = sum(lengths if last is None else lengths[: last + 1])
        if data[start + 5] & 1:  # the packet's continuation
            blank = b""
        elif data.startswith(b"OpusTags", body):
            blank = b"OpusTags"
        else:
            blank = b"\x03vorbis" + bytes(8) + b"\x01"
        bare[body : body + size] = blank[:size].ljust(size, b"\0")
        bare[start + 22 : start + 26] = bytes(4)
        bare[start + 22 : start + 26] = _ogg_checksum(bytes(bare[start:end]))
        if last is not None:
            break
    return bytes(bare)


def _ogg_pages(data: bytes) -> Iterator[tuple[int, int, int]]:
    """Where each page starts, where its body starts, and where it ends."""
    start = 0
    while data.startswith(b"OggS", start) and start + 27 <= len(data):
        body = start + 27 + data[start + 26]
        end = body + sum(data[start + 27 : body])
        yield start, body, end
        start = end


_MIRRORED = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))


def _ogg_checksum(page: bytes) -> bytes:
    """Ogg's CRC is zlib's with the bits in the other order, and without its two inversions."""
    mirrored = zlib.crc32(page.translate(_MIRRORED), 0xFFFFFFFF) ^ 0xFFFFFFFF
    return mirrored.to_bytes(4, "big").translate(_MIRRORED)


_STRIPPERS: dict[str, Callable[[bytes], bytes]] = {
    "audio/mpeg": _bare_mp3,
    "audio/wav": _bare_wav,
    "audio/mp4": _bare_mp4,
    "audio/ogg": _bare_ogg,
}
