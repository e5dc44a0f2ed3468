"""The widget of the course of puzzles, whose progress the browser keeps."""

from collections.abc import Sequence
from functools import cached_property
from html import escape
from typing import Any

import ipywidgets
import traitlets

from puzzles_widgets.dots_and_boxes import DotsAndBoxesGame
from puzzles_widgets.dots_and_boxes.puzzles import THEMES, puzzles
from puzzles_widgets.engine import Match, Option
from puzzles_widgets.engine.live.snapshot import Snapshot
from puzzles_widgets.language import gettext, in_this_language, speaking
from puzzles_widgets.language.current import checked_language
from puzzles_widgets.ui import Action
from puzzles_widgets.ui.browser import BrowserWidget, static
from puzzles_widgets.ui.controls import box, button
from puzzles_widgets.ui.menus import how_to_play
from puzzles_widgets.ui.messages import Message, NoStorage, StoredProgress

from .task import AttemptStatus, Task, match_at, task_for
from .widget import Exercise


class Puzzles(Exercise):
    """A widget with 120 Dots and Boxes puzzles in rising order, each an exercise.

    It opens at puzzle number `start`, or else where this browser left off. `start` may also be a
    theme, for its first puzzle that is not solved: "take", "safe", "least", "double-cross", "loop",
    "take-or-leave", "handout", "opening", "count" or "sacrifice". `language` is a tag such as "es".
    `solved`, `attempts` and `revealed` are of the puzzle on show.

    The browser keeps which are solved, for each site, so pupils who share a browser profile share
    that. It is in `localStorage` under `puzzles-widgets:puzzles`, as
    `{"version": 1, "solved": [key, …], "last": key}`. A key is made from the position, and not
    from its number.
    """

    number = traitlets.Int(1)
    """The puzzle on show, from 1. It can be set."""
    progress = traitlets.Instance(frozenset, (), read_only=True)
    """The numbers of the puzzles that are solved, as a read-only trait."""

    def __init__(self, start: int | str | None = None, *, language: str | None = None) -> None:
        self._start = start  # for an export
        self._first_choices = _numbers_for(start)
        # Until one is, the browser's progress chooses.
        self._is_puzzle_chosen = len(self._first_choices) == 1
        self._has_storage = True
        self._tasks: dict[int, Task] = {}
        self.number = self._first_choices[0] if self._first_choices else 1
        self._number_on_show = self.number
        self._language_spoken = checked_language(language)
        self._begin(self._task_at(self.number), language)
        self.observe(self._on_number, "number")

    def actions(self) -> list[Action]:
        def has_next(match: Match) -> bool:
            return self._next(self._number_of(match)) is not None

        def shows_skip(match: Match) -> bool:
            return has_next(match) and self._status(match) is not AttemptStatus.RIGHT

        def shows_next(match: Match) -> bool:
            return has_next(match) and self._status(match) is AttemptStatus.RIGHT

        def go_on() -> None:
            self.number = self._next(self.number) or self.number

        return [
            *super().actions(),
            Action(gettext("Skip"), go_on, shown=shows_skip),
            Action(gettext("Next"), go_on, shown=shows_next, is_main=True),
        ]

    def resume(self, match: Match, players: Sequence[Any] | None = None) -> None:
        """Go on with an attempt at any of the puzzles. Any other match raises SaveError."""
        super().resume(match)
        self._is_puzzle_chosen = True

    # Which puzzle

    @traitlets.validate("number")
    def _check_number(self, proposal: traitlets.Bunch) -> int:
        return _checked("number", proposal.value)

    def _on_number(self, _: object) -> None:
        if self.number != self._number_of(self._live.now.match):
            self.resume(self._task_at(self.number).start)

    def _next(self, number: int) -> int | None:
        """The puzzle that follows. After the last, that is the first that is not solved."""
        if number < len(puzzles()):
            return number + 1
        return self._first_unsolved(range(1, number))

    def _first_unsolved(self, numbers: Sequence[int]) -> int | None:
        return next((number for number in numbers if number not in self.progress), None)

    def _task_of(self, match: Match) -> Task:
        return self._task_at(self._number_of(match))

    def _task_at(self, number: int) -> Task:
        if number not in self._tasks:
            puzzle = puzzles()[number - 1]
            with speaking(self._language_spoken):
                prompt = gettext(puzzle.theme.prompt)
                if puzzle.goal == "win":
                    prompt += " " + gettext("Then play on, and win.")
                start = match_at(puzzle.board, coordinates=False)
                self._tasks[number] = task_for(start, prompt, puzzle.goal)
        return self._tasks[number]

    def _number_of(self, match: Match) -> int:
        """The puzzle that a match begins with. If none, 1 will do, as `resume` refuses it."""
        return self._numbers_by_start.get((match.game, match.moves[: match.setup]), 1)

    @cached_property
    def _numbers_by_start(self) -> dict[Any, int]:
        numbers = {}
        for number, puzzle in enumerate(puzzles(), start=1):
            board = puzzle.board
            numbers[DotsAndBoxesGame(board.rows, board.cols), board.drawn] = number
        return numbers

    # Progress

    def _update_traits(self, snapshot: Snapshot) -> None:
        match = snapshot.match
        number = self._number_of(match)
        is_another_puzzle = number != self._number_on_show
        self._number_on_show = number
        if is_another_puzzle:
            with self.hold_trait_notifications():
                self.set_trait("solved", False)
                self.set_trait("attempts", 0)
                self.set_trait("revealed", False)
                if snapshot.game_id == self._live.now.game_id:  # No later one has been asked for.
                    self.number = number
        super()._update_traits(snapshot)
        if len(match.moves) > match.setup:
            self._is_puzzle_chosen = True
        is_newly_solved = self.solved and number not in self.progress
        if is_newly_solved:
            self.set_trait("progress", self.progress | {number})
        if is_another_puzzle or is_newly_solved:
            self._store_progress(last=puzzles()[number - 1].key)
        self._show_progress()

    def _on_storage_message(self, message: Message) -> None:
        match message:
            case StoredProgress():
                self._merge_progress(message)
            case NoStorage():
                self._has_storage = False
        self._show_progress()

    def _merge_progress(self, stored: StoredProgress) -> None:
        """Add the browser's progress to ours, and ours to the browser's."""
        numbers = {puzzle.key: number for number, puzzle in enumerate(puzzles(), start=1)}
        solved = {numbers[key] for key in stored.solved if key in numbers}
        self.set_trait("progress", self.progress | solved)
        if self.progress != solved:
            self._store_progress()
        if not self._is_puzzle_chosen:
            self._is_puzzle_chosen = True
            last = numbers.get(stored.last or "", 1)
            from_the_last = [*range(last, len(numbers) + 1), *range(1, last)]
            choices = self._first_choices or from_the_last
            self.number = self._first_unsolved(choices) or choices[0]

    def _store_progress(self, **more: str) -> None:
        keys = [puzzles()[number - 1].key for number in sorted(self.progress)]
        self._storage.post({"solved": keys, **more})

    # The heading

    def _make_heading(self) -> ipywidgets.Widget:
        self._list = ipywidgets.Dropdown(description=gettext("Puzzle"))
        self._list.observe(self._on_pick, "index")
        self._ticked: frozenset[int] | None = None
        self._tally = ipywidgets.HTML()
        heading = box([], "pw-course")
        self._storage = _ProgressStorage(heading, in_this_language(self._on_storage_message))
        row = box([self._list, button(gettext("How to Play"), self._show_rules)], "pw-beside")
        heading.children = [row, self._tally, super()._make_heading(), self._storage]
        return heading

    def _block_heading(self, is_blocked: bool) -> None:
        self._list.disabled = is_blocked

    def _show_rules(self) -> None:
        self.show_dialog(gettext("How to Play"), how_to_play(self.match.game, self._surface))

    def _on_pick(self, change: traitlets.Bunch) -> None:
        if change.new is not None:
            self.number = change.new + 1

    def _show_progress(self) -> None:
        progress = self.progress
        self._list.unobserve(self._on_pick, "index")  # New options reset the index.
        with self._list.hold_sync():
            if progress != self._ticked:
                self._ticked = progress
                self._list.options = _titles(progress)
            self._list.index = self.number - 1
        self._list.observe(self._on_pick, "index")
        self._tally.value = _tally(len(progress), self._has_storage)

    def __repr__(self) -> str:
        return "<Dots and Boxes puzzles>"


