"""The Dots and Boxes widget."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import ipywidgets

from puzzles_widgets.dots_and_boxes.analysis import hint, solve
from puzzles_widgets.dots_and_boxes.board import STARTS, Board, quick_start, starting_board
from puzzles_widgets.dots_and_boxes.game import DotsAndBoxesGame
from puzzles_widgets.dots_and_boxes.picture import with_marked_line
from puzzles_widgets.dots_and_boxes.solver.deadline import SolveTimeout
from puzzles_widgets.drawing import Scene
from puzzles_widgets.engine import Match, giving_way, steps_in_worker
from puzzles_widgets.language import gettext
from puzzles_widgets.ui import Action, GameWidget

from .analysis_picture import with_chains, with_values
from .moves_panel import MovesPanel
from .review_panel import ReviewPanel
from .start_fields import MoveListBox, start_fields

_SOLVE_SECONDS = 8
_MOST_LINES_TO_SOLVE = 150
_LEAST_BOXES_FOR_QUICK_START = 12


class DotsAndBoxes(GameWidget):
    """Dots and Boxes against a level, a bot function or `HUMAN`.

    `position` is a Board to start from, and sets the size. Or else `start` is "swedish", for a
    board with its border drawn, or "icelandic", for the left and bottom sides. `match` is a game to
    go on with: it brings the settings that are not given. `think_time` is 1 second by default.
    With `coordinates`, the board shows the letters and numbers that name its dots.
    `names` are the people's, the player's first. `language` is a tag such as "es".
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
        position: Board | None = None,
        quick_start: bool | None = None,
        analysis: bool = False,
        match: Match | None = None,
        coordinates: bool | None = None,
        names: Sequence[str] | None = None,
        language: str | None = None,
        start: str | None = None,
    ) -> None:
        settings = {
            "opponent": opponent,
            "opponent_starts": opponent_starts,
            "quick_start": bool(quick_start),
            "coordinates": bool(coordinates),
            **_starting_from(position, start),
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
        self._hint_for: Match | None = None
        self._awaits_hint = False
        self._list_box: MoveListBox | None = None
        self._moves_panel: MovesPanel | None = None
        self.observe(self._update_moves, "match")

    def new_game(self, *, seed: int | None = None, **changes: Any) -> None:
        start = changes.get("start")
        position = changes.get("position", None if start else self.settings["position"])
        own = _starting_from(position, start)
        is_resized = any(
            changes.get(side) not in (None, own.get(side)) for side in ("rows", "cols")
        )
        # A pasted list may tell its own size, which then outranks the dialog's.
        box = self._list_box
        is_pasted = "position" in changes and box is not None and position is box.board
        is_kept = position is not None and (is_pasted or not is_resized)
        changes |= own if is_kept else {"position": None}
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
        """Open the finished game for study."""
        if not self.match.is_over:
            raise RuntimeError("A game can be reviewed once it is over.")
        if self._panel and self._panel.comm and self._panel.match is self.match:
            return  # It is open already.
        self._show_review(self.match)

    def actions(self) -> list[Action]:
        def is_fresh(match: Match) -> bool:
            board = match.state
            is_big = board.rows * board.cols >= _LEAST_BOXES_FOR_QUICK_START
            has_begun = match.setup or len(match.moves) > 1
            return is_big and not (
                has_begun or any(match.players[m].is_person for m in match.movers)
            )

        def is_on_going(match: Match) -> bool:
            return not match.is_over

        return [
            *super().actions(),
            Action(gettext("Hint"), self.hint, shown=is_on_going, is_on=lambda: self._awaits_hint),
            Action(
                gettext("Analysis"),
                lambda: setattr(self, "analysis", not self.analysis),
                shown=is_on_going,
                is_on=lambda: self.analysis,
            ),
            Action(gettext("Quick Start"), lambda: self.new_game(quick_start=True), shown=is_fresh),
            Action(gettext("Review"), self.review, shown=lambda match: match.is_over),
            # It takes Quick Start's place, as a phone has no room for both.
            Action(
                gettext("Moves"),
                self._show_moves,
                shown=lambda match: not is_fresh(match),
                is_fair=True,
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
            self._hint_for, self._awaits_hint = match, False
        wants_hint = match is self._hint_for
        if match.is_over or not (wants_hint or self.analysis):
            return None
        return self._advice(match.state, scene, wants_hint, should_stop)

    def arrange(self, settings: Mapping[str, Any], seed: int) -> Match:
        coordinates = bool(settings["coordinates"])
        game = DotsAndBoxesGame(settings["rows"], settings["cols"], coordinates=coordinates)
        board = settings["position"] or starting_board(settings["start"], game.rows, game.cols)
        lines = (quick_start(board, seed) if settings["quick_start"] else board).drawn
        return Match(game, seed=seed, moves=giving_way(lines), setup=len(lines))

    def recall(self, match: Match) -> dict[str, Any]:
        is_quick = match.settings.get("quick_start") is True
        start = match.settings["start"] if match.settings.get("start") in STARTS else None
        is_position = match.setup and not (is_quick or start)
        position = match.rewind(match.setup).state if is_position else None
        own = {"start": start, "position": position, "quick_start": is_quick}
        return super().recall(match) | own

    def is_preference(self, name: str, chosen: Any, as_set: Any) -> bool:
        return name == "coordinates"

    def _show_moves(self) -> None:
        panel = self._moves_panel = MovesPanel(self.link_to)
        panel.show(self.match)
        self.show_dialog(gettext("Copy this game"), panel)

    def _update_moves(self, _: object) -> None:
        """A program may play on while the dialog is open."""
        if self._moves_panel and self._moves_panel.comm:
            self._moves_panel.show(self.match)

    def _review_list(self, moves: MoveListBox) -> None:
        """The game in play waits behind the review, and so does the dialog."""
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
            panel = self._panel = ReviewPanel(match, self.link_to)
            self.show_dialog(gettext("Review"), panel)
        self.in_background(panel.analyse)

    def _advice(
        self, board: Board, scene: Scene, wants_hint: bool, should_stop: Callable[[], bool]
    ) -> Iterator[Scene | None]:
        is_analysing, reason = self.analysis, ""
        if is_analysing:
            scene = with_chains(scene, board)
        if wants_hint:
            yield replace(scene, caption=gettext("Looking for a good line…"))
            advice = yield from steps_in_worker(hint, board, should_stop=should_stop)
            if advice is None:
                return
            scene, reason = with_marked_line(scene, advice.line, "note"), f"{advice.reason}\n"
        if not is_analysing:
            yield replace(scene, caption=reason.strip())
            return
        if len(board.moves()) <= _MOST_LINES_TO_SOLVE:
            yield replace(scene, caption=reason + gettext("Solving…"))
            with suppress(SolveTimeout):
                solving = steps_in_worker(solve, board, _SOLVE_SECONDS, should_stop=should_stop)
                if solution := (yield from solving):
                    yield with_values(scene, solution, reason)
                return
        too_early = gettext("Too early to solve: values show once proven.")
        yield replace(scene, caption=reason + too_early)


def _starting_from(position: object, start: str | None) -> dict[str, Any]:
    if position is None:
        return {"position": None, "start": start}
    if start is not None:
        raise ValueError("Give either a position or a start, not both.")
    if not isinstance(position, Board):
        raise TypeError(
            f"position must be a Board, such as Board.from_moves('a1-b1'), not {position!r}."
        )
    return {"position": position, "start": None, "rows": position.rows, "cols": position.cols}
