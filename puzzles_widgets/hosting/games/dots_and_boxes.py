"""The entry of Dots and Boxes in the table of games: the positions and puzzles in its links."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import puzzles_widgets as pw
from puzzles_widgets.dots_and_boxes import Board
from puzzles_widgets.dots_and_boxes.move_lists import split_position
from puzzles_widgets.dots_and_boxes.puzzles import puzzles
from puzzles_widgets.dots_and_boxes.starts import STARTS, starting_board
from puzzles_widgets.hosting.served_game import ServedGame, sample_match
from puzzles_widgets.language import translatable


@dataclass(frozen=True)
class _ServedDotsAndBoxes(ServedGame):
    """Dots and Boxes as a host offers it.

    A link's `position` is a list of moves, after "O." or "X." if it says who made the first. Its
    `puzzle` is a number, or "next" for where the browser left off.
    """

    def choices(self) -> dict[str, Sequence[str]]:
        return super().choices() | {"start": STARTS}

    def completed(self, options: dict[str, Any]) -> dict[str, Any]:
        if "puzzle" in options:
            if others := options.keys() - {"puzzle"}:
                raise ValueError(f"puzzle cannot go with {min(others)}.")
            number = _puzzle_number(options["puzzle"])
            return {"puzzle": "next" if number is None else str(number)}
        board = self._board(options)
        if "position" in options:
            if "start" in options or options.get("quick_start"):
                raise ValueError("position cannot go with start or quick_start.")
            first_mark, _ = split_position(options["position"])
            options = options | _options_for(board, first_mark)
        return super().completed(options)

    def open(self, match: pw.Match | None, **options: Any) -> "pw.GameWidget":
        if "puzzle" in options:
            course = pw.Puzzles(_puzzle_number(options["puzzle"]))
            if match:
                course.resume(match)
            return course
        board = self._board(options)
        first_mark, moves = split_position(options.pop("position", ""))
        is_new = match is None
        if board.to_move is None:  # There is nothing to play, but a game to review.
            match = match or pw.Match(self._game(options), moves=board.drawn)
        elif moves:
            options["position"] = board
        widget = super().open(match, **options)
        if is_new and first_mark not in ("", widget.match.players[0].mark):
            widget.resume(widget.match._with_marks_exchanged())
        return widget

    def options_for(self, match: pw.Match) -> dict[str, Any]:
        return _options_for(match.state, match.players[0].mark)

    def is_position(self, options: Mapping[str, Any]) -> bool:
        return "position" in options

    def is_set_up_as(self, match: pw.Match, asked: Mapping[str, str]) -> bool:
        is_quick = bool(match.settings.get("quick_start"))
        if is_quick != (asked.get("quick_start") == "True"):
            return False
        if is_quick:
            return match.settings.get("start") == asked.get("start")
        began = match.rewind(match.setup).state
        try:
            return bool(began == self._board({**asked, "rows": began.rows, "cols": began.cols}))
        except ValueError:  # Its board is too small.
            return False

    def is_full_game(self, match: Any) -> bool:
        start = match.settings.get("start")
        is_quick = bool(match.settings.get("quick_start"))
        return is_quick or self.is_set_up_as(match, {"start": start} if start else {})

    def _board(self, options: Mapping[str, Any]) -> Board:
        """The board that a link starts from, before any quick start."""
        game: Any = self._game(options)
        if "position" in options:
            _, moves = split_position(options["position"])
            return Board.from_moves(moves, game.rows, game.cols)
        return starting_board(options.get("start"), game.rows, game.cols)


def _options_for(board: Board, first_mark: str) -> dict[str, Any]:
    moves = "".join(filter(str.isalnum, board.to_moves()))  # A link has little room.
    position = ".".join(part for part in (first_mark, moves) if part)
    return {"rows": board.rows, "cols": board.cols, "position": position}


def _puzzle_number(text: str) -> int | None:
    """The number in a link's `puzzle`, or None for the next one."""
    if text.casefold() == "next":
        return None
    if text not in map(str, range(1, len(puzzles()) + 1)):
        raise ValueError(f"puzzle must be next, or a number from 1 to {len(puzzles())}.")
    return int(text)


DOTS_AND_BOXES = _ServedDotsAndBoxes(
    pw.DotsAndBoxesGame,
    "DotsAndBoxes",
    switches=["quick_start"],
    texts=["position", "puzzle"],
    export_options=["think_time", "names", "coordinates", "analysis"],
    tagline=translatable("Draw lines, close boxes, and beware the chains."),
    icon="dots-and-boxes.svg",
    sample=partial(sample_match, pw.DotsAndBoxesGame(3, 4), ["easy", "easy"], seed=3, moves=16),
    shortcuts={
        translatable("Solve puzzles"): {"puzzle": "next"},
        translatable("Small and easy"): {"rows": 3, "cols": 3, "opponent": "easy"},
        translatable("Expert"): {"opponent": "expert"},
        translatable("Two players"): {"opponent": "human"},
    },
    variant="{game.rows} × {game.cols}",
)
