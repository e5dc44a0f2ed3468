"""A class's pupils, and which of them uses each browser. All of it is also held in memory.

A pupil's id is what games and rooms call a device.
"""

from collections.abc import Callable
from itertools import count

from puzzles_widgets.hosting.stored_games import new_id

from .database import Database
from .entries import Pupil
from .writer import Writer

_NOTE_EVERY_SECONDS = 600
_MOST_OTHER_NAMES = 10


class PupilRecords:
    """Writes and reads pupils. What becomes of their games is for Records to say."""

    def __init__(self, writer: Writer, clock: Callable[[], float]) -> None:
        self._write = writer.write
        self._clock = clock
        self.by_id = {pupil.id: pupil for pupil in writer.database.pupils()}
        """In the order in which they came."""
        self.names = {pupil.id: pupil.name for pupil in self.by_id.values()}
        self.by_browser = writer.database.browsers()
        """The id of each browser's pupil."""

    def add(self, name: str, *, pupil_id: str = "", is_listed: bool = False) -> Pupil:
        """A new pupil, with a look that no other has."""
        taken = {pupil.look for pupil in self.by_id.values()}
        look = next(look for look in count() if look not in taken)
        seen = 0 if is_listed else self._clock()
        pupil = Pupil(pupil_id or new_id(), name, seen, look, is_listed)
        self.keep(pupil)
        return pupil

    def keep(self, pupil: Pupil) -> None:
        self._remember(pupil)
        self._write(Database.keep_pupil, pupil)

    def rename(self, pupil_id: str, name: str) -> None:
        pupil = self.by_id[pupil_id]
        self.keep(pupil._replace(name=name, other_names=_latest(*pupil.other_names, pupil.name)))

    def note_active(self, pupil_id: str) -> None:
        """Note that a pupil has a page open."""
        pupil = self.by_id.get(pupil_id)
        if pupil and self._clock() - pupil.seen > _NOTE_EVERY_SECONDS:
            self.keep(pupil._replace(seen=self._clock()))

    def sign_in(self, browser: str, pupil_id: str) -> None:
        self.by_browser[browser] = pupil_id
        self._write(Database.keep_browser, browser, pupil_id)

    def sign_out(self, browser: str) -> None:
        if self.by_browser.pop(browser, None):
            self._write(Database.drop_browser, browser)

    def merge(self, gone_id: str, kept_id: str) -> None:
        """Give one pupil's browsers and games to another, in one change."""
        gone = self.by_id[gone_id]
        kept = self.by_id[kept_id]
        kept = kept._replace(
            seen=max(kept.seen, gone.seen),
            is_listed=kept.is_listed or gone.is_listed,
            other_names=_latest(*kept.other_names, *gone.other_names, gone.name),
        )
        self._remember(kept)
        self.by_browser.update(dict.fromkeys(self._browsers_of(gone_id), kept_id))
        self._forget(gone_id)
        self._write(Database.merge_pupil, gone_id, kept)

    def remove(self, pupil_id: str, number: int) -> None:
        """Erase a pupil, and in time their games from before change `number`."""
        self._forget(pupil_id)
        self._write(Database.remove_pupil, pupil_id, number)

    def _remember(self, pupil: Pupil) -> None:
        self.by_id[pupil.id] = pupil
        self.names[pupil.id] = pupil.name

    def _forget(self, pupil_id: str) -> None:
        del self.by_id[pupil_id]
        del self.names[pupil_id]
        for browser in self._browsers_of(pupil_id):
            del self.by_browser[browser]

    def _browsers_of(self, pupil_id: str) -> list[str]:
        return [browser for browser, user in self.by_browser.items() if user == pupil_id]


def _latest(*names: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(names))[-_MOST_OTHER_NAMES:]
