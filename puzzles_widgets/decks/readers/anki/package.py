"""The reader of Anki's packages: a zip of an SQLite database and of numbered media files.

Older packages have their note types and their list of media as JSON. Current ones have them as
protocol buffers, and pack each file again with Zstandard.
"""

import io
import json
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path
from typing import IO, Any

from puzzles_widgets.decks.media.file import File
from puzzles_widgets.decks.media.folders import Folder, check_unpacked, parse_query
from puzzles_widgets.decks.problems import DeckError, Setting
from puzzles_widgets.decks.readers.named_files import with_files
from puzzles_widgets.decks.reading import MOST_FILE_BYTES, MOST_PAIRS, Options, import_extra
from puzzles_widgets.decks.table import Reading

from .subdecks import common_name, subdecks
from .templates import AnkiNote, NoteType, note_type, read_anki_notes

# A package also holds the older of these, with one note that tells an older Anki to update.
_COLLECTIONS = ("collection.anki21b", "collection.anki21", "collection.anki2")
_TABLES = ("col", "notes", "cards", "decks", "notetypes", "fields", "templates")
_MOST_COLLECTION_BYTES = 300_000_000
_MOST_TEXT = 50_000_000  # characters that a query may give
_MOST_CARDS = 1_000_000
_MOST_STEPS = 50  # millions of SQLite's instructions


def is_package(files: Mapping[str, File]) -> bool:
    return any(name in files for name in _COLLECTIONS)


def read_package(files: Mapping[str, File], options: Options) -> Reading:
    name = next(name for name in _COLLECTIONS if name in files)
    is_current = name == _COLLECTIONS[0]
    try:
        with _database(files[name], is_current) as database:
            reading = _Collection(database).read(options.sheet)
        media = _media(files, is_current)
    except DeckError:
        raise
    except Exception as error:  # a damaged package can fail in any layer
        raise DeckError("The Anki package is damaged.", "Download or export it again.") from error
    return with_files(reading, Folder.of(media).find)


# The collection


@contextmanager
def _database(file: File, is_packed: bool) -> Iterator[Any]:
    """A copy of the collection, open for reading only and for a bounded amount of work."""
    import sqlite3  # which not every Python has

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "collection")
        with file.opened() as packed, path.open("wb") as copy:
            stream = _unpacking(packed) if is_packed else packed
            while chunk := stream.read(2**20):
                if copy.tell() + len(chunk) > _MOST_COLLECTION_BYTES:
                    raise _too_large(f"{_MOST_COLLECTION_BYTES // 10**6} MB of notes")
                copy.write(chunk)
        with closing(sqlite3.connect(f"{path.as_uri()}?immutable=1", uri=True)) as database:
            steps = count()
            database.set_progress_handler(lambda: next(steps) > _MOST_STEPS, 10**6)
            database.create_collation("unicase", lambda a, b: (a > b) - (a < b))  # Anki's own
            database.text_factory = lambda text: text.decode(errors="replace")
            yield database


def _too_large(limit: str) -> DeckError:
    return DeckError(f"The package is over the limit of {limit}.", "Export one deck at a time.")


