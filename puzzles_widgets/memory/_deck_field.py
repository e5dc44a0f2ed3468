"""The part of the New Game dialog that chooses a deck: built in, uploaded or pasted."""

import re
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from enum import Enum, auto
from functools import partial
from html import escape
from importlib.util import find_spec
from typing import Any

import ipywidgets
import traitlets

from ..ui import Choice, UploadButton
from ._cards.pairs import Sound
from ._deck_options import FIELDS, TEXT_OPTIONS, as_field, name_or_number, options_for
from ._deck_preview import first_pairs, rival_labels
from .decks import BUILT_IN_DECKS, Deck, DeckError, Problem, Setting, counted, problems_of

_MOST_BYTES = 200_000_000
_FILES_IN_SIGHT = 4
_PHONES_NAME = re.compile(r"image(?: \d+)?(\.\w+)")  # what a phone calls every photo that it sends
_LABELS = "Match each {} with its name"
_FIRST_ROW = "first row"

_Options = Mapping[str, Any]
_Outcome = Deck | Exception | None


class _Own(Enum):
    """A way to bring a deck of one's own."""

    UPLOAD = auto()
    PASTE = auto()


class DeckField(ipywidgets.VBox):
    """A field whose value is a Deck, or None for the figures. It keeps `pairs` within the deck."""

    has_text = traitlets.Bool(help="Whether the last deck that could be read has words on it.")

    def __init__(
        self,
        decks: Sequence[Deck],
        chosen: Deck | None,
        pairs: ipywidgets.BoundedIntText,
        pairs_wanted: int,
        last: "DeckField | None",
    ) -> None:
        self._pairs, self.pairs_wanted = pairs, pairs_wanted
        pairs.observe(self._on_pairs, "value")
        self._outcome: _Outcome = chosen
        self._source = Choice("Deck", _sources(decks), chosen)
        self._uploads = _Uploads(self._read_afresh)
        draft: str = last._text.value if last else ""
        self._text: ipywidgets.Textarea = ipywidgets.Textarea(
            draft, description="List", placeholder="dog, Hund\ncat, Katze"
        )
        self._preview = ipywidgets.HTML(_dom_classes=["pw-preview"])
        self._labels = tick_box(_LABELS.format("photo"))
        self._close_calls = _CloseCalls(self._read)
        self._adjustments = _Adjustments(self._read)
        parts = self._source, self._uploads, self._text, self._preview
        super().__init__([*parts, self._close_calls, self._labels, self._adjustments])
        watch([self._source], self._read_afresh)
        watch([self._text, self._labels], self._read)
        self._show()

    @property
    def value(self) -> Deck | None:
        if isinstance(self._outcome, Exception):
            is_tie = any(problem.rivals for problem in problems_of(self._outcome))
            raise ValueError(
                f"Choose {'a reading' if is_tie else 'a deck that can be read'} first."
            )
        return self._outcome

    def has_lowered_pairs_to(self, count: object) -> bool:
        return self.comm is not None and count == self._pairs.value < self.pairs_wanted

    def close(self) -> None:
        self._uploads.files, self._outcome = {}, None
        super().close()

    @property
    def _options(self) -> Sequence[str]:
        """The options of the readers that the chosen source needs."""
        if self._source.value is not _Own.UPLOAD:
            return TEXT_OPTIONS if self._source.value is _Own.PASTE else ()
        needed = {option for name in self._uploads.files for option in options_for(name)}
        return [option for option in FIELDS if option in needed]

    def _deck(self, options: _Options) -> Deck | None:
        source: Deck | _Own | str | None = self._source.value
        if source is _Own.PASTE:
            if not self._text.value.strip():
                raise _NothingYet("One pair a line, with a tab or a comma between its sides.")
            return Deck.parse(self._text.value, **options)
        if source is not _Own.UPLOAD:
            return Deck.built_in(source) if isinstance(source, str) else source
        if not self._uploads.files:
            raise _NothingYet(
                "Choose a spreadsheet, a word list or an Anki package, or photos or sounds. "
                "A list may name pictures and sounds: add them too, or zip them with it."
            )
        return Deck.from_files(self._uploads.files, labels=self._labels.value, **options)

    def _attempt(self, options: _Options) -> _Outcome:
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")  # the preview shows them
                return self._deck(options)
        except Exception as error:
            return error

    def _read_afresh(self) -> None:
        """What was said of one list does not hold for another."""
        self._adjustments.reset()
        self._close_calls.reset()
        self._read()

    def _read(self) -> None:
        if isinstance(self._source.value, _Own):
            options = self._adjustments.values(self._options)
            self._outcome = self._close_calls.settle(self._attempt, options)
        else:
            self._outcome = self._attempt({})
        self._fit_pairs()
        self._show()

    def _on_pairs(self, change: traitlets.Bunch) -> None:
        if change.new == self.pairs_wanted:  # The page may not have heard that it was lowered.
            self._fit_pairs()
        else:
            self.pairs_wanted = change.new

    def _fit_pairs(self) -> None:
        """Lower the number to what the deck can deal, and raise it again for a bigger deck."""
        deck, wanted = self._outcome, self.pairs_wanted
        if not isinstance(deck, Exception):
            self._pairs.value = wanted if deck is None else min(wanted, deck.most_pairs)
            self.pairs_wanted = wanted

    def _show(self) -> None:
        source, outcome = self._source.value, self._outcome
        pairs = outcome.pairs if isinstance(outcome, Deck) else ()
        if not isinstance(outcome, Exception):
            self.has_text = any(isinstance(face, str) for pair in pairs for face in pair)
        is_media_alone = bool(pairs) and (self._labels.value or not self.has_text)
        is_sounds = is_media_alone and isinstance(pairs[0][0], Sound)
        self._labels.description = _LABELS.format("sound" if is_sounds else "photo")
        display(self._uploads, source is _Own.UPLOAD)
        display(self._text, source is _Own.PASTE)
        display(self._labels, source is _Own.UPLOAD and is_media_alone)
        display(self._close_calls, isinstance(source, _Own) and self._close_calls.are_asked)
        self._adjustments.offer(self._options)
        self._preview.value = "" if outcome is None else self._preview_of(outcome)

    def _preview_of(self, outcome: Deck | Exception) -> str:
        is_own = isinstance(self._source.value, _Own)
        # Where a control offers the fix, or nothing can be changed any more, the cause will do.
        problems = [
            problem
            if is_own and not _question_in(problem)
            else problem._replace(fix="", settings=())
            for problem in problems_of(outcome)
        ]
        advice = escape(self._adjustments.worded(problems))
        has_rivals = is_own and self._close_calls.show_pairs
        if isinstance(outcome, Deck):
            notes = f"{counted(len(outcome))}. {advice}".rstrip()
            return f"{'' if has_rivals else first_pairs(outcome)}<small>{notes}</small>"
        # A line that is half typed is no cause for alarm.
        if self._source.value is _Own.PASTE or isinstance(outcome, _NothingYet) or has_rivals:
            return f"<small>{advice}</small>"
        return f'<div class="pw-problem" role="alert">{advice}</div>'


