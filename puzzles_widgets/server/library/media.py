"""The pictures and sounds that the server has in memory."""

from collections.abc import Collection, Iterable
from typing import Any
from weakref import WeakKeyDictionary, WeakValueDictionary

from puzzles_widgets.decks.faces import Media
from puzzles_widgets.engine import in_worker

from .disk import Disk
from .locks import in_thread
from .references import ReadyMedia, Reference, is_a_file, key_of


class MediaCache:
    """One shared copy of each picture and sound, for as long as a game or a deck holds it."""

    def __init__(self, disk: Disk) -> None:
        self._disk = disk
        self._shared: WeakValueDictionary[Media, ReadyMedia] = WeakValueDictionary()
        """The shared copies, by reference."""
        self._references: WeakKeyDictionary[Media, Reference] = WeakKeyDictionary()
        """The reference for each face that has been stored, and for each shared copy."""
        self.unwritten: dict[str, ReadyMedia] = {}
        """Those for which the disk had no room, by key."""

    @property
    def bytes_in_memory(self) -> int:
        return sum(len(media.data) for media in self._shared.values())

    def load(self, faces: Collection[Media]) -> dict[Media, ReadyMedia]:
        """The shared copy for each face. It is stored, or read from the disk, if need be.

        Raises DeckError if a file cannot be read.
        """
        found = self._in_memory(faces)

        def missing() -> list[Media]:
            return [face for face in faces if face not in found]

        if missing():
            with self._disk.locks.holding(*missing()):
                found.update(self._in_memory(missing()))  # Another table may have been first.
                self._write(missing())
                found.update(self._in_memory(missing()))
                found.update(self._read(missing()))
        return found

    def references_to(self, faces: Collection[ReadyMedia]) -> dict[Media, Reference]:
        """The reference for each face, which is stored if need be."""
        return {face: self._references[shared] for face, shared in self.load(faces).items()}

    def keys_of(self, shared: Iterable[ReadyMedia]) -> list[str]:
        return [key_of(self._references[media]) for media in shared]

    def forget(self, keys: Collection[str]) -> None:
        """Forget files that are to be erased, so that a face that is wanted is stored again."""
        for face, reference in list(self._references.items()):
            if key_of(reference) in keys:
                del self._references[face]
                self._shared.pop(reference, None)

    def write_unwritten(self) -> None:
        """Try again to write what the disk had no room for. Raises OSError."""
        for key, media in list(self.unwritten.items()):
            in_thread(self._disk.files.write_bytes, media.data)
            del self.unwritten[key]

    def _in_memory(self, faces: Iterable[Media]) -> dict[Media, ReadyMedia]:
        found = {}
        for face in faces:
            if shared := self._shared.get(self._references.get(face, face)):
                found[face] = shared
        self._disk.mark_in_use(self.keys_of(found.values()))
        return found

    def _write(self, faces: list[Media]) -> None:
        """Scale and write each face that has no reference yet, and give it one."""
        new = [face for face in faces if not self._is_stored(face)]
        if not new:
            return
        run = in_worker if any(is_a_file(face) for face in new) else in_thread
        for face, written in zip(new, run(self._disk.files.write_media, new), strict=True):
            key = key_of(written.reference)
            self._references[face] = written.reference
            self._disk.mark_in_use([key])
            self._disk.bytes_used += written.size
            if written.unwritten:
                self.unwritten[key] = self._share(written.reference, written.unwritten)
            elif not is_a_file(face):
                self._share(written.reference, face)

    def _is_stored(self, face: Media) -> bool:
        return isinstance(face, Reference) or face in self._references

    def _read(self, faces: list[Media]) -> dict[Media, ReadyMedia]:
        if not faces:
            return {}
        references: list[Any] = [self._references.get(face, face) for face in faces]
        read = in_thread(self._disk.files.read_media, references)
        self._disk.mark_in_use(map(key_of, references))
        return {
            face: self._share(reference, media)
            for face, reference, media in zip(faces, references, read, strict=True)
        }

    def _share(self, reference: Reference, media: Any) -> ReadyMedia:
        """The shared copy for a reference. If there is none, `media` becomes that."""
        shared = self._shared.setdefault(reference, media)
        self._references[shared] = reference
        return shared