class _Collection:
    def __init__(self, database: Any) -> None:
        self._database = database
        # A view, a virtual table or a generated column would run the package's own SQL.
        stored = "select lower(name) from sqlite_master where type = 'table' and rootpage > 0"
        self._tables = {name for (name,) in database.execute(stored) if name in _TABLES}
        for table in self._tables:
            if any(column[-1] for column in database.execute(f"pragma table_xinfo({table})")):
                raise ValueError(f"The table {table} has a generated column.")

    def read(self, wanted: str | int | None) -> Reading:
        """The notes in a deck and its subdecks, or all of them."""
        names = self._deck_names()
        types = self._note_types()
        cards = [
            (note, template, names.get(home or deck, ""))
            for note, template, deck, home in self._rows("nid, ord, did, odid", "cards")
        ]
        decks = sorted({deck for _, _, deck in cards})
        chosen = set(decks if wanted is None else subdecks(decks, wanted))
        first: dict[int, int] = {}
        for note, template, deck in cards:
            if deck in chosen:
                first[note] = min(template, first.get(note, template))
        if len(first) > MOST_PAIRS:
            cause = f"There are {len(first):,} notes, and a deck may hold {MOST_PAIRS:,} pairs."
            if len(chosen) == 1:
                raise DeckError(cause, "Export fewer from Anki.")
            raise DeckError(cause, "Choose a subdeck, as in {}.", [Setting("sheet", max(chosen))])
        notes = [
            AnkiNote(types[kind], fields.split("\x1f"), first.pop(note))
            for note, kind, fields in self._rows("id, mid, flds", "notes")
            if note in first
        ]
        return replace(read_anki_notes(notes, common_name(chosen)), sheets=decks)

    def _deck_names(self) -> dict[int, str]:
        if "decks" in self._tables:
            return {at: name.replace("\x1f", "::") for at, name in self._rows("id, name", "decks")}
        return {int(at): str(deck["name"]) for at, deck in self._json("decks").items()}

    def _note_types(self) -> dict[int, NoteType]:
        if "notetypes" not in self._tables:
            return {int(at): note_type(model) for at, model in self._json("models").items()}
        fields = defaultdict(list)
        templates = defaultdict(list)
        for kind, _, name in sorted(self._rows("ntid, ord, name", "fields")):
            fields[kind].append(str(name))
        for kind, _, config in sorted(self._rows("ntid, ord, config", "templates")):
            sides = dict(_protobuf(config))
            templates[kind].append((sides.get(1, b"").decode(), sides.get(2, b"").decode()))
        names = self._rows("id, name", "notetypes")
        return {at: NoteType(str(name), fields[at], templates[at]) for at, name in names}

    def _json(self, column: str) -> Any:
        return json.loads(next(self._rows(column, "col"))[0])

    def _rows(self, columns: str, table: str) -> Iterator[Any]:
        if table not in self._tables:
            raise ValueError(f"There is no table {table}.")
        size = 0
        for number, row in enumerate(self._database.execute(f"select {columns} from {table}")):
            size += sum(len(value) for value in row if isinstance(value, str | bytes))
            if number > _MOST_CARDS:
                raise _too_large(f"{_MOST_CARDS:,} cards")
            if size > _MOST_TEXT:
                raise _too_large(f"{_MOST_TEXT // 10**6} MB of text")
            yield row


# The media


def _media(files: Mapping[str, File], is_packed: bool) -> dict[str, File]:
    """The media by the names that notes use. In the zip they have numbers."""
    if "media" not in files:
        return {}
    if not is_packed:
        names = json.loads(files["media"].read() or "{}").items()
        return {name: _named(name, files[at].source) for at, name in names if at in files}
    listing = File("media", _Packed(files["media"], MOST_FILE_BYTES)).read()
    media = {}
    for number, (_, message) in enumerate(_protobuf(listing)):
        entry = dict(_protobuf(message))
        name = entry[1].decode()
        size = int(entry.get(2, 0))
        at = str(entry.get(255, number))
        if at in files:
            media[name] = _named(name, _Packed(files[at], size))
    check_unpacked(sum(file.size for file in media.values()))
    return media


def _named(path: str, source: Any) -> File:
    return File("".join(parse_query(path)[-1:]), source)


@dataclass(frozen=True)
class _Packed:
    """A file that Zstandard packed. No more of it is unpacked than it was said to hold."""

    file: File
    size: int

    def open(self) -> IO[bytes]:
        with self.file.opened() as packed:
            return io.BytesIO(_unpacking(packed).read(min(self.size, MOST_FILE_BYTES)))


def _unpacking(packed: IO[bytes]) -> Any:
    zstandard = import_extra("zstandard", "Reading a package from Anki 2.1.50 or later")
    return zstandard.ZstdDecompressor().stream_reader(packed)


def _protobuf(message: bytes) -> Iterator[tuple[int, Any]]:
    """The number and the value of each field: an integer, or else bytes."""
    stream = io.BytesIO(message)

    def integer() -> int:
        value = 0
        for shift in range(0, 70, 7):
            (byte,) = stream.read(1)
            value |= (byte & 0x7F) << shift
            if byte < 0x80:
                break
        return value

    while stream.tell() < len(message):
        number, kind = divmod(integer(), 8)
        yield number, integer() if kind == 0 else stream.read({1: 8, 5: 4}.get(kind) or integer())
