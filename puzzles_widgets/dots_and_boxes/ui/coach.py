"""What a person is told after losing to a level: which move was wrong, and what to practise."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from puzzles_widgets.dots_and_boxes.board import Board
from puzzles_widgets.dots_and_boxes.lessons import Lesson, lesson_from
from puzzles_widgets.dots_and_boxes.puzzles import THEMES
from puzzles_widgets.drawing import Scene
from puzzles_widgets.engine import Match, steps_in_worker
from puzzles_widgets.language import gettext, ngettext


class Coach:
    """Looks once for the lesson of a lost game, and calls `on_found` if it has one."""

    def __init__(self, on_found: Callable[[], None]) -> None:
        self._on_found = on_found
        self._lesson: Lesson | None = None
        self._studied: Board | None = None
        """The end of the game that `_lesson` is from."""

    def lesson_of(self, match: Match) -> Lesson | None:
        return self._lesson if match.state is self._studied else None

    def scenes(
        self, match: Match, scene: Scene, should_stop: Callable[[], bool]
    ) -> Iterator[Scene | None] | None:
        """The overlay of a finished game."""
        if lesson := self.lesson_of(match):
            return iter([replace(scene, caption=_caption(lesson, match))])
        if match.winner is None or match.state is self._studied:
            return None
        loser = 1 - match.winner
        if match.players[match.winner].level and match.players[loser].is_person:
            return self._study(match, loser, should_stop)
        return None

    def _study(self, match: Match, seat: int, should_stop: Callable[[], bool]) -> Iterator[None]:
        setup = len(match.start.drawn) + match.setup
        lesson = yield from steps_in_worker(
            lesson_from, match.state, setup, seat, should_stop=should_stop
        )
        if should_stop():
            return
        self._lesson = lesson
        self._studied = match.state
        if lesson:
            self._on_found()


def _caption(lesson: Lesson, match: Match) -> str:
    number = lesson.mistake.number - len(match.start.drawn) + 1  # as a review counts them
    boxes = lesson.mistake.cost // 2
    if lesson.lost_the_game:
        mistake = gettext("Move {number} lost the game.")
    else:
        mistake = ngettext(
            "Move {number} cost one box.", "Move {number} cost {count} boxes.", boxes
        )
    practice = gettext("Puzzles to practise: {theme}")
    theme = gettext(THEMES[lesson.theme].title)
    return f"{mistake}\n{practice}".format(number=number, count=boxes, theme=theme)
