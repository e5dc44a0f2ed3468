"""The HTML of the grid and of a pupil's page, in the current language. It is made in a worker."""

import math
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, Generic, NamedTuple, TypeVar

import jinja2

from puzzles_widgets.hosting.templates import templates
from puzzles_widgets.server.classroom.names import sort_key
from puzzles_widgets.server.classroom.reports.worker import STATIC

from .faces import Folders, shown_faces
from .grid import Grid

T = TypeVar("T")

ON_A_PAGE = 100
"""How many words, or games, a page shows."""


class Asked(NamedTuple):
    """How a report is to be shown, with what the server knows of the class."""

    names: Mapping[str, str]
    expected: set[str]
    """The pupils who get a column even if they have tried no word."""
    is_alphabetical: bool
    page: int
    link_parts: Mapping[str, str]
    """The teacher's choices, for the links to other pages of the same grid."""
    carried: Mapping[str, str]
    """What every link carries on."""
    folders: Folders

    def columns(self, grid: Grid) -> list[str]:
        devices = self.names.keys() & {*self.expected, *grid.known}
        return sorted(devices, key=lambda device: sort_key(self.names[device]))

    def rows(self, grid: Grid) -> list[str]:
        return grid.alphabetical() if self.is_alphabetical else grid.hardest_first()


class Page(Generic[T]):
    """One page of a long list: that of a number, or else the nearest."""

    def __init__(self, items: Sequence[T], number: int) -> None:
        self.count = max(1, math.ceil(len(items) / ON_A_PAGE))
        self.number = min(max(1, number), self.count)
        self.items = items[(self.number - 1) * ON_A_PAGE : self.number * ON_A_PAGE]


class ShownGrid(NamedTuple):
    html: str
    """It is empty if no word was tested."""
    decks: list[str]
    has_misses: bool


def grid(grid: Grid, asked: Asked) -> ShownGrid:
    page = Page(asked.rows(grid), asked.page)
    html = _render("grid.html", grid, asked, page=page, cells=grid.cells(page.items))
    return ShownGrid(html if page.items else "", grid.decks, grid.has_misses)


def progress(grid: Grid, asked: Asked, titles: Mapping[str, str]) -> str:
    """The page of the one pupil in a grid. `titles` are those of the games that are served."""
    [device] = asked.expected
    words = grid.hardest_first()
    games = [each for each in grid.history.sittings if each.is_over or each.percent is not None]
    return _render(
        "progress-panels.html",
        grid,
        asked,
        device=device,
        scored=[sitting for sitting in grid.sittings if sitting.is_over],
        unknown=[word for word in words if word not in grid.known[device]],
        known=[word for word in words if word in grid.known[device]],
        most_words=ON_A_PAGE,
        page=Page(games[::-1], asked.page),
        titles=titles,
    )


def _render(template: str, grid: Grid, asked: Asked, **context: Any) -> str:
    return _template(template).render(
        context,
        grid=grid,
        asked=asked,
        carried=asked.carried,
        faces_of=lambda word: shown_faces(grid.history.faces[word], asked.folders),
    )


@cache
def _template(name: str) -> jinja2.Template:
    return templates(STATIC).get_template(name)
