"""The widget of the course of puzzles, whose progress the browser keeps."""

from collections.abc import Callable, Sequence
from functools import cached_property
from html import escape
from typing import Any

import ipywidgets
import traitlets

from puzzles_widgets.dots_and_boxes import DotsAndBoxesGame
from puzzles_widgets.dots_and_boxes.puzzles import puzzles
from puzzles_widgets.engine import Match, Option
from puzzles_widgets.engine.live.snapshot import Snapshot
from puzzles_widgets.language import gettext, in_this_language, speaking
from puzzles_widgets.language.current import checked_language
from puzzles_widgets.ui import Action
from puzzles_widgets.ui.browser import BrowserWidget, static
from puzzles_widgets.ui.controls import box, button
from puzzles_widgets.ui.dialogs import paragraphs

from .task import Task, match_at, task_for
from .widget import Exercise


class Puzzles(Exercise):
    """Dots and Boxes puzzles in rising order, each an exercise.

    It opens at puzzle number `start`, or else where this browser left off. `solved`, `attempts`
    and `revealed` are of the puzzle on show.
    """

    number = traitlets.Int(1, help="The puzzle on show, from 1.")
    progress = traitlets.Instance(frozenset, (), read_only=True, help="The numbers solved.")

    def __init__(self, start: int | None = None, *, language: str | None = None) -> None:
        self._start = None if start is None else _checked("start", start)
        self._is_chosen, self._is_kept = start is not None, True
        self._tasks: dict[int, Task] = {}
        self.number = self._number_on_show = start or 1
        self._language_spoken = checked_language(language)
        self._begin(self._task_at(self.number), language)
        self.observe(self._on_number, "number")

    def actions(self) -> list[Action]:
        def is_right(match: Match) -> bool:
            return self._look(match) == "right"

        def has_next(match: Match) -> bool:
            return self._next(self._number_of(match)) is not None

        def go_on() -> None:
            self.number = self._next(self.number) or self.number

        return [
            *super().actions(),
            Action(gettext("Skip"), go_on, shown=lambda m: has_next(m) and not is_right(m)),
            Action(
                gettext("Next"), go_on, shown=lambda m: has_next(m) and is_right(m), is_main=True
            ),
        ]

    def resume(self, match: Match, players: Sequence[Any] | None = None) -> None:
        super().resume(match)
        self._is_chosen = True

    # Which puzzle

    @traitlets.validate("number")
    def _check_number(self, proposal: traitlets.Bunch) -> int:
        return _checked("number", proposal.value)

    def _on_number(self, _: object) -> None:
        if self.number != self._number_of(self._live.now.match):
            self.resume(self._task_at(self.number).start)

    def _next(self, number: int) -> int | None:
        """The one after it, or after the last, the first that is not solved."""
        if number < len(puzzles()):
            return number + 1
        return next((n for n in range(1, number) if n not in self.progress), None)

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
        """For a match that is no puzzle's, any will do: `resume` refuses it."""
        return self._numbers.get((match.game, match.moves[: match.setup]), 1)

    @cached_property
    def _numbers(self) -> dict[Any, int]:
        boards = enumerate((puzzle.board for puzzle in puzzles()), start=1)
        return {(DotsAndBoxesGame(b.rows, b.cols), b.drawn): number for number, b in boards}

    # Progress

    def _count(self, snapshot: Snapshot) -> None:
        number = self._number_of(snapshot.match)
        is_another, self._number_on_show = number != self._number_on_show, number
        if is_another:
            with self.hold_trait_notifications():
                for name, value in ("solved", False), ("attempts", 0), ("revealed", False):
                    self.set_trait(name, value)
                if snapshot.game_id == self._live.now.game_id:
                    self.number = number
        super()._count(snapshot)
        self._is_chosen |= len(snapshot.match.moves) > snapshot.match.setup
        if is_another or (self.solved and number not in self.progress):
            self.set_trait("progress", self.progress | {number} if self.solved else self.progress)
            self._keep(last=puzzles()[number - 1].key)
        self._show_progress()

    def _hear(self, message: object) -> None:
        numbers = {puzzle.key: number for number, puzzle in enumerate(puzzles(), start=1)}
        match message:
            case {"kind": "kept", "solved": list(keys), **more}:
                known = {numbers[key] for key in numbers if key in keys}
                self.set_trait("progress", self.progress | known)
                if self.progress != known:
                    self._keep()
                if not self._is_chosen:
                    self._is_chosen, last = True, numbers.get(str(more.get("last")), 1)
                    later = [*range(last, len(numbers) + 1), *range(1, last)]
                    self.number = next((n for n in later if n not in self.progress), last)
            case {"kind": "kept" | "unkept"}:
                self._is_kept = False
        self._show_progress()

    def _keep(self, **more: str) -> None:
        self._keeper.post({"solved": [puzzles()[n - 1].key for n in sorted(self.progress)], **more})

    # The heading

    def _make_heading(self) -> ipywidgets.Widget:
        def explain() -> None:
            game = self.match.game
            rules = paragraphs(game.translated(game.how_to_play), self._surface.controls())
            self.show_dialog(gettext("How to Play"), rules)

        self._list = ipywidgets.Dropdown(description=gettext("Puzzle"))
        self._list.observe(self._on_pick, "index")
        self._tally = ipywidgets.HTML()
        self._ticked: frozenset[int] | None = None
        heading = box([], "pw-course")
        self._keeper = _Keeper(heading, in_this_language(self._hear))
        row = box([self._list, button(gettext("How to Play"), explain)], "pw-beside")
        heading.children = [row, self._tally, super()._make_heading(), self._keeper]
        return heading

    def _block_heading(self, is_blocked: bool) -> None:
        self._list.disabled = is_blocked

    def _on_pick(self, change: traitlets.Bunch) -> None:
        if change.new is not None:
            self.number = change.new + 1

    def _show_progress(self) -> None:
        progress, count = self.progress, len(puzzles())
        self._list.unobserve(self._on_pick, "index")
        with self._list.hold_sync():
            if progress != self._ticked:
                self._ticked = progress
                self._list.options = [
                    f"{number}. {gettext(puzzle.theme.title)}{' ✓' * (number in progress)}"
                    for number, puzzle in enumerate(puzzles(), start=1)
                ]
            self._list.index = self.number - 1
        self._list.observe(self._on_pick, "index")
        tally = gettext("Solved: {solved} of {count}").format(solved=len(progress), count=count)
        warning = "" if self._is_kept else gettext("This browser cannot keep your progress.")
        self._tally.value = (
            f'<div class="pw-progress"><progress aria-hidden="true" value="{len(progress)}" '
            f'max="{count}"></progress><span>{escape(tally)}</span></div>{escape(warning)}'
        )

    def __repr__(self) -> str:
        return "<Dots and Boxes puzzles>"


class _Keeper(BrowserWidget):
    """The kernel's half of progress.js."""

    _esm = static("link.js", "storage.js", "progress.js")

    def __init__(self, holder: ipywidgets.Box, hear: Callable[[object], None]) -> None:
        super().__init__(holder)
        self.on_msg(lambda _, message, __: hear(message))


def _checked(name: str, number: object) -> int:
    return Option(name, name, 1, len(puzzles())).check(number)
