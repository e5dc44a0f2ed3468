"""A game to step through, with a plot of the proven margin."""

import threading
from collections.abc import Callable
from dataclasses import replace
from html import escape

import ipywidgets

from puzzles_widgets.dots_and_boxes.picture import spoken, with_marked_line
from puzzles_widgets.dots_and_boxes.reviews import Mistake, Review, review_in_steps
from puzzles_widgets.drawing import Scene
from puzzles_widgets.engine import Match, Steps, steps_in_worker
from puzzles_widgets.language import gettext, ngettext
from puzzles_widgets.ui import Replay, set_shown

from .analysis_picture import margin_plot
from .moves_panel import MovesPanel


class ReviewPanel(Replay):
    """A replay of a finished game, which marks its mistakes as they are proven.

    Move n is the nth line drawn, set-up and all: the slider shows n once it is on the board.
    """

    def __init__(self, match: Match, link_to: Callable[[Match], str] | None = None) -> None:
        self._review: Review | None = None
        self._is_analysing = True
        self._plot = ipywidgets.HTML()
        self._verdict = ipywidgets.HTML()
        self._jump = ipywidgets.Button(description=gettext("Losing Move"), disabled=True)
        self._jump.on_click(lambda _: self._show_losing_move())
        self._moves = MovesPanel(link_to)
        self._show_moves = ipywidgets.Button(description=gettext("Moves"))
        self._show_moves.on_click(lambda _: self.toggle_moves())
        self._are_moves_shown = False
        self._verdict_lock = threading.Lock()
        super().__init__(match, index=len(match.moves))
        buttons = ipywidgets.HBox([self._jump, self._show_moves], _dom_classes=["pw-row"])
        row = ipywidgets.HBox([self._verdict, buttons], _dom_classes=["pw-beside"])
        self.children = [*self.children, self._plot, row, self._moves]

    def analyse(self, should_stop: Callable[[], bool]) -> Steps[None]:
        """Review the game, and show each result as it comes."""

        def is_unwanted() -> bool:
            return should_stop() or self.comm is None

        board = self.match.state
        given = len(self.match.start.drawn)
        setup = given + self.match.setup
        for found in steps_in_worker(review_in_steps, board, setup, should_stop=is_unwanted):
            if found:
                self._review = _renumbered(found, given)
                if found.exact_from == setup or is_unwanted():
                    break
                self.refresh()
            yield
        self._is_analysing = False
        self._give_verdict()
        self.refresh()

    def annotate(self, scene: Scene, index: int) -> Scene:
        """After a mistake, mark the line that was played and a better one."""
        # Progress goes out with the frames, and so no faster than they do.
        self._give_verdict()
        if self._are_moves_shown:
            self._moves.show(self.match.rewind(index))
        found = self._review
        self._plot.value = margin_plot(self.match, found.margins if found else {}, index)
        mistakes = found.mistakes if found else ()
        mistake = next((each for each in mistakes if _move_number(each) == index), None)
        if mistake is None:
            return scene
        scene = with_marked_line(scene, mistake.played, "accent")
        scene = with_marked_line(scene, mistake.better, "note")
        return replace(scene, caption=self._explain(mistake))

    def toggle_moves(self) -> None:
        self._are_moves_shown = not self._are_moves_shown
        set_shown(self._moves, self._are_moves_shown)
        self.refresh()

    def _show_losing_move(self) -> None:
        if self._review and (mistake := self._review.losing_move):
            self.index = _move_number(mistake)

    def _explain(self, mistake: Mistake) -> str:
        board = self.match.state
        player = self.match.players[mistake.seat]
        better = spoken(mistake.better, board.rows, board.cols)
        boxes = mistake.cost // 2  # a box that changes hands moves the margin by two
        if player.is_you:
            played = gettext("Move {number}: You drew the amber line.")
        else:
            played = gettext("Move {number}: {name} drew the amber line.")
        missed = ngettext(
            "The violet one, the {line}, was worth one more box.",
            "The violet one, the {line}, was worth {count} more boxes.",
            boxes,
        )
        words = f"{played} {missed}"
        return words.format(
            number=_move_number(mistake), name=player.shown_name, line=better, count=boxes
        )

    def _give_verdict(self) -> None:
        with self._verdict_lock:
            found = self._review
            if self._is_analysing:
                verdict = gettext("Analysing…") + " " + self._reach(found)
            else:
                verdict = self._conclusion(found)
            self._verdict.value = escape(verdict)
            self._jump.disabled = not (found and found.losing_move)

    def _conclusion(self, found: Review | None) -> str:
        reach = self._reach(found)
        if not found or not reach:
            return gettext("Nothing could be proven in the time.")
        if found.losing_move:
            loss = gettext("Move {number} lost the game.").format(
                number=_move_number(found.losing_move)
            )
        elif self.match.winner is None:
            return reach
        elif found.exact_from > self.match.setup:
            loss = gettext("The game was lost before that.")
        else:
            loss = gettext("The game was lost in its starting position.")
        return f"{reach} {loss}"

    def _reach(self, found: Review | None) -> str:
        """A sentence on how far back the analysis goes, or "" if it has proven nothing."""
        if found and found.exact_from == self.match.setup:
            return gettext("The analysis is exact for the whole game.")
        if found and found.exact_from < len(self.match.moves):
            words = gettext("The analysis is exact from move {number} on.")
            return words.format(number=found.exact_from + 1)
        return ""


def _renumbered(review: Review, given: int) -> Review:
    """A review by the match's moves, which leave out the lines that its start was given."""
    margins = {count - given: margin for count, margin in review.margins.items()}
    mistakes = tuple(replace(each, number=each.number - given) for each in review.mistakes)
    return Review(review.exact_from - given, margins, mistakes)


def _move_number(mistake: Mistake) -> int:
    return mistake.number + 1
