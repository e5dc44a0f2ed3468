"""The widget of one exercise."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import ipywidgets
import traitlets

from puzzles_widgets.dots_and_boxes import Board, SolveTimeout
from puzzles_widgets.drawing import Scene, to_svg
from puzzles_widgets.engine import Bot, Game, Match, Pause, SaveError
from puzzles_widgets.engine.live.live_game import LiveGame
from puzzles_widgets.engine.live.snapshot import Snapshot
from puzzles_widgets.engine.saving import plain
from puzzles_widgets.engine.viewers import SHARED_SCREEN
from puzzles_widgets.language import gettext, speaking
from puzzles_widgets.language.current import checked_language
from puzzles_widgets.ui import Action, GameWidget
from puzzles_widgets.ui.board.layer import Frame

from .answer_cell import answer_from
from .hand_in import HandIn, hand_in_named
from .judges import AnswerKey, SolverJudge
from .live import LiveExercise
from .presentation import attempt_frame, match_on_show, note_for, with_prompt
from .task import AttemptStatus, Goal, Task, is_shown, task_for

_SLOWER = 1.6  # than in a game, as the pupil is reading too


class Exercise(GameWidget):
    """A widget that asks for the best move in a position, and says at once if it got it, and why.

    - `position`: a Dots and Boxes Board, or a Match of any game. The pupil has the side that is to
      move. On a Board that side is O, and a Match's seats keep their marks.
    - `prompt`: the question. By default it asks for the best move, or for a win.
    - `goal`: with "move", the pupil makes one move. With "win", they play to the end, and are
      wrong at the first move that the judge rejects.
    - `answers`: the right move, or a list of them, for the goal "move". A line may be given by its
      name, such as "a1-b1".
    - `judge`: in place of `answers`, a function of the pupil's view and move. It returns True or
      False, or a pair of that and the reason. Show Me plays the first move that it accepts.
    - `opponent`: a level or a bot. It refutes a wrong move with one turn of its own. With the goal
      "win" it is the one to beat, by default the game's strongest level.
    - `language`: a tag such as "es", for all but your own words.
    - `hand_in`: a name such as "question-1", which no other exercise in the notebook has. The
      answer is then kept in a cell under the exercise's own. A deal or dice need a seed.

    In Dots and Boxes with none of `answers`, `judge` and `opponent`, the solver judges and replies.
    A wrong line is told how many boxes it costs, and the game is then played out perfectly. A
    position that is not solved in 30 seconds raises ValueError, as does a "win" that cannot be won.

    Otherwise, with the goal "win" and no judge, only the result counts, and there is no Show Me.
    Dice fall the same way in every attempt. There is no Hint, Analysis or Undo.

    `solved`, `attempts` and `revealed` are read-only traits, so `observe` works. Without
    `hand_in` they live in the kernel, and running the cell again starts afresh.
    """

    solved = traitlets.Bool(False, read_only=True)
    """Whether any attempt was right. It then stays true."""
    attempts = traitlets.Int(0, read_only=True)
    """How many attempts were judged, up to the first right one."""
    revealed = traitlets.Bool(False, read_only=True)
    """Whether Show Me was pressed before the exercise was solved."""

    _last_judged_game_id = 0
    _hand_in: HandIn | None = None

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
        hand_in: str | None = None,
    ) -> None:
        # An export reads the arguments back from these, and from `_position` and `_answers`.
        self._prompt = prompt
        self._goal = goal
        self._judge = judge
        self._opponent = opponent
        with speaking(checked_language(language)):
            task = task_for(position, prompt, goal, answers, judge, opponent)
            if hand_in is not None:
                self._hand_in = HandIn(hand_in, task)
            self._begin(task, language)
            if self._hand_in:
                self._hand_in.attach(self)

    def _begin(self, task: Task, language: str | None) -> None:
        """The rest of `__init__`, for Puzzles too."""
        self._first_task = task
        super().__init__(task.start, language=language)
        self.add_class("pw-exercise")

    def try_again(self) -> None:
        """Go back to the position, as Try Again does."""
        self._live.resume(self._task.start)

    def show_me(self) -> None:
        """Play the answer, as Show Me does. That is no attempt, and solves nothing."""
        task = self._task
        if task.judge is None:
            raise RuntimeError("There is no answer to show: this exercise has no judge.")
        self._live.resume(task.attempt(task.start, is_shown=True))

    @staticmethod
    def restore(name: str, **answer: Any) -> None:
        """Give the exercise with `hand_in=name` its answer back. Its answer's cell calls this.

        The moves are judged again. An answer that is damaged, or is to another question, raises
        ValueError. One that has got no further than the exercise has changes nothing.
        """
        try:
            hand_in_named(name).on_cell_run(answer_from(answer))
        except ValueError as error:
            raise ValueError(f"The answer to {name} cannot be used. {error}") from None

    @property
    def feedback(self) -> str:
        """What the pupil is told of the attempt on show, or "" while it is not judged."""
        with speaking(self._language_spoken):
            note = note_for(self._task_of(self.match), self.match)
        return f"{note.headline} {note.words}".strip() if note.headline else ""

    def new_game(self, *, seed: int | None = None, **changes: Any) -> None:
        """The same as `try_again`."""
        if changes or seed is not None:
            raise TypeError("An exercise has no settings to change. Make another.")
        self.try_again()

    def resume(self, match: Match, players: Sequence[Any] | None = None) -> None:
        """Go on with an attempt at this exercise. Any other match raises SaveError."""
        if isinstance(match, Match) and not self._task_of(match).is_start_of(match):
            raise SaveError("This game does not begin with the exercise's position.")
        self._live.resume(match)

    def undo(self) -> None:
        """Raise RuntimeError, as an exercise has no Undo."""
        raise RuntimeError("An exercise has no Undo. Call try_again().")

    @property
    def settings(self) -> Mapping[str, Any]:
        """An exercise has none."""
        return {}

    def actions(self) -> list[Action]:
        def must_try_again(match: Match) -> bool:
            return self._status(match) in (AttemptStatus.WRONG, AttemptStatus.SHOWN)

        def has_moved(match: Match) -> bool:
            return len(match.moves) > match.setup or self._notice.has_game_failed

        def has_judge(match: Match) -> bool:
            return self._task_of(match).judge is not None

        def can_show(match: Match) -> bool:
            return has_judge(match) and not is_shown(match)

        again = gettext("Try Again")
        return [
            Action(again, self.try_again, shown=must_try_again, is_main=True),
            Action(
                again,
                self.try_again,
                shown=lambda match: not must_try_again(match),
                enabled=has_moved,
            ),
            Action(gettext("Show Me"), self.show_me, shown=has_judge, enabled=can_show),
        ]

    def pace(self, pauses: Sequence[Pause]) -> Sequence[Pause]:
        return [
            pause if pause.seconds is None else replace(pause, seconds=pause.seconds * _SLOWER)
            for pause in pauses
        ]

    def overlay(
        self, match: Match, scene: Scene, should_stop: Callable[[], bool]
    ) -> Iterator[Scene | None] | None:
        """Show nothing, but let the solver get ready while the pupil thinks."""

        def solving(judge: SolverJudge) -> Iterator[None]:
            with suppress(SolveTimeout):
                yield from judge.prepare(match.state, should_stop)

        task = self._task_of(match)
        if isinstance(task.judge, SolverJudge) and not task.has_ended(match):
            return solving(task.judge)
        return None

    # The task

    @property
    def _task(self) -> Task:
        return self._task_of(self._live.now.match)

    def _task_of(self, match: Match) -> Task:
        """The task that a match is an attempt at. Only Puzzles has more than one."""
        return self._first_task

    def _status(self, match: Match) -> AttemptStatus:
        return self._task_of(match).status(match)

    @property
    def _position(self) -> Match:
        return self._first_task.start

    @property
    def _answers(self) -> Any:
        judge = self._first_task.judge
        return [plain(move) for move in judge.moves] if isinstance(judge, AnswerKey) else None

    # In place of a game's own parts

    def _make_live_game(self, game: Game, **keywords: Any) -> LiveGame:
        return LiveExercise(game, task_of=self._task_of, **keywords)

    def _make_heading(self) -> ipywidgets.Widget:
        self._note = ipywidgets.HTML(_dom_classes=["pw-verdict"])
        return self._note

    def _update_heading(self, snapshot: Snapshot) -> None:
        match = match_on_show(snapshot)
        self._note.value = note_for(self._task_of(match), match).as_html()

    def _block_heading(self, is_blocked: bool) -> None:
        """Do nothing, as the note has no controls."""

    def _frame_for(self, snapshot: Snapshot) -> Frame:
        frame = super()._frame_for(snapshot)
        return attempt_frame(frame, snapshot, self._task_of(snapshot.match))

    def _show(self, snapshot: Snapshot) -> None:
        super()._show(snapshot)
        self._update_traits(snapshot)
        if self._hand_in:
            self._hand_in.follow(snapshot)

    def _update_traits(self, snapshot: Snapshot) -> None:
        """Bring `solved`, `attempts` and `revealed` up to date."""
        if self.solved:
            return
        status = self._status(match_on_show(snapshot))
        is_judged = status in (AttemptStatus.RIGHT, AttemptStatus.WRONG)
        with self.hold_trait_notifications():  # An observer of one may read the others.
            if status is AttemptStatus.SHOWN:
                self.set_trait("revealed", True)
            if is_judged and snapshot.game_id != self._last_judged_game_id:
                self._last_judged_game_id = snapshot.game_id
                self.set_trait("attempts", self.attempts + 1)
                self.set_trait("solved", status is AttemptStatus.RIGHT)

    def _svg(self) -> str:
        task = self._task
        with speaking(self._language_spoken):
            scene = SHARED_SCREEN.picture(task.start.game, task.start.state, task.start.players)
        return to_svg(with_prompt(scene, task.prompt))

    def __repr__(self) -> str:
        return f"<Exercise: {self._task.prompt}>"
