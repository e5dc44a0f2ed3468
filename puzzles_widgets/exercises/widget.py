"""The widget of one exercise."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from html import escape
from typing import Any

import ipywidgets
import traitlets

from puzzles_widgets.dots_and_boxes import Board, SolveTimeout
from puzzles_widgets.dots_and_boxes.picture import with_marked_line
from puzzles_widgets.drawing import Scene, Text, to_svg
from puzzles_widgets.engine import CHANCE, Bot, Game, Match, Pause, SaveError
from puzzles_widgets.engine.live.live_game import LiveGame
from puzzles_widgets.engine.live.snapshot import Phase, Snapshot
from puzzles_widgets.engine.saving import plain
from puzzles_widgets.engine.viewers import SHARED_SCREEN
from puzzles_widgets.language import gettext, speaking
from puzzles_widgets.language.current import checked_language
from puzzles_widgets.ui import Action, GameWidget
from puzzles_widgets.ui.board.layer import Frame

from .judges import AnswerKey, SolverJudge
from .live import LiveExercise
from .task import Goal, Task, is_shown, task_for

_SLOWER = 1.6  # than in a game, as the pupil is reading too


class Exercise(GameWidget):
    """A position that asks for the best move, and says at once whether it got it, and why.

    `position` is a Dots and Boxes Board, which the solver judges, or a Match of any game. With
    `goal="win"`, the pupil plays on to the end, against perfect play if the solver is the judge.

    `answers` are the right moves. Or else `judge(view, move)` returns True or False, or that and
    a reason. An `opponent`, which is a level or a bot, then makes the replies.
    """

    solved = traitlets.Bool(False, read_only=True, help="Whether any attempt was right.")
    attempts = traitlets.Int(0, read_only=True, help="The attempts judged until one was right.")
    revealed = traitlets.Bool(False, read_only=True, help="Whether Show Me came before that.")

    _counted_game = 0

    def __init__(
        self,
        position: Board | Match,
        prompt: str | None = None,
        *,
        goal: Goal = "move",
        answers: Any = None,
        judge: Callable[[Any, Any], Any] | None = None,
        opponent: Bot | str | None = None,
        language: str | None = None,
    ) -> None:
        # An exported page reads the arguments back from these.
        self._prompt, self._goal, self._judge, self._opponent = prompt, goal, judge, opponent
        with speaking(checked_language(language)):
            self._begin(task_for(position, prompt, goal, answers, judge, opponent), language)

    def _begin(self, task: Task, language: str | None) -> None:
        self._first_task = task
        super().__init__(task.start, language=language)
        self.add_class("pw-exercise")

    def try_again(self) -> None:
        """Go back to the position."""
        self._live.resume(self._task.start)

    def show_me(self) -> None:
        """Play the answer. That is no attempt, and solves nothing."""
        if (task := self._task).judge is None:
            raise RuntimeError("There is no answer to show: this exercise has no judge.")
        self._live.resume(task.attempt(task.start, is_shown=True))

    @property
    def feedback(self) -> str:
        """What the pupil is told of the attempt on show, or "" while it is not judged."""
        with speaking(self._language_spoken):
            _, headline, words = self._news(self.match)
        return f"{headline} {words}".strip() if headline else ""

    def new_game(self, *, seed: int | None = None, **changes: Any) -> None:
        """The same as `try_again`."""
        if changes or seed is not None:
            raise TypeError("An exercise has no settings to change. Make another.")
        self.try_again()

    def undo(self) -> None:
        raise RuntimeError("An exercise has no Undo. Call try_again().")

    @property
    def settings(self) -> Mapping[str, Any]:
        return {}

    def actions(self) -> list[Action]:
        def is_wrong(match: Match) -> bool:
            return is_shown(match) or self._look(match) == "wrong"

        def has_moved(match: Match) -> bool:
            return len(match.moves) > match.setup or self._was_failed

        def can_show(match: Match) -> bool:
            return self._task_of(match).judge is not None and not is_shown(match)

        again = gettext("Try Again")
        return [
            Action(again, self.try_again, shown=is_wrong, is_main=True),
            Action(again, self.try_again, shown=lambda m: not is_wrong(m), enabled=has_moved),
            Action(gettext("Show Me"), self.show_me, enabled=can_show, shown=self._has_judge),
        ]

    def pace(self, pauses: Sequence[Pause]) -> Sequence[Pause]:
        return [replace(each, seconds=each.seconds and each.seconds * _SLOWER) for each in pauses]

    def overlay(
        self, match: Match, scene: Scene, should_stop: Callable[[], bool]
    ) -> Iterator[Scene | None] | None:
        """Nothing to show: the solver only gets ready while the pupil thinks."""

        def solving(judge: SolverJudge) -> Iterator[None]:
            with suppress(SolveTimeout):
                yield from judge.prepare(match.state, should_stop)

        task = self._task_of(match)
        is_due = isinstance(task.judge, SolverJudge) and not task.has_ended(match)
        return solving(task.judge) if is_due else None  # type: ignore[arg-type]

    # The task

    @property
    def _task(self) -> Task:
        return self._task_of(self._live.now.match)

    def _task_of(self, match: Match) -> Task:
        return self._first_task

    def resume(self, match: Match, players: Sequence[Any] | None = None) -> None:
        """Go on with an attempt at this exercise."""
        if isinstance(match, Match) and not self._task_of(match).is_start_of(match):
            raise SaveError("This game does not begin with the exercise's position.")
        self._live.resume(match)

    def _has_judge(self, match: Match) -> bool:
        return self._task_of(match).judge is not None

    @property
    def _position(self) -> Match:
        return self._first_task.start

    @property
    def _answers(self) -> Any:
        judge = self._first_task.judge
        return [*map(plain, judge.moves)] if isinstance(judge, AnswerKey) else None

    # In place of a game's own parts

    def _make_live_game(self, game: Game, **keywords: Any) -> LiveGame:
        return LiveExercise(game, task_of=self._task_of, **keywords)

    def _make_heading(self) -> ipywidgets.Widget:
        self._note = ipywidgets.HTML(_dom_classes=["pw-verdict"])
        return self._note

    def _update_heading(self, snapshot: Snapshot) -> None:
        look, headline, words = self._news(_on_show(snapshot))
        lead = headline and f"<b>{escape(headline)}</b> "
        self._note.value = f'<p class="pw-{look}"><span dir="auto">{lead}{escape(words)}</span></p>'

    def _block_heading(self, is_blocked: bool) -> None:
        """The note has no controls."""

    def _frame_for(self, snapshot: Snapshot) -> Frame:
        frame, match = super()._frame_for(snapshot), _on_show(snapshot)
        look, task = self._look(match), self._task_of(match)
        if look == "asking" or snapshot.phase is Phase.FAILED:
            return frame
        if look == "right":
            status = gettext("Solved")
        elif snapshot.phase is Phase.OVER:
            status = gettext("Now you try") if look == "shown" else gettext("Not solved")
        else:
            status = gettext("Best play from here…") if task.is_played_out else gettext("Watch…")
        scene, number = frame.scene, _marked_move(task, match)
        if isinstance(match.state, Board) and number is not None:
            scene = with_marked_line(scene, match.moves[number], _COLOURS[look])
            scene = replace(scene, focus=frame.scene.focus)
        if snapshot.awaits_click:
            status = frame.status
        elif snapshot.phase is Phase.OVER:
            frame = replace(frame, chips=tuple(replace(c, is_active=False) for c in frame.chips))
        return replace(frame, scene=scene, status=status, thinking="", is_won=look == "right")

    def _show(self, snapshot: Snapshot) -> None:
        super()._show(snapshot)
        self._count(snapshot)

    def _count(self, snapshot: Snapshot) -> None:
        if self.solved:
            return
        look = self._look(_on_show(snapshot))
        with self.hold_trait_notifications():  # An observer of one may read the others.
            self.set_trait("revealed", self.revealed or look == "shown")
            if look in ("right", "wrong") and self._counted_game != snapshot.game_id:
                self._counted_game = snapshot.game_id
                self.set_trait("attempts", self.attempts + 1)
                self.set_trait("solved", look == "right")

    # Words and pictures

    def _look(self, match: Match) -> str:
        if (mark := self._task_of(match).mark(match)) is None:
            return "shown" if is_shown(match) else "asking"
        return "right" if mark.verdict.is_right else "wrong"

    def _news(self, match: Match) -> tuple[str, str, str]:
        """The look, headline and words of the note above the board."""
        task, look = self._task_of(match), self._look(match)
        if mark := task.mark(match):
            headline = gettext("Right!") if look == "right" else gettext("Not quite.")
            return look, headline, mark.verdict.reason or ("" if look == "right" else task.prompt)
        has_moved = len(match.moves) > match.setup
        if look == "asking":
            is_on_track = has_moved and task.is_played_out
            return (
                look,
                "",
                gettext("So far, so good. Play on, and win.") if is_on_track else task.prompt,
            )
        reason = task.verdict(match, match.setup).reason if has_moved else ""
        return look, gettext("Here is the answer."), reason

    def _svg(self) -> str:
        task = self._task
        with speaking(self._language_spoken):
            scene = SHARED_SCREEN.picture(task.start.game, task.start.state, task.start.players)
        size = max(scene.width, scene.height, 4) / 23
        letters = scene.width / size * 1.6
        height = size * 1.4 * (1 + len(task.prompt) // letters + task.prompt.count("\n")) + size
        words = Text(
            task.prompt, size, scene.height, scene.width - 2 * size, height - size / 2, size=size
        )
        return to_svg(replace(scene, height=scene.height + height, shapes=(*scene.shapes, words)))

    def __repr__(self) -> str:
        return f"<Exercise: {self._task.prompt}>"


_COLOURS = {"right": "first", "wrong": "second", "shown": "note"}


def _on_show(snapshot: Snapshot) -> Match:
    """The match as the board has it: during a bot's pause, that is without its move."""
    match = snapshot.match
    if snapshot.ply is None or snapshot.announced is snapshot.ply:
        return match
    return match.rewind(max(n for n, mover in enumerate(match.movers) if mover is not CHANCE))


def _marked_move(task: Task, match: Match) -> int | None:
    """The number of the move that the note speaks of."""
    if is_shown(match):
        return match.setup if len(match.moves) > match.setup else None
    return (mark := task.mark(match)) and mark.number
