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

_FIRST_ROW = "first row"


class CloseCalls(ipywidgets.VBox):
    """The rival readings to choose from. Whether the first row is a pair takes only a tick box.

    Each question is named by the first option that it settles. An answer outlasts edits to the
    list for as long as that reading is still among the rivals.
    """

    def __init__(self, on_change: Callable[[], object]) -> None:
        self._on_change = in_this_language(on_change)
        self._answers: dict[str, Sequence[Setting]] = {}
        self._asked: dict[str, list[Sequence[Setting]]] = {}
        self._is_settling = False
        self._controls = {
            o: ipywidgets.RadioButtons(description=gettext("Read it as")) for o in FIELDS
        }
        self._controls[_FIRST_ROW] = tick_box(gettext("The first row is a pair"))
        super().__init__([*self._controls.values()])
        for question, control in self._controls.items():
            control.observe(partial(self._answer, question), "value")

    @property
    def are_asked(self) -> bool:
        return bool(self._asked)

    @property
    def show_pairs(self) -> bool:
        return bool(self._asked.keys() - {_FIRST_ROW})

    def reset(self) -> None:
        self._answers = {}

    def settle(self, read: Callable[[Options], Outcome], options: Options) -> Outcome:
        """Read under the answers so far, and show each question that comes up on the way."""
        self._asked, self._is_settling = {}, True
        while (outcome := read(options)) is not None:
            is_read = isinstance(outcome, Deck)
            answers = [self._ask(problem, is_read) for problem in problems_of(outcome)]
            if not any(answers):
                break
            options = {**options, **{s.option: s.value for answer in answers for s in answer}}
        for question, control in self._controls.items():
            set_shown(control, question in self._asked)
        self._is_settling = False
        return outcome

    def _ask(self, problem: Problem, is_read: bool) -> Sequence[Setting]:
        """Show a problem's question, if it has a new one. Returns any answer that it has had."""
        if not (question := question_in(problem)) or question in self._asked:
            return ()
        control = self._controls[question]
        if question == _FIRST_ROW:
            readings: list[Sequence[Setting]] = [(Setting("header", v),) for v in (True, False)]
            taken = problem.settings[0].value  # The fix suggests what was not done.
        else:
            readings, taken = [rival.settings for rival in problem.rivals], 0 if is_read else None
            labels = tuple((text, n) for n, text in enumerate(rival_labels(problem.rivals)))
            if control.options != labels:
                control.options = labels
        self._asked[question], answer = readings, self._answers.get(question, ())
        control.value = readings.index(answer) if answer in readings else taken
        return answer if answer in readings else ()

    def _answer(self, question: str, change: traitlets.Bunch) -> None:
        if not self._is_settling and question in self._asked and change.new is not None:
            self._answers[question] = self._asked[question][change.new]
            self._on_change()


def question_in(problem: Problem) -> str | None:
    match problem.settings:
        case [Setting("header", bool())]:
            return _FIRST_ROW
    return problem.rivals[0].settings[0].option if problem.rivals else None
