"""Handing in: an exercise's answer goes into a cell of the notebook, and comes back from it."""

import re
from weakref import WeakValueDictionary

import traitlets
from IPython import get_ipython

from puzzles_widgets.engine import IllegalMoveError, Match
from puzzles_widgets.engine.live.snapshot import Snapshot
from puzzles_widgets.engine.saving import plain, read_move
from puzzles_widgets.language import gettext, isolated
from puzzles_widgets.ui import GameWidget
from puzzles_widgets.ui.browser import BrowserWidget, static
from puzzles_widgets.ui.controls import Notice, box, text_label
from puzzles_widgets.ui.messages import AnswerCell, Message

from .answer_cell import HEADING, Answer, question_of, read_cell, without_answer, write_cell
from .presentation import match_on_show
from .task import AttemptStatus, Task

_latest_by_name: WeakValueDictionary[str, "HandIn"] = WeakValueDictionary()


class HandIn:
    """The keeper of one exercise's answer, and the `footer` that says where that is.

    The footer goes by what the page reports of the cell, and never by what was sent to it.
    """

    def __init__(self, name: str, task: Task) -> None:
        if not isinstance(name, str) or not re.fullmatch(r"[\w.-]+", name):
            raise ValueError(f'hand_in must be a name such as "question-1", not {name!r}.')
        self._name = name
        self._task = task
        self._answer = Answer(question_of(task))
        self._last_game_id = 0
        self._is_write_due = False
        self._is_writing = False

        self._cell: AnswerCell | None = None  # None where the page cannot reach the notebook
        self._answer_in_cell: Answer | None = None
        self._problem = ""  # why the cell's answer cannot be used
        self._answer_last_run: Answer | None = None

    def attach(self, exercise: GameWidget) -> None:
        """Add the footer to the exercise, and take over the name from any earlier exercise."""
        self._exercise = exercise
        # Clicks, reports and cells may each come on a thread of their own.
        self._lock = exercise._live_game._outbox.delivery_lock
        self._notice = Notice()
        rules = gettext("Your first right answer counts. Tries and Show Me are recorded.")
        footer = box([], "pw-hand-in")
        self._page = _NotebookLink(
            footer, self._on_report, cell_id=_running_cell_id(), prefix=HEADING, name=self._name
        )
        footer.children = [self._notice, text_label(rules), self._page]
        exercise.children += (footer,)
        earlier = _latest_by_name.get(self._name)
        _latest_by_name[self._name] = self
        if earlier:
            earlier._update_footer()
        self._update_footer()

    # From the board to the cell

    def follow(self, snapshot: Snapshot) -> None:
        """Keep an attempt once it is judged or shown. The exercise has counted it already."""
        match = match_on_show(snapshot)
        is_undecided = self._task.status(match) is AttemptStatus.UNDECIDED
        if is_undecided or snapshot.game_id == self._last_game_id:
            return
        self._last_game_id = snapshot.game_id
        exercise = self._exercise
        moves = self._answer.moves
        if exercise.attempts > self._answer.attempts:
            moves = plain(match.moves[match.setup :])
        self._answer = Answer(self._answer.question, exercise.attempts, exercise.revealed, moves)
        self._is_write_due = True
        self._write_if_due()
        self._update_footer()

    def _write_if_due(self) -> None:
        if self._answer_in_cell == self._answer:
            self._is_write_due = False
        if self._is_write_due and self._cell and self._has_its_name:
            earlier = self._cell.text if self._problem else without_answer(self._cell.text)
            self._page.post({"text": write_cell(self._name, self._answer, earlier)})
            self._is_write_due = False
            self._is_writing = True

    # From the cell to the board

    def on_cell_run(self, answer: Answer) -> None:
        with self._lock:
            self._restore(answer)
            self._answer_last_run = answer
            self._update_footer()

    def _on_report(self, cell: Message) -> None:
        if not isinstance(cell, AnswerCell) or not self._has_its_name:
            return
        with self._lock:
            self._cell = cell
            self._is_writing = False
            self._problem = ""
            try:
                self._answer_in_cell = read_cell(cell.text, self._name)
                if self._answer_in_cell:
                    self._restore(self._answer_in_cell)
            except Exception as error:  # A judge may raise anything.
                self._answer_in_cell = None
                self._problem = str(error) or repr(error)
            self._write_if_due()
            self._update_footer()

    def _restore(self, answer: Answer) -> None:
        """Judge an answer, and put it on the board if it has got further than the one there."""
        exercise = self._exercise
        with exercise.speaking():
            match = self._replayed(answer)
            mark = self._task.mark(match)
        is_right = mark is not None and mark.verdict.is_right
        progress = (is_right, answer.attempts, answer.revealed)
        if exercise.solved or progress <= (False, exercise.attempts, exercise.revealed):
            return
        if exercise.revealed and not is_right:
            answer = answer._replace(revealed=True)
        self._answer = answer
        exercise.set_trait("revealed", answer.revealed)
        # The exercise counts a judged attempt when it shows it.
        exercise.set_trait("attempts", answer.attempts - 1 if mark else answer.attempts)
        exercise.resume(match)

    def _replayed(self, answer: Answer) -> Match:
        if answer.question != self._answer.question:
            raise ValueError("The question has changed since it was answered.")
        start = self._task.start
        try:
            return start._with(**start._fields_after(answer.moves, check=read_move))
        except IllegalMoveError as error:
            raise ValueError(f"Its moves cannot be played. {error}") from None

    # The footer

    @property
    def _has_its_name(self) -> bool:
        return _latest_by_name.get(self._name) is self

    def _update_footer(self) -> None:
        with self._exercise.speaking():
            words, details = self._whereabouts()
        words = words.format(cell=isolated(HEADING + self._name), name=isolated(self._name))
        self._notice.say(f"{words}\n\n{details}")

    def _whereabouts(self) -> tuple[str, str]:
        """Where the answer is, and any details to show under that."""
        answer = self._answer
        if not self._has_its_name:
            return gettext("No answer is kept, as a later exercise is also called “{name}”."), ""
        if self._problem:
            words = gettext("The cell “{cell}” cannot be used. Undo any edit, or answer again.")
            return words, self._problem
        if self._is_writing or not answer.moves:
            return gettext("No answer is kept yet."), ""
        if self._cell and self._answer_in_cell == answer:
            if self._cell.is_saved:
                return gettext("Your answer is saved in this notebook, in the cell “{cell}”."), ""
            return gettext("Your answer is in the cell “{cell}”. Save the notebook to keep it."), ""
        if not self._cell and self._answer_last_run == answer:
            return gettext("Your answer was read from a cell. Keep that cell, and save."), ""
        words = gettext("Your answer is not kept. Copy this into a new cell under the exercise.")
        return words, write_cell(self._name, answer)


def hand_in_named(name: str) -> HandIn:
    if name not in _latest_by_name:
        raise ValueError("No exercise has that name. Run the exercise's cell first.")
    return _latest_by_name[name]


class _NotebookLink(BrowserWidget):
    """The Python half of ui/static/answer.js."""

    _esm = static("link.js", "answer.js")
    cell_id = traitlets.Unicode().tag(sync=True)
    prefix = traitlets.Unicode().tag(sync=True)
    name = traitlets.Unicode().tag(sync=True)


def _running_cell_id() -> str:
    """JupyterLab and Notebook 7 send it with the cell's code. Elsewhere it may be ""."""
    request = getattr(get_ipython(), "parent_header", {})
    return str(request.get("metadata", {}).get("cellId", ""))
