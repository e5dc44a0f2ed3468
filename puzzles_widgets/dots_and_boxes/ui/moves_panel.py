"""A game's moves to take away: as a list and, on a served page, as a link."""

from collections.abc import Callable
from html import escape

import ipywidgets

from puzzles_widgets.dots_and_boxes.move_lists import numbered
from puzzles_widgets.engine import Match
from puzzles_widgets.language import gettext


class MovesPanel(ipywidgets.HTML):
    """A match's moves and its link, each with a Copy button that the page answers by itself."""

    def __init__(self, link_to: Callable[[Match], str] | None) -> None:
        super().__init__(_dom_classes=["pw-to-copy"])
        self._link_to = link_to

    def show(self, match: Match) -> None:
        board = match.state
        moves = numbered(board.to_moves(), board.rows, board.cols)
        html = _to_copy(gettext("Moves"), moves, lines=4)
        if self._link_to:
            try:
                html += _to_copy(gettext("A link to this position"), self._link_to(match), lines=2)
            except ValueError as problem:
                html += f"<p>{escape(str(problem))}</p>"
        self.value = html


def _to_copy(label: str, text: str, lines: int) -> str:
    label = escape(label)
    return (
        f'<div class="pw-copy"><span>{label}</span>'
        f'<textarea readonly rows="{lines}" aria-label="{label}">{escape(text)}</textarea>'
        f'<button class="jupyter-button">{escape(gettext("Copy"))}</button></div>'
    )
