"""The part of the New Game dialog that chooses a deck: built in, uploaded or pasted."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from enum import Enum, auto
from functools import partial
from html import escape
from importlib.util import find_spec
from random import Random
from typing import Any

import ipywidgets
import traitlets

from puzzles_widgets.decks.built_in import BUILT_IN_DECKS
from puzzles_widgets.decks.cards.pairs import Sound
from puzzles_widgets.decks.deck import Deck, problems_of
from puzzles_widgets.decks.names import shown_deck_name
from puzzles_widgets.decks.problems import DeckError
from puzzles_widgets.decks.store import deck_store
from puzzles_widgets.files.uploads import ServerFull
from puzzles_widgets.language import gettext, glossed, ngettext, numeral
from puzzles_widgets.ui import Choice, set_shown

from .controls import tick_box, watch
from .options import FIELDS, TEXT_OPTIONS, Adjustments, Options, options_for
from .preview import first_pairs
from .readings import Outcome, ReadingQuestions, question_in
from .upload_list import UploadList


class _OwnDeck(Enum):
    """A way to bring a deck of one's own."""

    UPLOAD = auto()
    PASTE = auto()


class DeckField(ipywidgets.VBox):
    """A field whose value is a Deck, or None for the figures.

    It keeps the number box `pairs` at `pairs_wanted`, or lower if the deck is too small. `last` is
    the field of the last dialog, whose pasted list it takes over.
    """

    has_text = traitlets.Bool(help="Whether the last deck that could be read has words on it.")

    def __init__(
        self,
        decks: Sequence[Deck],
        chosen: Deck | None,
        pairs: ipywidgets.BoundedIntText,
        pairs_wanted: int,
        last: "DeckField | None",
    ) -> None:
        self._pairs = pairs
        self.pairs_wanted = pairs_wanted
        pairs.observe(self._on_pairs, "value")
        self._outcome: Outcome = chosen
        self._source = Choice(gettext("Deck"), _sources(decks), chosen)
        self._uploads = UploadList(self._read_afresh)
        draft: str = last._text.value if last else ""
        self._text: ipywidgets.Textarea = ipywidgets.Textarea(
            draft, description=gettext("List"), placeholder=gettext("dog, Hund\ncat, Katze")
        )
        self._preview = ipywidgets.HTML(_dom_classes=["pw-preview"])
        self._labels = tick_box("")
        self._questions = ReadingQuestions(self._read)
        self._adjustments = Adjustments(self._read)
        super().__init__(
            [
                self._source,
                self._uploads,
                self._text,
                self._preview,
                self._questions,
                self._labels,
                self._adjustments,
            ]
        )
        watch([self._source], self._read_afresh)
        watch([self._text, self._labels], self._read)
        self._show()

    @property
    def value(self) -> Deck | None:
        outcome = self._outcome
        if outcome is None:
            return None
        if isinstance(outcome, Exception):
            if any(problem.rivals for problem in problems_of(outcome)):
                raise ValueError(gettext("Choose a reading first."))
            raise ValueError(gettext("Choose a deck that can be read first."))
        _check_can_deal(outcome, self._pairs.value)
        return deck_store().accept(outcome) if self._is_own else outcome

    def has_lowered_pairs_to(self, count: object) -> bool:
        return self.comm is not None and count == self._pairs.value < self.pairs_wanted

    def close(self) -> None:
        self._uploads.files = {}
        self._outcome = None
        super().close()

    @property
    def _is_own(self) -> bool:
        """Whether the deck is uploaded or pasted."""
        return isinstance(self._source.value, _OwnDeck)

    @property
    def _options(self) -> Sequence[str]:
        """The options of the readers that the chosen source needs."""
        if self._source.value is _OwnDeck.PASTE:
            return TEXT_OPTIONS
        if self._source.value is _OwnDeck.UPLOAD:
            needed = {option for name in self._uploads.files for option in options_for(name)}
            return [option for option in FIELDS if option in needed]
        return ()

    def _deck(self, options: Options) -> Deck | None:
        source: Deck | _OwnDeck | str | None = self._source.value
        if source is _OwnDeck.PASTE:
            return self._pasted_deck(options)
        if source is _OwnDeck.UPLOAD:
            return self._uploaded_deck(options)
        return Deck.built_in(source) if isinstance(source, str) else source

    def _pasted_deck(self, options: Options) -> Deck:
        if not self._text.value.strip():
            raise _NothingYet(gettext("One pair a line, with a tab or a comma between its sides."))
        return deck_store().read(partial(Deck.parse, self._text.value, **options), [])

    def _uploaded_deck(self, options: Options) -> Deck:
        if not self._uploads.files:
            raise _NothingYet(
                gettext(
                    "Choose a spreadsheet, a word list or an Anki package, or photos or sounds. "
                    "A list may name pictures and sounds: add them too, or zip them with it."
                )
            )
        files: Any = self._uploads.files
        reader = partial(Deck.from_files, files, labels=self._labels.value, **options)
        return deck_store().read(reader, [*files.values()])

    def _attempt(self, options: Options) -> Outcome:
        try:
            return self._deck(options)
        except Exception as error:
            return error.with_traceback(None)  # whose frames would hold on to the uploads

    def _read_afresh(self) -> None:
        """Read another list, for which the adjustments and answers so far do not hold."""
        self._adjustments.reset()
        self._questions.reset()
        self._read()

    def _read(self) -> None:
        if self._is_own:
            options = self._adjustments.values(self._options)
            self._outcome = self._questions.settle(self._attempt, options)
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
        deck = self._outcome
        wanted = self.pairs_wanted
        if not isinstance(deck, Exception):
            self._pairs.value = pairs_within(wanted, deck)
            self.pairs_wanted = wanted  # `_on_pairs` took that change for the player's.

    def _show(self) -> None:
        source = self._source.value
        outcome = self._outcome
        pairs = outcome.pairs if isinstance(outcome, Deck) else ()
        if not isinstance(outcome, Exception):
            self.has_text = any(isinstance(face, str) for pair in pairs for face in pair)
        is_media_alone = bool(pairs) and (self._labels.value or not self.has_text)
        is_sounds = is_media_alone and isinstance(pairs[0][0], Sound)
        self._labels.description = (
            gettext("Match each sound with its name")
            if is_sounds
            else gettext("Match each photo with its name")
        )
        set_shown(self._uploads, source is _OwnDeck.UPLOAD)
        set_shown(self._text, source is _OwnDeck.PASTE)
        set_shown(self._labels, source is _OwnDeck.UPLOAD and is_media_alone)
        set_shown(self._questions, self._is_own and self._questions.are_asked)
        self._adjustments.offer(self._options)
        self._preview.value = "" if outcome is None else self._preview_of(outcome)

    def _preview_of(self, outcome: Deck | Exception) -> str:
        """The HTML under the deck's source: its first pairs and its size, or what is wrong."""
        if isinstance(outcome, _NothingYet):
            return f"<small>{escape(str(outcome))}</small>"
        if isinstance(outcome, ServerFull):
            return _alert(escape(str(outcome)))
        has_rivals = self._is_own and self._questions.shows_pairs
        if isinstance(outcome, Deck):
            advice = self._advice(outcome, gettext("Check how the list was read."))
            count = ngettext("{count} pair.", "{count} pairs.", len(outcome))
            notes = f"{count.format(count=numeral(len(outcome), ','))} {advice}".rstrip()
            table = "" if has_rivals else first_pairs(outcome)
            return f"{table}<small>{_as_html(notes)}</small>"
        advice = _as_html(self._advice(outcome, gettext("This is not a deck yet.")))
        # A line that is half typed is no cause for alarm.
        if self._source.value is _OwnDeck.PASTE or has_rivals:
            return f"<small>{advice}</small>"
        return _alert(advice)

    def _advice(self, outcome: Deck | Exception, gist: str) -> str:
        problems = []
        for problem in problems_of(outcome):
            # Where a control offers the fix, or nothing can be changed any more, the cause will do.
            if question_in(problem) or not self._is_own:
                problem = problem._replace(fix="", settings=())
            problems.append(problem)
        return self._adjustments.worded(problems, gist)