class _NothingYet(ValueError):
    """There is nothing to read so far, and the message says what to provide."""


class _Uploads(ipywidgets.VBox):
    """The files that have been chosen so far, in a list from which one can be removed."""

    def __init__(self, on_change: Callable[[], object]) -> None:
        self.files: dict[str, bytes] = {}
        self._on_change = on_change
        self._list = ipywidgets.Select()
        self._remove = ipywidgets.Button(description="Remove")
        self._remove.on_click(lambda _: self._drop(self._list.value))
        self._refusal = ipywidgets.HTML(_dom_classes=["pw-problem"])
        choose = UploadButton("Choose Files", self._add, self._refuse, many=True)
        buttons = ipywidgets.Box([choose, self._remove], _dom_classes=["pw-row"])
        super().__init__([self._list, buttons, self._refusal])
        self._hold({})

    def _add(self, more: Mapping[str, bytes]) -> None:
        """A file takes the place of one with its name, as it is likely to be that one mended."""
        files = dict(self.files)
        for name, data in more.items():
            number = 1
            while files.get(name, data) != data and (usual := _PHONES_NAME.fullmatch(name)):
                name = f"image {(number := number + 1)}{usual[1]}"
            files[name] = data
        if sum(map(len, files.values())) > _MOST_BYTES:
            self._refuse(f"The files may take at most {_MOST_BYTES // 10**6} MB in all.")
        else:
            self._hold(files)
            self._on_change()

    def _drop(self, name: str | None) -> None:
        self._hold({other: data for other, data in self.files.items() if other != name})
        self._on_change()

    def _refuse(self, problem: str) -> None:
        self._refusal.value = escape(problem)

    def _hold(self, files: dict[str, bytes]) -> None:
        self.files, self._refusal.value = files, ""
        self._list.description = f"{len(files):,} file{'s' * (len(files) > 1)}"
        self._list.options = [*reversed(files)]
        self._list.index = 0 if files else None
        self._list.rows = min(len(files), _FILES_IN_SIGHT)
        display(self._list, bool(files))
        display(self._remove, bool(files))


