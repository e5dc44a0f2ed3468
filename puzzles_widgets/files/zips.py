"""Opening a zip from a user, which may be huge, damaged or locked, or have paths that lead out.

Each caller sets its own limits and words its own messages. `zip_names` decodes the members' paths.
"""

import os
import re
import stat
import zipfile
from dataclasses import dataclass
from typing import IO

_END_RECORD_SIGNATURE = b"PK\x05\x06"
_MAX_END_RECORD_BYTES = 22 + 2**16  # with the longest comment
_COUNT_IS_ELSEWHERE = 0xFFFF  # as in a zip of more members than this
_ENCRYPTED_FLAG = 0x1
_SEPARATOR = re.compile(r"[/\\]")
_DRIVE = re.compile(r"^[A-Za-z]:(?=[/\\])")
_JUNK_NAMES = (".ds_store", "__macosx", "desktop.ini", "thumbs.db")
_JUNK_PREFIXES = ("._", "~$", ".~lock.")  # how macOS and office programs name a file's companion


class DamagedZip(ValueError):
    """A file that is damaged, cut short or not a zip."""


class TooManyMembers(ValueError):
    """A zip whose list of members is too long to read."""


def open_zip(stream: IO[bytes], *, max_index_bytes: int) -> zipfile.ZipFile:
    """The zip in a stream. Its index, the list of its members, takes about 100 bytes for each."""
    if _EndRecord.read(stream).index_bytes > max_index_bytes:
        raise TooManyMembers  # before zipfile reads the whole index
    try:
        return zipfile.ZipFile(stream)
    except Exception as error:  # damage shows as any of half a dozen errors
        raise DamagedZip from error


def has_lost_members(archive: zipfile.ZipFile, stream: IO[bytes]) -> bool:
    """Whether a zip declares more members than were found, which zipfile does not report."""
    return len(archive.infolist()) < _EndRecord.read(stream).members < _COUNT_IS_ELSEWHERE


@dataclass(frozen=True)
class _EndRecord:
    """What the last bytes of a zip declare about its index."""

    members: int = 0
    index_bytes: int = 0

    @classmethod
    def read(cls, stream: IO[bytes]) -> "_EndRecord":
        size = stream.seek(0, os.SEEK_END)
        stream.seek(max(0, size - _MAX_END_RECORD_BYTES))
        _, signature, fields = stream.read().rpartition(_END_RECORD_SIGNATURE)
        if not signature:
            return cls()
        return cls(
            members=int.from_bytes(fields[6:8], "little"),
            index_bytes=int.from_bytes(fields[8:12], "little"),
        )


# Members


def is_encrypted(member: zipfile.ZipInfo) -> bool:
    return bool(member.flag_bits & _ENCRYPTED_FLAG)


def is_link(member: zipfile.ZipInfo) -> bool:
    unix_mode = member.external_attr >> 16
    return stat.S_ISLNK(unix_mode)


def has_unusual_method(member: zipfile.ZipInfo) -> bool:
    """Whether a member is packed by a method that zipfile unpacks with no limit on one read."""
    return member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)


# Paths


def path_parts(path: str) -> list[str]:
    r"""The names along a path from any system, without its root and its dots.

    >>> path_parts(r"/../data\weights.npy")
    ['data', 'weights.npy']
    """
    return [part for part in _SEPARATOR.split(path) if part.strip(".")]


def member_parts(path: str) -> tuple[str, ...]:
    """A member's folders, which cannot lead outside, and then its name. A folder's name is "".

    >>> member_parts("C:/../ada/bot.py"), member_parts("ada/")
    (('ada', 'bot.py'), ('ada', ''))
    """
    name = _SEPARATOR.split(path)[-1]
    folders = _DRIVE.sub("", path).removesuffix(name)
    return (*path_parts(folders), name)


def is_junk(name: str, *, is_folder: bool = False) -> bool:
    """Whether a file or a folder is one that operating systems and office programs leave about."""
    if name.lower() in _JUNK_NAMES:
        return True
    return not is_folder and name.startswith(_JUNK_PREFIXES)
