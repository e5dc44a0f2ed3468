"""The Dots and Boxes widget."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import ipywidgets

from puzzles_widgets.dots_and_boxes.analysis import hint, solve
from puzzles_widgets.dots_and_boxes.board import Board
from puzzles_widgets.dots_and_boxes.game import DotsAndBoxesGame
from puzzles_widgets.dots_and_boxes.move_lists import split_position
from puzzles_widgets.dots_and_boxes.picture import with_marked_line
from puzzles_widgets.dots_and_boxes.solver.deadline import SolveTimeout
from puzzles_widgets.dots_and_boxes.starts import STARTS, checked_start, quick_start, starting_board
from puzzles_widgets.drawing import Scene
from puzzles_widgets.engine import Match, giving_way, steps_in_worker
from puzzles_widgets.language import current_language, gettext
from puzzles_widgets.ui import Action, GameWidget

from .analysis_picture import with_chains, with_values
from .coach import Coach
from .moves_panel import MovesPanel
from .review_panel import ReviewPanel
from .start_fields import MoveListBox, start_fields

_SOLVE_SECONDS = 8
_MOST_LINES_TO_SOLVE = 150
_LEAST_BOXES_FOR_QUICK_START = 12


class DotsAndBoxes(GameWidget):
    """A widget that plays Dots and Boxes. A bad argument raises at once, and says what is allowed.

    - `rows`, `cols`: the size in boxes, each from 1 to 50.
    - `opponent`: "easy", "medium", "hard", "expert", a level between them such as "level-2",
      "adaptive" for one that follows the player, a bot function, or "human" for two at one screen.
    - `opponent_starts`: whether the opponent makes the first move.
    - `think_time`: the seconds that a bot is told it has for a move, by default 1.
    - `seed`: a whole number that fixes the random choices, in this game and those after it.
    - `position`: where to start, with the person to move. It is a `Board`, which sets the size, or
      a list of moves on `rows` by `cols` boxes, such as "a1-b1 b1-b2" or a link's `position`.
    - `start`: in place of `position`, "swedish" for a board with its whole border drawn, or
      "icelandic" for its left and bottom sides. A `Board` is taken as the `position`.
    - `quick_start`: whether to fill in most of the safe lines first. By default, no.
    - `analysis`: whether Analysis is on.
    - `coordinates`: whether to show the letters and numbers that name the dots. By default, no.
    - `match`: a game to go on with, such as a saved one. It brings its players and its settings,
      except for a setting that is given as well.
    - `names`: the people's names, the player's first, each of up to 100 characters.
    - `language`: a tag such as "es", for all that a player reads or hears. By default, English.

    It is a `GameWidget`, and has all of its members.
    """

    def __init__(
        self,
        rows: int = 5,
        cols: int = 5,
        opponent: Any = "medium",
        *,
        opponent_starts: bool = False,
        think_time: float | None = None,
        seed: int | None = None,
        position: Board | str | None = None,
        quick_start: bool | None = None,
        analysis: bool = False,
        match: Match | None = None,
        coordinates: bool | None = None,
        names: Sequence[str] | None = None,
        language: str | None = None,
        start: Board | str | None = None,
    ) -> None:
        _check_switches(quick_start=quick_start, analysis=analysis, coordinates=coordinates)
        settings = {
            "opponent": opponent,
            "opponent_starts": opponent_starts,
            "quick_start": bool(quick_start),
            "coordinates": bool(coordinates),
            **_starting_from(position, start, rows, cols),
        }
        game = DotsAndBoxesGame(rows, cols)
        if isinstance(match, Match) and isinstance(match.game, DotsAndBoxesGame):
            if coordinates is not None:
                match = match.with_game(replace(match.game, coordinates=bool(coordinates)))
            given = {"coordinates": coordinates, "quick_start": quick_start, "start": start}
            chosen = {name: settings[name] for name, value in given.items() if value is not None}
            match = match.with_settings(**chosen)
        super().__init__(
            game,
            match=match,
            seed=seed,
            think_time=think_time,
            settings=settings,
            names=names,
            language=language,
        )
        self._is_analysing = bool(analysis)
        self._panel: ReviewPanel | None = None
        self._coach = Coach(self.refresh)
        self._hint_for: Match | None = None
        """The match whose picture has a hint."""
        self._awaits_hint = False
        self._list_box: MoveListBox | None = None
        self._moves_panel: MovesPanel | None = None
        self.observe(self._update_moves, "match")

    def new_game(self, *, seed: int | None = None, **changes: Any) -> None:
        """Start a new game, with new values for any settings, as in `new_game(rows=4)`.

        The last game's `position` is kept, unless the size or the start is changed.
        """
        _check_switches(
            quick_start=changes.get("quick_start"), coordinates=changes.get("coordinates")
        )
        start = changes.get("start")
        position = changes.get("position", None if start else self.settings["position"])
        rows = changes.get("rows", self.settings["rows"])
        cols = changes.get("cols", self.settings["cols"])
        starting = _starting_from(position, start, rows, cols)
        if starting["position"] and self._keeps_position(starting["position"], changes):
            changes |= starting
        else:
            changes["position"] = None
            if start is not None:
                changes["start"] = starting["start"]
        self._awaits_hint = False
        super().new_game(seed=seed, **changes)

    def hint(self) -> None:
        """Mark a good line for the person to move, and say why. In a bot's turn, that waits."""
        self._awaits_hint = True
        self.refresh()

    @property
    def analysis(self) -> bool:
        """Whether the board shows chains, loops and, once they are proven, the lines' values."""
        return self._is_analysing

    @analysis.setter
    def analysis(self, is_on: bool) -> None:
        self._is_analysing = bool(is_on)
        self.refresh()

    def review(self) -> None:
        """Open the finished game for study, as Review does. Before then, it raises RuntimeError."""
        if not self.match.is_over:
            raise RuntimeError("A game can be reviewed once it is over.")
        if self._panel and self._panel.comm and self._panel.match is self.match:
            return  # It is open already.
        self._show_review(self.match)

    def actions(self) -> list[Action]:
        def is_on_going(match: Match) -> bool:
            return not match.is_over

        def toggle_analysis() -> None:
            self.analysis = not self.analysis

        return [
            *super().actions(),
            Action(gettext("Hint"), self.hint, shown=is_on_going, is_on=lambda: self._awaits_hint),
            Action(
                gettext("Analysis"),
                toggle_analysis,
                shown=is_on_going,
                is_on=lambda: self.analysis,
            ),
            Action(
                gettext("Quick Start"),
                lambda: self.new_game(quick_start=True),
                shown=_suits_quick_start,
            ),
            Action(gettext("Review"), self.review, shown=lambda match: match.is_over),
            # It takes Quick Start's place, as a phone has no room for both.
            Action(
                gettext("Moves"),
                self._show_moves,
                shown=lambda match: not _suits_quick_start(match),
                is_fair=True,
            ),
            Action(
                gettext("Practise"),
                self._show_puzzles,
                shown=lambda match: self._coach.lesson_of(match) is not None,
            ),
        ]

    def fields(self) -> dict[str, ipywidgets.Widget]:
        fields = super().fields()
        if not self.may_help:
            return fields | start_fields(self.settings, None)
        moves: MoveListBox = MoveListBox(
            size=lambda: (fields["rows"].value, fields["cols"].value),
            review=lambda: self._review_list(moves),
        )
        self._list_box = moves
        return fields | start_fields(self.settings, moves)

    def overlay(
        self, match: Match, scene: Scene, should_stop: Callable[[], bool]
    ) -> Iterator[Scene | None] | None:
        if self._awaits_hint:
            self._hint_for = match
            self._awaits_hint = False
        wants_hint = match is self._hint_for
        if match.is_over:
            return self._coach.scenes(match, scene, should_stop)
        if not (wants_hint or self.analysis):
            return None
        return self._advice(match.state, scene, wants_hint, should_stop)

    def arrange(self, settings: Mapping[str, Any], seed: int) -> Match:
        coordinates = bool(settings["coordinates"])
        game = DotsAndBoxesGame(settings["rows"], settings["cols"], coordinates=coordinates)
        board = settings["position"] or starting_board(settings["start"], game.rows, game.cols)
        if settings["quick_start"]:
            board = quick_start(board, seed)
        lines = board.drawn
        return Match(game, seed=seed, moves=giving_way(lines), setup=len(lines))

    def recall(self, match: Match) -> dict[str, Any]:
        is_quick = match.settings.get("quick_start") is True
        start = match.settings["start"] if match.settings.get("start") in STARTS else None
        is_position = _is_set_up(match) and not (is_quick or start)
        position = match.rewind(match.setup).state if is_position else None
        own = {"start": start, "position": position, "quick_start": is_quick}
        return super().recall(match) | own

    def is_preference(self, name: str, chosen: Any, as_set: Any) -> bool:
        return name == "coordinates"

    def _keeps_position(self, position: Board, changes: Mapping[str, Any]) -> bool:
        """Whether a new game with these changes starts from the position. A new size drops it."""
        box = self._list_box
        if "position" in changes and box is not None and position is box.board:
            return True  # A pasted list may tell its own size, which outranks the dialog's.
        keeps_rows = changes.get("rows") in (None, position.rows)
        keeps_cols = changes.get("cols") in (None, position.cols)
        return keeps_rows and keeps_cols

    def _show_puzzles(self) -> None:
        """Lay the puzzles on the lost game's lesson over it."""
        if lesson := self._coach.lesson_of(self.match):
            puzzles = DotsAndBoxesGame._puzzles_widget(lesson.theme, current_language())
            self.show_dialog(gettext("Practise"), puzzles)

    def _show_moves(self) -> None:
        self._moves_panel = MovesPanel(self.link_to)
        self._moves_panel.show(self.match)
        self.show_dialog(gettext("Copy this game"), self._moves_panel)

    def _update_moves(self, _: object) -> None:
        """Keep the Moves dialog up to date, as a program may play on while it is open."""
        if self._moves_panel and self._moves_panel.comm:
            self._moves_panel.show(self.match)

    def _review_list(self, moves: MoveListBox) -> None:
        """Review a pasted game. The game in play waits behind it, and so does the dialog."""
        try:
            board = moves.read()
        except ValueError as problem:
            self.show_problem(str(problem))
            return
        game = DotsAndBoxesGame(board.rows, board.cols, coordinates=True)
        match = Match(game, moves=giving_way(board.drawn))
        # The list may be this very game's, and a review solves it.
        self.give_help(gettext("Review"), lambda: self._show_review(match))

    def _show_review(self, match: Match) -> None:
        with self.speaking():
            panel = ReviewPanel(match, self.link_to)
            self._panel = panel
            self.show_dialog(gettext("Review"), panel)
        self.in_background(panel.analyse)

    def _advice(
        self, board: Board, scene: Scene, wants_hint: bool, should_stop: Callable[[], bool]
    ) -> Iterator[Scene | None]:
        """The scenes of a hint and of the analysis, each fuller than the last."""
        is_analysing = self.analysis
        reason = ""
        if is_analysing:
            scene = with_chains(scene, board)
        if wants_hint:
            yield replace(scene, caption=gettext("Looking for a good line…"))
            advice = yield from steps_in_worker(hint, board, should_stop=should_stop)
            if advice is None:
                return
            scene = with_marked_line(scene, advice.line, "note")
            reason = f"{advice.reason}\n"
        if not is_analysing:
            yield replace(scene, caption=reason.strip())
            return
        if len(board.moves()) <= _MOST_LINES_TO_SOLVE:
            yield replace(scene, caption=reason + gettext("Solving…"))
            with suppress(SolveTimeout):
                solution = yield from steps_in_worker(
                    solve, board, _SOLVE_SECONDS, should_stop=should_stop
                )
                if solution:
                    yield with_values(scene, solution, reason)
                return
        too_early = gettext("Too early to solve: values show once proven.")
        yield replace(scene, caption=reason + too_early)