class _NothingYet(ValueError):
    """There is nothing to read so far, and the message says what to provide."""


def pairs_within(pairs: int, deck: Deck | None) -> int:
    """So many pairs, or as many as the deck can deal."""
    return pairs if deck is None else min(pairs, deck.most_pairs)


def _alert(html: str) -> str:
    return f'<div class="pw-problem" role="alert">{html}</div>'


def _as_html(text: str) -> str:
    return escape(text).replace("\n\n", "<br>")


def _check_can_deal(deck: Deck, count: int) -> None:
    if count <= deck.most_pairs:
        return
    try:
        deck.deal(count, Random(0))  # A whole deck may yet fit, and if not, this says why.
    except DeckError as error:
        gist = ngettext(
            "This deck can deal at most {count} pair.",
            "This deck can deal at most {count} pairs.",
            deck.most_pairs,
        )
        raise ValueError(glossed(error, gist.format(count=deck.most_pairs))) from error


def _sources(decks: Sequence[Deck]) -> dict[str, Deck | _OwnDeck | str | None]:
    """The Deck dropdown's choices. A built-in deck is only named until it is chosen."""
    can_read = find_spec("babel") is not None  # an exported page lacks the readers' libraries
    own = {}
    if can_read:
        own[gettext("Upload a list or photos…")] = _OwnDeck.UPLOAD
        own[gettext("Paste a list…")] = _OwnDeck.PASTE
    built_in = BUILT_IN_DECKS if can_read else _decks_that_can_be_made()
    sources: dict[str, Deck | _OwnDeck | str | None] = {shown_deck_name(n): n for n in built_in}
    sources[shown_deck_name(BUILT_IN_DECKS[0])] = None  # the figures
    for number, deck in enumerate(decks, start=1):
        name = shown_deck_name(str(deck.name))
        is_taken = isinstance(sources.get(name), Deck) or name in own
        if is_taken:
            name = f"{name} ({number})"
        sources[name] = deck
    return {**sources, **own}


def _decks_that_can_be_made() -> Iterator[str]:
    for name in BUILT_IN_DECKS:
        with suppress(DeckError):
            Deck.built_in(name)
            yield name
