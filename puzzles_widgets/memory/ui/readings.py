"""The questions that the dialog asks when a list could be read in more than one way."""

from collections.abc import Callable, Sequence
from functools import partial

import ipywidgets
import traitlets

from puzzles_widgets.decks.deck import Deck, problems_of
from puzzles_widgets.decks.problems import Problem, Setting
from puzzles_widgets.language import gettext, in_this_language
from puzzles_widgets.ui import set_shown

from .controls import tick_box
from .options import FIELDS, Options
from .preview import rival_labels

Outcome = Deck | Exception | None
"""What reading gave: a deck, the reason why there is none, or None for the built-in figures."""

_FIRST_ROW = "first row"


class ReadingQuestions(ipywidgets.VBox):
    """The controls that choose among rival readings. Whether the first row is a pair is a tick box.

    Each question is named by the first option that it settles. An answer outlasts edits to the
    list for as long as that reading is still among the rivals.
    """

    def __init__(self, on_change: Callable[[], object]) -> None:
        self._on_change = in_this_language(on_change)
        self._answers: dict[str, Sequence[Setting]] = {}
        self._asked: dict[str, list[Sequence[Setting]]] = {}  # the readings that each offers
        self._is_settling = False
        self._controls = {
            option: ipywidgets.RadioButtons(description=gettext("Read it as")) for option in FIELDS
        }
        self._controls[_FIRST_ROW] = tick_box(gettext("The first row is a pair"))
        super().__init__([*self._controls.values()])
        for question, control in self._controls.items():
            control.observe(partial(self._answer, question), "value")

    @property
    def are_asked(self) -> bool:
        return bool(self._asked)

    @property
    def shows_pairs(self) -> bool:
        """Whether a question is on show whose choices are themselves a preview of the pairs."""
        return bool(self._asked.keys() - {_FIRST_ROW})

    def reset(self) -> None:
        self._answers = {}

    def settle(self, read: Callable[[Options], Outcome], options: Options) -> Outcome:
        """Read under the answers so far, and show each question that comes up on the way."""
        self._asked = {}
        self._is_settling = True
        while (outcome := read(options)) is not None:
            is_read = isinstance(outcome, Deck)
            answers: list[Setting] = []
            for problem in problems_of(outcome):
                answers += self._ask(problem, is_read)
            if not answers:
                break
            options = {**options, **{setting.option: setting.value for setting in answers}}
        for question, control in self._controls.items():
            set_shown(control, question in self._asked)
        self._is_settling = False
        return outcome

    def _ask(self, problem: Problem, is_read: bool) -> Sequence[Setting]:
        """Show a problem's question, if it has a new one. Returns any answer that it has had."""
        question = question_in(problem)
        if not question or question in self._asked:
            return ()
        control = self._controls[question]
        if question == _FIRST_ROW:
            # A tick box's value, False or True, serves as the index.
            readings: list[Sequence[Setting]] = [
                (Setting("header", True),),
                (Setting("header", False),),
            ]
            taken = problem.settings[0].value  # The fix suggests what was not done.
        else:
            readings = [rival.settings for rival in problem.rivals]
            taken = 0 if is_read else None
            labels = tuple((text, n) for n, text in enumerate(rival_labels(problem.rivals)))
            if control.options != labels:
                control.options = labels
        self._asked[question] = readings
        answer = self._answers.get(question, ())
        if answer in readings:
            control.value = readings.index(answer)
            return answer
        control.value = taken
        return ()

    def _answer(self, question: str, change: traitlets.Bunch) -> None:
        if not self._is_settling and question in self._asked and change.new is not None:
            self._answers[question] = self._asked[question][change.new]
            self._on_change()


def question_in(problem: Problem) -> str | None:
    """The name of the question that would settle a problem, if any would."""
    match problem.settings:
        case [Setting("header", bool())]:
            return _FIRST_ROW
    return problem.rivals[0].settings[0].option if problem.rivals else None
