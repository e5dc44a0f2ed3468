"""Dots and Boxes as a `Game`: its options, its picture, its levels and its announcements."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import astuple, dataclass, field
from functools import lru_cache
from random import Random
from typing import Any, ClassVar

from puzzles_widgets.drawing import Scene
from puzzles_widgets.engine import Bot, Game, Pause, Player, Step, option
from puzzles_widgets.language import gettext, translatable

from .board import Board, draw_board
from .grid import MAX_SIZE, Line, grid
from .levels import LEVELS
from .picture import spoken, with_marked_line

# Each line of a run shows for less time than the last, so any turn takes under three seconds.
_FIRST_SECONDS = 0.5
_SPEED_UP = 0.82
_TOO_BRIEF_TO_SEE = 0.04

_empty_board = lru_cache(maxsize=8)(Board)
_OWNED_BY = tuple(bytes(owner == seat for owner in range(256)) for seat in (0, 1))
"""For each seat, a table with which `bytes.translate` marks its boxes."""

# By the number of boxes that the line completes.
_YOU_DRAW = (
    # Translators: {line} is a line's name, such as "top side of row 1, column 2".
    translatable("You draw the {line}."),
    translatable("You draw the {line}, and a box is complete."),
    translatable("You draw the {line}, and two boxes are complete."),
)
_ANOTHER_DRAWS = (
    translatable("{name} draws the {line}."),
    translatable("{name} draws the {line}, and a box is complete."),
    translatable("{name} draws the {line}, and two boxes are complete."),
)


@dataclass(frozen=True)
class DotsAndBoxesGame(Game):
    """The rules of Dots and Boxes, for matches, tournaments and environments.

    Its state is a `Board`, and its moves are `Line`s. Its levels are "easy", "medium", "hard" and
    "expert", with others between them that are named for their place, such as "level-2". No level
    reads a clock: the expert turns each of its seconds into 520,000 positions, so a seed gives the
    same game on any machine.
    """

    title: ClassVar[str] = translatable("Dots and Boxes")
    how_to_play: ClassVar[str] = translatable(
        "Take turns to draw a line between two neighbouring dots. Click between them, click "
        "one and then the other, or drag from one to the other.\n\n"
        "Draw the fourth side of a box and it is yours, and you must move again. When every line "
        "is drawn, whoever has more boxes wins.\n\n"
        "Try not to draw the third side of a box: it hands that box over, and often a whole chain."
    )
    shows_scores: ClassVar[bool] = True
    usual_level: ClassVar[str] = "medium"
    _puzzles_widget: ClassVar[Callable[..., Any]]
    """Makes a `Puzzles`. The package sets it, as that widget is built on this game."""

    rows: int = option(5, 1, MAX_SIZE, label=translatable("Rows"))
    """The height in boxes, from 1 to 50."""
    cols: int = option(5, 1, MAX_SIZE, label=translatable("Columns"))
    """The width in boxes, from 1 to 50."""
    coordinates: bool = field(default=False, kw_only=True, compare=False, repr=False)
    """Whether the picture has the letters and numbers that name its dots."""

    def start(self, rng: Random) -> Board:
        return _empty_board(self.rows, self.cols)

    def check_start(self, state: Board) -> None:
        if (state.rows, state.cols) != (self.rows, self.cols):
            raise ValueError(
                f"start is a {state.rows}x{state.cols} board, but the game is "
                f"{self.rows}x{self.cols}. Give DotsAndBoxesGame the board's rows and cols."
            )
        board = _empty_board(self.rows, self.cols)
        for line in state.drawn:
            board = board.play(line)
        if repr(astuple(board)) != repr(astuple(state)):  # As text, 2.0 is not 2.
            raise ValueError("start is not the board that its lines lead to.")

    def draw(self, view: Board, players: Sequence[Player]) -> Scene:
        return draw_board(view, players, coordinates=self.coordinates)

    def bots(self) -> Mapping[str, Bot]:
        return LEVELS

    def describe(self, step: Step, players: Sequence[Player]) -> str:
        player = players[step.seat]
        taken = step.after.scores[step.seat] - step.before.scores[step.seat]
        sentences = _YOU_DRAW if player.is_you else _ANOTHER_DRAWS
        words = gettext(sentences[taken])
        return words.format(name=player.shown_name, line=spoken(step.move, self.rows, self.cols))

    @classmethod
    def translated(cls, text: str) -> str:
        return gettext(text)

    def pauses(self, step: Step, players: Sequence[Player]) -> Sequence[Pause]:
        seconds = _FIRST_SECONDS * _SPEED_UP**step.run
        if players[step.seat].is_person or seconds < _TOO_BRIEF_TO_SEE:
            return ()
        scene = with_marked_line(self.draw(step.before, players), step.move)
        return (Pause(seconds, scene),)

    def rl_moves(self) -> Sequence[Line]:
        """The horizontal lines row by row, and then the vertical ones."""
        return grid(self.rows, self.cols).lines

    def rl_observation(self, view: Board, seat: int) -> Sequence[int]:
        """Which lines are not yet drawn, which boxes are the seat's, and which are the other's."""
        mine = view._owners.translate(_OWNED_BY[seat])
        theirs = view._owners.translate(_OWNED_BY[1 - seat])
        return view._open + mine + theirs

    def _rl_mask(self, view: Board) -> bytes:
        """1 for each of `rl_moves` that is legal. It spares an environment a third of its time."""
        return view._open

    def to_record(self) -> dict[str, Any]:
        record = super().to_record()
        if not self.coordinates:
            del record["coordinates"]
        return record
