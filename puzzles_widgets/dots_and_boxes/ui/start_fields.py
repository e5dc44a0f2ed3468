"""The New Game dialog's choice of where to start, and its box for a list of moves."""

from collections.abc import Callable, Mapping
from html import escape
from typing import Any

import ipywidgets

from puzzles_widgets.dots_and_boxes.board import Board
from puzzles_widgets.dots_and_boxes.starts import STARTS, pasted_board
from puzzles_widgets.engine import in_worker
from puzzles_widgets.language import gettext, glossed, in_this_language
from puzzles_widgets.ui import Choice, set_shown

_QUICK = "quick"
_LIST = "list"


class MoveListBox(ipywidgets.VBox):
    """A box for pasted moves. `size` is the board's, unless the list tells its own."""

    def __init__(self, size: Callable[[], tuple[int, int]], review: Callable[[], object]) -> None:
        self._size = size
        self.board: Board | None = None
        """The board that `read` gave last."""
        self.text = ipywidgets.Textarea(
            description=gettext("Moves"),
            placeholder="1. a1-b1 b2-b3 2. c1-c2",
            _dom_classes=["pw-move-list"],
        )
        advice = gettext("Dot a1 is at the bottom left. Check the rows and columns above.")
        button = ipywidgets.Button(description=gettext("Review"), _dom_classes=["pw-submit"])
        button.on_click(in_this_language(lambda _: review()))
        row = ipywidgets.HBox([ipywidgets.HTML(escape(advice)), button], _dom_classes=["pw-beside"])
        super().__init__([self.text, row])

    def read(self) -> Board:
        try:
            board = in_worker(pasted_board, self.text.value, self._size())
        except ValueError as error:
            raise ValueError(glossed(error, gettext("These moves cannot be read."))) from None
        if not board.drawn:
            raise ValueError(gettext("Paste or type some moves first."))
        self.board = board
        return board


class _ComputedField(ipywidgets.VBox):
    """A field whose value is worked out when it is asked for."""

    def __init__(self, read: Callable[[], Any], control: ipywidgets.Widget | None = None) -> None:
        super().__init__([] if control is None else [control])
        self._read = read
        set_shown(self, control is not None)

    @property
    def value(self) -> Any:
        return self._read()


def start_fields(
    settings: Mapping[str, Any], moves: MoveListBox | None
) -> dict[str, ipywidgets.Widget]:
    """The fields of the three settings that say where a game starts. They show as one choice."""
    starts = {
        gettext("An empty board"): None,
        gettext("Quick Start"): _QUICK,
        gettext("A Swedish board"): "swedish",
        gettext("An Icelandic board"): "icelandic",
    }
    if settings["position"]:
        starts[gettext("The position")] = settings["position"]
    if moves:
        starts[gettext("A list of moves")] = _LIST
    first = settings["position"] or settings["start"]
    if first is None and settings["quick_start"]:
        first = _QUICK
    choice = Choice(gettext("Start from"), starts, first)

    def start() -> str | None:
        return choice.value if choice.value in STARTS else None

    def is_quick() -> bool:
        if choice.value == _QUICK:
            return True
        # A program or a link may have asked for Quick Start on top of another start.
        return choice.value == first and bool(settings["quick_start"])

    def position() -> Board | None:
        if not (moves and choice.value == _LIST):
            return choice.value if isinstance(choice.value, Board) else None
        board = moves.read()
        if board.to_move is None:
            raise ValueError(gettext("That game is over, so it can only be reviewed."))
        return board

    fields = {
        "start": _ComputedField(start, choice),
        "quick_start": _ComputedField(is_quick),
        "position": _ComputedField(position, moves),
    }
    set_shown(fields["position"], False)
    choice.dropdown.observe(lambda _: set_shown(fields["position"], choice.value == _LIST), "index")
    return fields