def _is_set_up(match: Match) -> bool:
    """Whether play began with some lines drawn."""
    return bool(match.setup or match.start.drawn)


def _suits_quick_start(match: Match) -> bool:
    """Whether the board is big enough, and holds nothing but a bot's first line."""
    board = match.state
    if board.rows * board.cols < _LEAST_BOXES_FOR_QUICK_START:
        return False
    if _is_set_up(match) or len(match.moves) > 1:
        return False
    return not any(match.players[seat].is_person for seat in match.movers)


def _check_switches(**switches: object) -> None:
    """Refuse text, as a link's "no" would count as true."""
    for name, value in switches.items():
        if isinstance(value, str):
            raise TypeError(f"{name} must be True or False, not {value!r}.")


def _starting_from(position: object, start: object, rows: int, cols: int) -> dict[str, Any]:
    """The settings that say where a game starts. `rows` and `cols` are for a list of moves."""
    if position is None and isinstance(start, Board):
        return _starting_from(start, None, rows, cols)
    if position is None:
        return {"position": None, "start": checked_start(start)}
    if start is not None:
        raise ValueError("Give either a position or a start, not both.")
    if isinstance(position, str):
        _, moves = split_position(position)
        position = Board.from_moves(moves, rows, cols)
    if not isinstance(position, Board):
        raise TypeError(
            f"position must be a Board, or moves such as 'a1-b1 b1-b2', not {position!r}."
        )
    return {"position": position, "start": None, "rows": position.rows, "cols": position.cols}
