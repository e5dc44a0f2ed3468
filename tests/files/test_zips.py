import io
import stat
import struct
import zipfile
import zlib

import pytest

from puzzles_widgets.files import zips
from puzzles_widgets.files.zip_names import PathDecoder, spellings


def zipped(*members, method=zipfile.ZIP_DEFLATED):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", method) as archive:
        for member in members:
            archive.writestr(member, "text")
    return stream.getvalue()


def opened(data):
    return zips.open_zip(io.BytesIO(data), max_index_bytes=1000)


def unmarked(raw, extra=b""):
    """A member whose path is these bytes, with no word of their encoding."""
    placeholder = zipfile.ZipInfo("x" * len(raw))
    placeholder.extra = extra
    [member] = opened(zipped(placeholder).replace(b"x" * len(raw), raw)).infolist()
    return member


@pytest.mark.parametrize("data", [b"", b"a list of words", zipped("a.txt")[:-10]])
def test_damage_has_one_error(data):
    with pytest.raises(zips.DamagedZip):
        opened(data)


def test_a_long_index_is_not_read():
    with pytest.raises(zips.TooManyMembers):
        opened(zipped(*map(str, range(100))))


@pytest.mark.parametrize(("declared", "has_lost"), [(2, False), (3, True), (0xFFFF, False)])
def test_lost_members_are_noticed(declared, has_lost):
    data = zipped("a", "b")
    stream = io.BytesIO(data[:-12] + struct.pack("<H", declared) + data[-10:])
    archive = zips.open_zip(stream, max_index_bytes=1000)
    assert zips.has_lost_members(archive, stream) == has_lost
    assert archive.read("b") == b"text"


def test_members_that_need_care():
    [plain] = opened(zipped("a")).infolist()
    [packed] = opened(zipped("a", method=zipfile.ZIP_BZIP2)).infolist()
    locked_link = zipfile.ZipInfo("a")
    locked_link.flag_bits = 1
    locked_link.external_attr = stat.S_IFLNK << 16
    members = [plain, packed, locked_link]
    assert [*filter(zips.has_unusual_method, members)] == [packed]
    assert [*filter(zips.is_encrypted, members)] == [locked_link]
    assert [*filter(zips.is_link, members)] == [locked_link]


@pytest.mark.parametrize("path", ["a/b", "/a/b", "../../a/./b", r"C:\a\b", r"\\a\...\b"])
def test_no_path_leads_outside(path):
    assert zips.member_parts(path) == ("a", "b")


def test_junk():
    assert all(map(zips.is_junk, ["__MACOSX", ".DS_Store", "Thumbs.db", "._a.py", "~$a.xlsx"]))
    assert not zips.is_junk(".env")
    assert not zips.is_junk("._ Ada", is_folder=True)


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("größe", "utf-8"), ("größe", "cp850"), ("веса", "cp866"), ("表示", "cp932")],
)
def test_an_unmarked_path_is_read_as_it_was_meant(name, encoding):
    path = f"data/{name}.txt"
    member = unmarked(path.encode(encoding))
    assert path in spellings(member)
    assert PathDecoder(lambda: [f"open('{path}')"]).path(member) == path


def test_a_path_that_is_also_given_in_unicode_is_not_guessed():
    raw = "веса.txt".encode("cp866")
    field = struct.pack("<BL", 1, zlib.crc32(raw)) + "веса.txt".encode()
    member = unmarked(raw, struct.pack("<HH", 0x7075, len(field)) + field)
    assert spellings(member) == ["веса.txt"]
    assert PathDecoder(list).path(member) == "веса.txt"