class _ProgressStorage(BrowserWidget):
    """The Python half of ui/static/progress.js."""

    _esm = static("link.js", "storage.js", "progress.js")


def _titles(solved: frozenset[int]) -> list[str]:
    titles = []
    for number, puzzle in enumerate(puzzles(), start=1):
        tick = " ✓" if number in solved else ""
        titles.append(f"{number}. {gettext(puzzle.theme.title)}{tick}")
    return titles


def _tally(solved: int, has_storage: bool) -> str:
    """A bar of how many are solved, as HTML."""
    count = len(puzzles())
    words = gettext("Solved: {solved} of {count}").format(solved=solved, count=count)
    warning = "" if has_storage else gettext("This browser cannot keep your progress.")
    return (
        f'<div class="pw-progress"><progress aria-hidden="true" value="{solved}" '
        f'max="{count}"></progress><span>{escape(words)}</span></div>{escape(warning)}'
    )


def _numbers_for(start: object) -> list[int]:
    """The puzzles that `start` asks for: one, a theme's, or none in particular."""
    if start is None:
        return []
    if isinstance(start, str) and start in THEMES:
        numbered = enumerate(puzzles(), start=1)
        return [number for number, puzzle in numbered if puzzle.theme is THEMES[start]]
    return [_checked("start", start)]


def _checked(name: str, number: object) -> int:
    return Option(name, name, 1, len(puzzles())).check(number)
