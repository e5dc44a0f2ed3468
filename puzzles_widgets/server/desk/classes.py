"""A teacher's classes. All are open at once, so a look at one never stops another's lesson."""

import asyncio
import shutil
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass
from pathlib import Path

from puzzles_widgets.files.writing import write_whole
from puzzles_widgets.hosting.errors import CommandError
from puzzles_widgets.hosting.games import games_by_name
from puzzles_widgets.server.application import OpenSite, Service, Setup, open_site
from puzzles_widgets.server.library.shelf import Shelf
from puzzles_widgets.server.records import records_in
from puzzles_widgets.server.web.access import Site
from puzzles_widgets.server.web.addresses import made_up_token
from puzzles_widgets.server.work.workers import Pools

PLACES = 500
_ID_LENGTH = 3
_NAME_FILE = "name.txt"
_DELETED = ".deleted-"


@dataclass(frozen=True)
class _OpenClass:
    opened: OpenSite
    closing: ExitStack


class Classes:
    """The classes in a desk's folder. A class's id is its folder's name, and begins its links."""

    def __init__(self, folder: Path, pools: Pools, new_service: Callable[[str], Service]) -> None:
        self.problems: list[str] = []
        """Why some of the folders could not be opened."""
        self._folder = folder / "classes"
        self._shelf = Shelf(folder / "library")
        self._pools = pools
        self._new_service = new_service
        self._open: dict[str, _OpenClass] = {}
        self._changing = asyncio.Lock()

    def get(self, id: str) -> OpenSite | None:
        return self._open[id].opened if id in self._open else None

    def sites(self) -> dict[str, Site]:
        """Each class by its id, in the order of their names."""
        sites = [(id, each.opened.site) for id, each in self._open.items()]
        return dict(sorted(sites, key=lambda item: str(item[1].class_name).casefold()))

    async def open_all(self) -> None:
        """Open every class, or else make the first. Raises OSError or CommandError."""
        self._shelf.entries()  # If it is damaged, no class is to blame.
        self._folder.mkdir(mode=0o700, exist_ok=True)
        for folder in sorted(self._folder.iterdir()):
            if folder.name.startswith(_DELETED):
                shutil.rmtree(folder, ignore_errors=True)
            elif folder.is_dir() and not folder.name.startswith("."):
                try:
                    await self._open_one(folder.name)
                except (CommandError, OSError) as error:
                    self.problems.append(str(error))
        if not self._open:
            await self.add("")

    async def add(self, name: str) -> str:
        """Make a class, and return its id. Raises OSError or CommandError."""
        id = made_up_token(_ID_LENGTH)
        while (self._folder / id).exists():
            id = made_up_token(_ID_LENGTH)
        (self._folder / id).mkdir(mode=0o700)
        write_whole(self._folder / id / _NAME_FILE, name.encode())
        await self._open_one(id)
        return id

    def rename(self, id: str, name: str) -> None:
        """Raises OSError."""
        write_whole(self._folder / id / _NAME_FILE, name.encode())
        self._open[id].opened.site.class_name = name

    async def delete(self, id: str) -> None:
        """Erase a class. An empty one takes the place of the last. Raises OSError."""
        async with self._changing:
            if id not in self._open:  # It was a second press.
                return
            if len(self._open) == 1:
                await self.add("")
            with suppress(CommandError):  # What could not be written is to go anyway.
                self._open.pop(id).closing.close()
        # It is moved first, so that a class is never found half erased.
        deleted = (self._folder / id).rename(self._folder / f"{_DELETED}{id}")
        await asyncio.to_thread(shutil.rmtree, deleted, ignore_errors=True)

    async def maintain(self) -> None:
        async with self._changing:
            for each in list(self._open.values()):
                await each.opened.maintain()

    def close(self) -> None:
        """Close every class, even if one raises CommandError because something is lost."""
        with ExitStack() as stack:
            for each in self._open.values():
                stack.push(each.closing)

    async def _open_one(self, id: str) -> None:
        folder = self._folder / id
        name = _name_in(folder)
        pools = self._pools.for_a_class()
        with ExitStack() as stack:
            stack.enter_context(closing(pools.reports))
            records = stack.enter_context(records_in(folder))
            token = records.token("pupils", made_up_token)
            setup = Setup(games_by_name({}), {}, PLACES, records, token, "", self._shelf)
            opened = await open_site(setup, self._new_service(id), pools)
            stack.enter_context(closing(opened))
            opened.site.class_name = name
            self._open[id] = _OpenClass(opened, stack.pop_all())


def _name_in(folder: Path) -> str:
    try:
        return (folder / _NAME_FILE).read_text("utf-8-sig", errors="replace").strip()
    except FileNotFoundError:  # She has moved a folder of records here.
        return folder.name