class _CloseCalls(ipywidgets.VBox):
    """The rival readings to choose from. Whether the first row is a pair takes only a tick box.

    Each question is named by the first option that it settles. An answer outlasts edits to the
    list for as long as that reading is still among the rivals.
    """

    def __init__(self, on_change: Callable[[], object]) -> None:
        self._on_change = on_change
        self._answers: dict[str, Sequence[Setting]] = {}
        self._asked: dict[str, list[Sequence[Setting]]] = {}
        self._is_settling = False
        self._controls = {o: ipywidgets.RadioButtons(description="Read it as") for o in FIELDS}
        self._controls[_FIRST_ROW] = tick_box("The first row is a pair")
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

    def settle(self, read: Callable[[_Options], _Outcome], options: _Options) -> _Outcome:
        """Read under the answers so far, and show each question that comes up on the way."""
        self._asked, self._is_settling = {}, True
        while (outcome := read(options)) is not None:
            is_read = isinstance(outcome, Deck)
            answers = [self._ask(problem, is_read) for problem in problems_of(outcome)]
            if not any(answers):
                break
            options = {**options, **{s.option: s.value for answer in answers for s in answer}}
        for question, control in self._controls.items():
            display(control, question in self._asked)
        self._is_settling = False
        return outcome

    def _ask(self, problem: Problem, is_read: bool) -> Sequence[Setting]:
        """Show a problem's question, if it has a new one. Returns any answer that it has had."""
        if not (question := _question_in(problem)) or question in self._asked:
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


def _question_in(problem: Problem) -> str | None:
    match problem.settings:
        case [Setting("header", bool())]:
            return _FIRST_ROW
    return problem.rivals[0].settings[0].option if problem.rivals else None


class _Adjustments(ipywidgets.VBox):
    """The readers' options as fields, folded behind a tick box without which they do not count."""

    def __init__(self, on_change: Callable[[], object]) -> None:
        self._tick = tick_box("Adjust how it is read")
        self._fields = {
            option: ipywidgets.Text(description=label, placeholder=offered)
            if isinstance(offered, str)
            else Choice(label, {"Automatic": None, **offered}, None)
            for option, (label, offered) in FIELDS.items()
        }
        super().__init__([self._tick, *self._fields.values()])
        watch(self.children, on_change)

    def values(self, options: Sequence[str]) -> dict[str, Any]:
        values = {option: field.value for option, field in self._fields.items()}
        columns = [name_or_number(part) for part in values["columns"].split(",") if part.strip()]
        values |= {"columns": columns or None, "sheet": name_or_number(values["sheet"])}
        return {option: values[option] for option in options if self._tick.value}

    def offer(self, options: Sequence[str]) -> None:
        display(self, bool(options))
        for option, field in self._fields.items():
            display(field, self._tick.value and option in options)

    def reset(self) -> None:
        self._tick.value = False
        for field in self._fields.values():
            if isinstance(field, Choice):
                field.dropdown.index = 0
            else:
                field.value = ""

    def worded(self, problems: Sequence[Problem]) -> str:
        """The problems in words, with fixes that name these fields."""
        text = " ".join(problem.worded("set", as_field) for problem in problems)
        is_folded = not self._tick.value and any(problem.settings for problem in problems)
        return f"{text} Tick Adjust for these settings." if is_folded else text


def tick_box(label: str, is_ticked: bool = False) -> ipywidgets.Checkbox:
    return ipywidgets.Checkbox(is_ticked, description=label, indent=False)


def watch(controls: Sequence[ipywidgets.Widget], on_change: Callable[[], object]) -> None:
    for control in controls:
        getattr(control, "dropdown", control).observe(lambda _: on_change(), "value")


def display(control: ipywidgets.Widget, is_shown: bool) -> None:
    control.layout.display = None if is_shown else "none"


def _sources(decks: Sequence[Deck]) -> dict[str, Deck | _Own | str | None]:
    """The Deck dropdown's choices. A built-in deck is only named until it is chosen."""
    can_read = (
        find_spec("babel") is not None
    )  # An exported page has none of the readers' libraries.
    own = {"Upload a list or photos…": _Own.UPLOAD, "Paste a list…": _Own.PASTE} if can_read else {}
    built_in = BUILT_IN_DECKS if can_read else _decks_that_can_be_made()
    sources: dict[str, Deck | _Own | str | None] = {name: name for name in built_in}
    sources[BUILT_IN_DECKS[0]] = None
    for number, deck in enumerate(decks, start=1):
        name = str(deck.name)
        is_taken = isinstance(sources.get(name), Deck) or name in own
        sources[f"{name} ({number})" if is_taken else name] = deck
    return {**sources, **own}


def _decks_that_can_be_made() -> Iterator[str]:
    for name in BUILT_IN_DECKS:
        with suppress(DeckError):
            Deck.built_in(name)
            yield name
