"""The Python half of static/tree.js, which shows the open part of a tree and takes its input."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import ipywidgets
import traitlets

from puzzles_widgets.language import gettext, in_this_language
from puzzles_widgets.search.tracing.branches import Branch, Mark, Turn, lay_out
from puzzles_widgets.search.tracing.outline import Outline
from puzzles_widgets.search.tracing.words import name_of_turn, size_of_frontier
from puzzles_widgets.ui.browser import BrowserWidget, static
from puzzles_widgets.ui.messages import BranchChosen, Message

_STATIC = Path(__file__).parent / "static"
_FIRST_IN_THE_FRONTIER = 6


class TreeView(BrowserWidget):
    """A tree in the page. `on_choice` gets a branch's key, and whether to open or close it."""

    _esm = "\n".join(
        [static("dom.js", "words.js", "link.js"), (_STATIC / "tree.js").read_text(encoding="utf-8")]
    )
    _css = (_STATIC / "tree.css").read_text(encoding="utf-8")
    title = traitlets.Unicode().tag(sync=True)
    shown = traitlets.Dict().tag(sync=True)

    def __init__(
        self, holder: ipywidgets.Box, title: str, on_choice: Callable[[str, bool | None], object]
    ) -> None:
        super().__init__(holder, in_this_language(self._handle), title=title)
        self._on_choice = on_choice
        self._answered = ""

    def show(self, outline: Outline) -> None:
        places = lay_out(outline.root())
        branches = [
            _entry(place.branch)
            | {"column": place.column, "row": place.row, "lastChildsRow": place.last_childs_row}
            for place in places
        ]
        self.shown = {
            "branches": branches,
            "selected": outline.selected.key,
            "frontier": size_of_frontier(outline),
            "waiting": [_entry(branch) for branch in outline.waiting(_FIRST_IN_THE_FRONTIER)],
            "legend": _legend([place.branch for place in places], outline.sample()),
            "answered": self._answered,
        }

    def _handle(self, message: Message) -> None:
        if isinstance(message, BranchChosen):
            self._answered = message.choice_id
            self._on_choice(message.key, message.is_open)


def _entry(branch: Branch) -> dict[str, Any]:
    is_open = None
    if branch.children or branch.is_closed:
        is_open = not branch.is_closed
    marks = [mark for mark in Mark if mark in branch.marks]
    spoken = [branch.label, branch.detail, name_of_turn(branch.turn), *map(_name_of_mark, marks)]
    return {
        "key": branch.key,
        "sign": branch.turn.value,
        "label": branch.label,
        "detail": branch.detail,
        "classes": [branch.turn.name.lower(), *(mark.value for mark in marks)],
        "isOpen": is_open,
        "spoken": ", ".join(filter(None, spoken)),
    }


def _legend(branches: Sequence[Branch], numbers: Branch | None) -> list[dict[str, Any]]:
    """A sample of each sign and mark that is on show."""
    turns = {branch.turn for branch in branches}
    marks = {mark for branch in branches for mark in branch.marks}
    samples = [Branch(name_of_turn(turn), turn=turn) for turn in Turn if turn in turns]
    samples += [Branch(_name_of_mark(m), marks=frozenset([m])) for m in Mark if m in marks]
    return [_entry(sample) for sample in (numbers, *samples) if sample and sample.label]


def _name_of_mark(mark: Mark) -> str:
    """A mark in words, unless its branch says that already."""
    names = {
        Mark.RESULT: gettext("the answer"),
        Mark.FRONTIER: gettext("in the frontier"),
        Mark.REPEAT: gettext("made before"),
    }
    return names.get(mark, "")
