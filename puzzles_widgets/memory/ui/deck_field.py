"""The part of the New Game dialog that chooses a deck: built in, uploaded or pasted."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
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
from puzzles_widgets.decks.media.file import File
from puzzles_widgets.decks.names import shown_deck_name
from puzzles_widgets.decks.problems import DeckError
from puzzles_widgets.decks.store import deck_store
from puzzles_widgets.files.uploads import NoRoom
from puzzles_widgets.language import gettext, glossed, in_this_language, ngettext, numeral
from puzzles_widgets.ui import Choice, UploadButton, set_shown

from .close_calls import CloseCalls, Outcome, question_in
from .controls import tick_box, watch
from .options import FIELDS, TEXT_OPTIONS, Adjustments, Options, options_for
from .preview import first_pairs

_MOST_BYTES = 200_000_000
_FILES_IN_SIGHT = 4
_PHONES_NAME = re.compile(r"image(?: \d+)?(\.\w+)")  # what a phone calls every photo that it sends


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
        self._outcome: Outcome = chosen
        self._source = Choice(gettext("Deck"), _sources(decks), chosen)
        self._uploads = _Uploads(self._read_afresh)
        draft: str = last._text.value if last else ""
        self._text: ipywidgets.Textarea = ipywidgets.Textarea(
            draft, description=gettext("List"), placeholder=gettext("dog, Hund\ncat, Katze")
        )
        self._preview = ipywidgets.HTML(_dom_classes=["pw-preview"])
        self._labels = tick_box("")
        self._close_calls = CloseCalls(self._read)
        self._adjustments = Adjustments(self._read)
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
                gettext("Choose a reading first.")
                if is_tie
                else gettext("Choose a deck that can be read first.")
            )
        if (deck := self._outcome) is None:
            return None
        _check_can_deal(deck, self._pairs.value)
        return deck_store().accept(deck) if isinstance(self._source.value, _Own) else deck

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

    def _deck(self, options: Options) -> Deck | None:
        source: Deck | _Own | str | None = self._source.value
        if source is _Own.PASTE:
            if not self._text.value.strip():
                raise _NothingYet(
                    gettext("One pair a line, with a tab or a comma between its sides.")
                )
            return deck_store().read(partial(Deck.parse, self._text.value, **options), [])
        if source is not _Own.UPLOAD:
            return Deck.built_in(source) if isinstance(source, str) else source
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
        self._labels.description = (
            gettext("Match each sound with its name")
            if is_sounds
            else gettext("Match each photo with its name")
        )
        set_shown(self._uploads, source is _Own.UPLOAD)
        set_shown(self._text, source is _Own.PASTE)
        set_shown(self._labels, source is _Own.UPLOAD and is_media_alone)
        set_shown(self._close_calls, isinstance(source, _Own) and self._close_calls.are_asked)
        self._adjustments.offer(self._options)
        self._preview.value = "" if outcome is None else self._preview_of(outcome)

    def _preview_of(self, outcome: Deck | Exception) -> str:
        is_own = isinstance(self._source.value, _Own)
        # Where a control offers the fix, or nothing can be changed any more, the cause will do.
        problems = [
            problem
            if is_own and not question_in(problem)
            else problem._replace(fix="", settings=())
            for problem in problems_of(outcome)
        ]
        has_rivals = is_own and self._close_calls.show_pairs
        if isinstance(outcome, Deck):
            advice = self._adjustments.worded(problems, gettext("Check how the list was read."))
            count = ngettext("{count} pair.", "{count} pairs.", len(outcome))
            notes = f"{count.format(count=numeral(len(outcome), ','))} {advice}".rstrip()
            return f"{'' if has_rivals else first_pairs(outcome)}<small>{_as_html(notes)}</small>"
        if isinstance(outcome, _NothingYet):
            return f"<small>{escape(str(outcome))}</small>"
        if isinstance(outcome, NoRoom):
            return f'<div class="pw-problem" role="alert">{escape(str(outcome))}</div>'
        advice = _as_html(self._adjustments.worded(problems, gettext("This is not a deck yet.")))
        # A line that is half typed is no cause for alarm.
        if self._source.value is _Own.PASTE or has_rivals:
            return f"<small>{advice}</small>"
        return f'<div class="pw-problem" role="alert">{advice}</div>'


class _NothingYet(ValueError):
    """There is nothing to read so far, and the message says what to provide."""


class _Uploads(ipywidgets.VBox):
    """The files that have been chosen so far, in a list from which one can be removed."""

    def __init__(self, on_change: Callable[[], object]) -> None:
        self.files: dict[str, File] = {}
        self._sizes: dict[str, int] = {}
        self._on_change = on_change
        self._list = ipywidgets.Select()
        self._remove = ipywidgets.Button(description=gettext("Remove"))
        self._remove.on_click(in_this_language(lambda _: self._drop(self._list.value)))
        self._refusal = ipywidgets.HTML(_dom_classes=["pw-problem"])
        choose = UploadButton(gettext("Choose Files"), self._add, self._refuse, many=True)
        buttons = ipywidgets.Box([choose, self._remove], _dom_classes=["pw-row"])
        super().__init__([self._list, buttons, self._refusal])
        self._hold({})

    def _add(self, more: Mapping[str, bytes]) -> None:
        """A file takes the place of one with its name, as it is likely to be that one mended."""
        files = dict(self.files)
        sizes = dict(self._sizes)
        for name, data in more.items():
            file = deck_store().hold(name, data)
            number = 1
            usual = _PHONES_NAME.fullmatch(name)
            while usual and files.get(name, file).source != file.source:
                name = f"image {(number := number + 1)}{usual[1]}"
            files[name] = file
            sizes[name] = len(data)
        if sum(sizes[name] for name in files) > _MOST_BYTES:
            refusal = gettext("The files may take at most {size} MB in all.")
            self._refuse(refusal.format(size=_MOST_BYTES // 10**6))
        else:
            self._sizes = sizes
            self._hold(files)
            self._on_change()

    def _drop(self, name: str | None) -> None:
        self._hold({other: data for other, data in self.files.items() if other != name})
        self._on_change()

    def _refuse(self, problem: str) -> None:
        self._refusal.value = escape(problem)

    def _hold(self, files: dict[str, File]) -> None:
        self.files, self._refusal.value = files, ""
        count = ngettext("{count} file", "{count} files", len(files))
        self._list.description = count.format(count=numeral(len(files), ","))
        self._list.options = [*reversed(files)]
        self._list.index = 0 if files else None
        self._list.rows = min(len(files), _FILES_IN_SIGHT)
        set_shown(self._list, bool(files))
        set_shown(self._remove, bool(files))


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


def _sources(decks: Sequence[Deck]) -> dict[str, Deck | _Own | str | None]:
    """The Deck dropdown's choices. A built-in deck is only named until it is chosen."""
    can_read = find_spec("babel") is not None  # an exported page lacks the readers' libraries
    own = (
        {gettext("Upload a list or photos…"): _Own.UPLOAD, gettext("Paste a list…"): _Own.PASTE}
        if can_read
        else {}
    )
    built_in = BUILT_IN_DECKS if can_read else _decks_that_can_be_made()
    sources: dict[str, Deck | _Own | str | None] = {shown_deck_name(n): n for n in built_in}
    sources[shown_deck_name(BUILT_IN_DECKS[0])] = None
    for number, deck in enumerate(decks, start=1):
        name = shown_deck_name(str(deck.name))
        is_taken = isinstance(sources.get(name), Deck) or name in own
        sources[f"{name} ({number})" if is_taken else name] = deck
    return {**sources, **own}


def _decks_that_can_be_made() -> Iterator[str]:
    for name in BUILT_IN_DECKS:
        with suppress(DeckError):
            Deck.built_in(name)
            yield name
